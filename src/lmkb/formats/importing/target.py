"""The run that an import fills, whatever the source's format."""

import sqlite3
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.records import Entity
from lmkb.formats.options import ImportSettings
from lmkb.formats.tables.columns import key_of
from lmkb.store import importing
from lmkb.store.run import Run
from lmkb.store.writer import Writer

_OTHER_CLASS_PREDICATES = (
    "instanceof",
    "isinstanceof",
    "isa",
    "isan",
    "type",
    "rdftype",
    "p31",
    "wdtp31",
)
"""Without case and punctuation."""


class ImportTarget(Writer):
    """A run that is being filled, with the settings of the import and the notes on it."""

    def __init__(
        self, run: Run, source: Path, settings: ImportSettings, scratch: sqlite3.Connection
    ) -> None:
        super().__init__(run)
        self.source = source
        """The path as the user gave it, for messages."""
        self.settings = settings
        self.notes: list[str] = []
        self.scratch = scratch
        """A temporary database, for what a reader must remember of a file of any size."""
        self.ending_known = False
        """Whether the source tells how the crawl behind it ended."""
        scratch.executescript(
            """CREATE TABLE owner (name TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID;
               CREATE TABLE namesake (id TEXT PRIMARY KEY) WITHOUT ROWID;"""
        )
        self.distinct = lru_cache(50_000)(self._distinct)

    def _intern(self, text: str) -> int:
        return importing.add_name(self.run, text) or super()._intern(text)

    def _distinct(self, name: str, id: str) -> str:
        """The first id to ask for a name keeps it, and any other gets its id in brackets."""
        self.scratch.execute("INSERT OR IGNORE INTO owner (name, id) VALUES (?, ?)", (name, id))
        (owner,) = self.scratch.execute("SELECT id FROM owner WHERE name = ?", (name,)).fetchone()
        if owner == id:
            return name
        self.scratch.execute("INSERT OR IGNORE INTO namesake (id) VALUES (?)", (id,))
        return f"{name} ({id})"

    def add_label(self, name: str, *, is_entity: bool) -> None:
        """Record a name as an entity or as a literal."""
        if is_entity:
            self.add_entity(Entity(name, None, state="empty"))
        else:
            self.add_literal(name)

    def label_by_position(self) -> None:
        """For a source without labels: its subjects are the entities, and a note says so."""
        importing.label_by_position(self.run)
        self.notes.append(
            f"{self.source.name} has no entity labels, so each name that occurs as a subject "
            "counts as an entity, and every other object as a literal."
        )

    def finish(self) -> None:
        """Check the settings against what was read, and record the run's metadata."""
        run, settings = self.run, self.settings
        run.commit()
        if not run.count("triples") and not run.count("entities"):
            raise InputError(f"{self.source} holds no triples: check that it is the right file.")
        importing.mark_answered(run)
        for seed in settings.seed:
            if not run.entity(seed):
                raise InputError(f"{self.source} has no entity {seed!r}: give another --seed.")
        if settings.seed:
            self.trace_depths(settings.seed)
        if (given := settings.class_predicate) and not run.count_facts(predicate=given):
            raise InputError(
                f"{self.source} has no predicate {given!r}: give another --class-predicate."
            )
        if namesakes := self.scratch.execute("SELECT count(*) FROM namesake").fetchone()[0]:
            self.notes.append(
                f"In {self.source.name}, {namesakes:,} of the IRIs or ids would share a name "
                "with another, so that name gets the IRI or id in brackets."
            )
        predicate = given or run.meta.class_predicate or self._usual_class_predicate()
        spoken = next((code for code, own in CLASS_PREDICATES.items() if own == predicate), None)
        run.meta = replace(
            run.meta,
            kind="import",
            detail=run.meta.detail if self.ending_known else importing.UNKNOWN_ENDING,
            class_predicate=predicate,
            language=settings.language or run.meta.language or spoken,
            sources=[str(self.source)],
            notes=self.notes,
        )

    def _usual_class_predicate(self) -> str | None:
        """A language's own class predicate comes before a look-alike such as `type`."""
        others = [x for x in self.run.names("predicates") if key_of(x) in _OTHER_CLASS_PREDICATES]
        for candidates in (CLASS_PREDICATES.values(), others):
            uses = {name: self.run.count_facts(predicate=name) for name in candidates}
            if any(uses.values()):
                return max(uses, key=uses.__getitem__)
        return None
