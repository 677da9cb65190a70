"""What a crawl decided about each name that came with a description."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lmkb.core.mentions import Mention
from lmkb.store.corrections.reading import not_pruned
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import text_of
from lmkb.store.writer import Writer
from lmkb.text import name_key

_RESOLUTIONS = f"SELECT name, description, {text_of('entity')}, reason, reply FROM resolution"


class Resolution(NamedTuple):
    """Which entity a mention was taken for."""

    name: str
    """As it was mentioned."""
    description: str
    entity: str
    reason: str
    reply: int | None = None
    """The reply that decided it, where a model did."""


@lru_cache(2_000)
def key_of(mention: Mention) -> tuple[str, str]:
    """Mentions with one key are decided together. Case and punctuation make no new description."""
    return mention.name, name_key(mention.description)


def resolutions_of(run: Run, entity: str, limit: int = -1) -> list[Resolution]:
    """The mentions that were taken for an entity, in the order in which they first came."""
    query = f"{_RESOLUTIONS} WHERE entity = {NAME_ID} ORDER BY id LIMIT ?"
    return list(map(Resolution._make, run.db.execute(query, (entity, limit))))


def all_resolutions(run: Run) -> Iterator[Resolution]:
    """The decisions on all entities of the knowledge base."""
    query = f"{_RESOLUTIONS} WHERE +entity IS NOT NULL AND {not_pruned('entity')} ORDER BY id"
    return map(Resolution._make, run.db.execute(query))


def look_up(run: Run, mention: Mention) -> tuple[bool, str | None]:
    """Whether a mention has come before, and its entity if that is decided."""
    query = f"SELECT {text_of('entity')} FROM resolution WHERE name = ? AND wording = ?"
    row = run.db.execute(query, key_of(mention)).fetchone()
    return (True, row[0]) if row else (False, None)


def is_in_use(run: Run, name: str) -> bool:
    """Whether some entity has this name, or has been mentioned by it."""
    query = f"""SELECT 1 FROM resolution WHERE name = ?1 AND +entity IS NOT NULL
                UNION ALL SELECT 1 FROM resolution WHERE entity = {NAME_ID.replace("?", "?1")}
                UNION ALL SELECT 1 FROM entity WHERE id = {NAME_ID.replace("?", "?1")}"""
    return run.db.execute(query, (name,)).fetchone() is not None


def add_resolution(writer: Writer, decided: Resolution) -> None:
    """Keep a decision. An earlier one on the same mention stays."""
    name, description, entity, reason, reply = decided
    writer.db.execute(
        """INSERT INTO resolution (name, wording, description, entity, reason, reply)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT DO UPDATE SET (entity, reason, reply) = (?4, ?5, ?6) WHERE entity IS NULL""",
        (*key_of(Mention(name, description)), description, writer.id_of(entity), reason, reply),
    )
