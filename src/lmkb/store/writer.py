"""Adding to a run's graph. Names are stored exactly as they are given."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from lmkb.core.records import Claim, Entity, Verdict
from lmkb.store.notes import Origin
from lmkb.store.run import Run

OBJECTS_OF = """SELECT object FROM fact WHERE subject = :id AND asked IS NULL
                UNION SELECT object FROM fact WHERE asked = :id"""
"""SQL for the names that one subject's reply leads to."""

_REMEMBERED_NAMES = 50_000


class Writer:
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

    def add_fact(
        self, claim: Claim, *, asked: str | None = None, verdict: Verdict | None = None
    ) -> int:
        """Store a triple unless it is there, and return its number. Labels are set apart."""
        id_of = self.id_of
        triple = id_of(claim.subject), id_of(claim.predicate), id_of(claim.object)
        asked_id = None if asked is None or asked == claim.subject else id_of(asked)
        stated = claim.stated_subject
        stated_id = None if stated is None or stated == claim.subject else id_of(stated)
        added = self.db.execute(
            "INSERT OR IGNORE INTO fact VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*triple, claim.reply, asked_id, stated_id, claim.support, claim.confidence, verdict),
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
            "INSERT OR REPLACE INTO entity VALUES (?, ?, ?, ?, ?, ?, 0)",
            (name, entity.depth, parent, entity.state, entity.reason, entity.reply),
        )

    def add_literal(self, name: str) -> None:
        """Label a name as a literal, unless it is an entity."""
        query = "UPDATE name SET is_entity = 0 WHERE id = ? AND is_entity IS NULL"
        self.db.execute(query, (self.id_of(name),))

    def add_predicate(self, name: str) -> None:
        """List a predicate even if no fact uses it, as published runs do."""
        query = "INSERT OR IGNORE INTO predicate (id, facts) VALUES (?, 0)"
        self.db.execute(query, (self.id_of(name),))

    def add_rejected(self, claim: Claim, reason: str) -> None:
        self.db.execute(
            """INSERT OR IGNORE INTO rejected
               (subject, predicate, object, reason, reply, support, confidence)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (*map(self.id_of, claim.triple), reason, claim.reply, claim.support, claim.confidence),
        )

    def add_origin(self, fact: int, origin: Origin) -> None:
        self.db.execute(
            "INSERT OR IGNORE INTO origin VALUES (?, ?, ?, ?, ?, ?)",
            (fact, origin.source, *map(self.id_of, origin.triple), origin.reply),
        )

    def add_link(self, name: str, item: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO link VALUES (?, ?)", (self.id_of(name), item))

    def add_alias(self, name: str, alias: str) -> None:
        self._add_pair("alias", name, alias)

    def add_abstention(self, subject: str, predicate: str) -> None:
        self._add_pair("abstention", subject, predicate)

    def add_subclass(self, name: str, parent: str) -> None:
        self._add_pair("subclass", name, parent)

    def _add_pair(self, table: str, first: str, second: str) -> None:
        pair = self.id_of(first), self.id_of(second)
        self.db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", pair)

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
            layer = [child for parent in layer for child in self._adopt(parent, depth)]

    def _adopt(self, parent: int, depth: int) -> list[int]:
        rows = self.db.execute(
            f"""UPDATE entity SET depth = :depth, parent = :id
                WHERE depth IS NULL AND id IN ({OBJECTS_OF}) RETURNING id""",
            {"id": parent, "depth": depth},
        )
        return [child for (child,) in rows]
