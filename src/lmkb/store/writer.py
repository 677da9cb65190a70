"""Adding to a run's graph. Names are stored exactly as they are given."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lmkb.core.records import ANNOTATIONS, Claim, Entity, Origin, Triple
from lmkb.store.corrections.moving import NEXT_FACT
from lmkb.store.run import Run

OBJECTS_OF = """SELECT object FROM fact WHERE subject = :id AND asked IS NULL
                UNION SELECT object FROM fact WHERE asked = :id"""
"""SQL for the names that one subject's reply leads to."""

_REMEMBERED_NAMES = 50_000


def insertion(table: str, *columns: str) -> str:
    """SQL that inserts a row whose values are given as parameters, unless it is there."""
    places = ", ".join("?" for _ in columns)
    return f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({places})"


_CLAIM = (*Triple._fields, "reply")
_FACT = (*_CLAIM, "asked", "stated", *ANNOTATIONS)
_ADD_FACT = f"""INSERT OR IGNORE INTO fact (id, {", ".join(_FACT)})
                VALUES ({NEXT_FACT}, {", ".join("?" for _ in _FACT)})"""
_ADD_REJECTED = insertion("rejected", *_CLAIM, "reason", *ANNOTATIONS)
_ADD_ORIGIN = insertion("origin", *_CLAIM, "fact", "source")


def _annotations(claim: Claim, given: Mapping[str, Any]) -> list[Any]:
    return [given.get(name, getattr(claim, name, None)) for name in ANNOTATIONS]


class Writer:
    """Adds facts, entities and notes to a run that is open for writing."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.db = run.db
        self.id_of = lru_cache(_REMEMBERED_NAMES)(self._intern)
        self._uncounted: Counter[int] = Counter()
        run.before_commit.append(self._count_predicates)

    def _intern(self, text: str) -> int:
        row = self.db.execute("SELECT id FROM name WHERE text = ?", (text,)).fetchone()
        if row:
            return int(row[0])
        return self.db.execute("INSERT INTO name (text) VALUES (?)", (text,)).lastrowid or 0

    def _count_predicates(self) -> None:
        self.db.executemany(
            """INSERT INTO predicate (id, facts) VALUES (?, ?)
               ON CONFLICT DO UPDATE SET facts = facts + excluded.facts""",
            self._uncounted.items(),
        )
        self._uncounted.clear()

    def add_fact(self, claim: Claim, *, asked: str | None = None, **annotations: Any) -> int:
        """Store a triple unless it is there, and return its number. Labels are set apart."""
        id_of = self.id_of
        triple = id_of(claim.subject), id_of(claim.predicate), id_of(claim.object)
        asked_id = None if asked is None or asked == claim.subject else id_of(asked)
        stated = claim.stated_subject
        stated_id = None if stated is None or stated == claim.subject else id_of(stated)
        added = self.db.execute(
            _ADD_FACT,
            (*triple, claim.reply, asked_id, stated_id, *_annotations(claim, annotations)),
        )
        if added.rowcount:
            self._uncounted[triple[1]] += 1
            return added.lastrowid or 0
        query = "SELECT id FROM fact WHERE subject = ? AND predicate = ? AND object = ?"
        return int(self.db.execute(query, triple).fetchone()[0])

    def add_entity(self, entity: Entity) -> None:
        """Store an entity as described, in place of what was known of it."""
        name = self.id_of(entity.name)
        parent = None if entity.parent is None else self.id_of(entity.parent)
        self.db.execute("UPDATE name SET is_entity = 1 WHERE id = ?", (name,))
        self.db.execute(
            """INSERT OR REPLACE INTO entity (id, depth, parent, state, reason, reply)
               VALUES (?, ?, ?, ?, ?, ?)""",
            (name, entity.depth, parent, entity.state, entity.reason, entity.reply),
        )
        if entity.description:
            self.add_description(entity.name, entity.description)

    def add_description(self, name: str, description: str) -> None:
        """Say which thing a name stands for. The first description of a name stays."""
        self.db.execute(insertion("description", "name", "text"), (self.id_of(name), description))

    def add_literal(self, name: str) -> None:
        """Label a name as a literal, unless it is an entity."""
        query = "UPDATE name SET is_entity = 0 WHERE id = ? AND is_entity IS NULL"
        self.db.execute(query, (self.id_of(name),))

    def add_predicate(self, name: str) -> None:
        """List a predicate even if no fact uses it, as published runs do."""
        query = "INSERT OR IGNORE INTO predicate (id, facts) VALUES (?, 0)"
        self.db.execute(query, (self.id_of(name),))

    def add_rejected(self, claim: Claim, reason: str, **annotations: Any) -> None:
        """Keep a claim outside the knowledge base."""
        row = *map(self.id_of, claim.triple), claim.reply, reason, *_annotations(claim, annotations)
        self.db.execute(_ADD_REJECTED, row)

    def add_origins(self, fact: int, origins: Iterable[Origin]) -> None:
        """Record how the sources of this run had one of its facts."""
        id_of = self.id_of
        rows = [(id_of(s), id_of(p), id_of(o), reply, fact, at) for at, (s, p, o), reply in origins]
        self.db.executemany(_ADD_ORIGIN, rows)

    def add_link(self, name: str, item: str) -> None:
        """Set an entity's Wikidata item."""
        query = "INSERT OR REPLACE INTO link (name, item) VALUES (?, ?)"
        self.db.execute(query, (self.id_of(name), item))

    def add_alias(self, name: str, alias: str) -> None:
        """Record another name for an entity, class or predicate."""
        self._add_names("alias", {"name": name, "alias": alias})

    def add_abstention(self, subject: str, predicate: str) -> None:
        """Record that the model said it does not know the object."""
        self._add_names("abstention", {"subject": subject, "predicate": predicate})

    def add_subclass(self, name: str, parent: str) -> None:
        """Put a class under another."""
        self._add_names("subclass", {"class": name, "parent": parent})

    def _add_names(self, table: str, row: Mapping[str, str]) -> None:
        self.db.execute(insertion(table, *row), list(map(self.id_of, row.values())))

    def trace_depths(self, seeds: Iterable[str]) -> None:
        """Record the seeds of a derived run, and give each entity its depth and first parent."""
        self.run.meta = replace(
            self.run.meta, seeds=(known := [seed for seed in seeds if self.run.entity(seed)])
        )
        self.db.execute("UPDATE entity SET depth = NULL, parent = NULL")
        layer = [self.id_of(seed) for seed in known]
        self.db.executemany("UPDATE entity SET depth = 0 WHERE id = ?", [(id,) for id in layer])
        depth = 0
        while layer:
            depth += 1
            layer = [child for parent in layer for child in self._place_children(parent, depth)]

    def _place_children(self, parent: int, depth: int) -> list[int]:
        rows = self.db.execute(
            f"""UPDATE entity SET depth = :depth, parent = :id
                WHERE depth IS NULL AND id IN ({OBJECTS_OF}) RETURNING id""",
            {"id": parent, "depth": depth},
        )
        return [child for (child,) in rows]
