"""What a run knows beside its facts: aliases, abstentions, links, origins and the taxonomy."""

from collections.abc import Iterator
from typing import get_args

from lmkb.core.records import ANNOTATIONS, NameKind, Origin, Rejected, Triple
from lmkb.store.corrections.reading import IS_BAN, not_banned, not_pruned
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import text_of

_TRIPLE = ", ".join(map(text_of, Triple._fields))
_REJECTED = f"SELECT {_TRIPLE}, reason, {', '.join(ANNOTATIONS)}, reply FROM rejected"
_WAS_ADDED = """EXISTS (SELECT 1 FROM correction WHERE action = 'add'
    AND (subject, predicate, object) = (r.subject, r.predicate, r.object))"""
_TAKEN_OUT = f"""
    SELECT {", ".join(text_of(f"f.{name}") for name in Triple._fields)},
           iif(action = 'ban', 'the user banned its object', 'the user removed it')
           || coalesce(': ' || note, ''), {", ".join(f"f.{name}" for name in ANNOTATIONS)}, reply
    FROM pruned_fact f CROSS JOIN correction c
    WHERE ({IS_BAN} AND c.subject = f.object OR action = 'remove'
           AND c.subject = f.subject AND c.predicate = f.predicate AND c.object = f.object)"""


def _related(run: Run, table: str, given: str, wanted: str, name: str) -> list[str]:
    query = f"SELECT {text_of(wanted)} FROM {table} WHERE {given} = {NAME_ID} ORDER BY 1"
    return [text for (text,) in run.db.execute(query, (name,))]


def aliases_of(run: Run, name: str, *, as_predicate: bool = False) -> list[str]:
    """A text may be a predicate and a class, and what merged into one is no name of the other."""
    rows = run.db.execute(
        f"""SELECT text FROM alias a JOIN name n ON n.id = a.alias
            WHERE a.name = {NAME_ID} AND coalesce((
                SELECT max((kind = 'predicate') = ?) FROM merged m
                WHERE kind IN {get_args(NameKind)} AND m.name = n.text AND canonical = ?), 1)
            ORDER BY 1""",
        (name, as_predicate, name),
    )
    return [text for (text,) in rows]


def names_with_alias(run: Run, alias: str) -> list[str]:
    """The names that have this alias."""
    return _related(run, "alias", "alias", "name", alias)


def abstentions_of(run: Run, subject: str) -> list[str]:
    """The predicates whose objects the model said it does not know."""
    return _related(run, "abstention", "subject", "predicate", subject)


def all_aliases(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of a name and an alias."""
    query = f"SELECT {text_of('name')}, {text_of('alias')} FROM alias WHERE {not_pruned('name')}"
    return run.db.execute(query)


def all_abstentions(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of a subject and a predicate."""
    pairs = f"SELECT {text_of('subject')}, {text_of('predicate')} FROM abstention"
    return run.db.execute(f"{pairs} WHERE {not_pruned('subject')}")


def all_subclasses(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of a class and its parent."""
    pairs = f"SELECT {text_of('class')}, {text_of('parent')} FROM subclass"
    return run.db.execute(f"{pairs} WHERE {not_banned('class')} AND {not_banned('parent')}")


def all_links(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of an entity and its Wikidata item, in order of name."""
    query = f"SELECT {text_of('name')}, item FROM link WHERE {not_pruned('name')} ORDER BY 1"
    return run.db.execute(query)


def link_of(run: Run, name: str) -> str | None:
    """An entity's Wikidata item."""
    row = run.db.execute(f"SELECT item FROM link WHERE name = {NAME_ID}", (name,)).fetchone()
    return str(row[0]) if row else None


def origins_of(run: Run, fact: int) -> list[Origin]:
    """A derived fact as each source had it."""
    query = f"SELECT source, {_TRIPLE}, reply FROM origin WHERE fact = ?"
    rows = run.db.execute(query, (fact,))
    return [Origin(row[0], run.in_own_words(Triple(*row[1:4])), row[4]) for row in rows]


def rejected_of(run: Run, subject: str) -> list[Rejected]:
    """The claims about a subject that stayed outside the knowledge base."""
    query = f"""{_REJECTED} r WHERE subject = {NAME_ID} AND NOT {_WAS_ADDED}
                UNION ALL {_TAKEN_OUT} AND f.subject = {NAME_ID} ORDER BY 2, 3"""
    return [Rejected(*row[1:]) for row in run.db.execute(query, (subject, subject))]


def all_rejected(run: Run) -> Iterator[tuple[str, Rejected]]:
    """Pairs of a subject and a claim about it."""
    rows = run.db.execute(f"{_REJECTED} WHERE {not_pruned('subject')}")
    return ((row[0], Rejected(*row[1:])) for row in rows)
