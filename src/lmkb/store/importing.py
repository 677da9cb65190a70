"""What importing needs beside `Writer`: many facts at once, and then their labels and states."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from lmkb.core.records import ANNOTATIONS, Triple
from lmkb.store.run import NAME_ID, Run
from lmkb.store.writer import insertion

UNKNOWN_ENDING = "nothing is known of how the crawl behind these triples ended"
"""The `detail` of such an import, which the runs that are derived from it inherit."""


def add_name(run: Run, text: str) -> int | None:
    """Store a name and return its number, unless it is there. Most of an import's are new."""
    added = run.db.execute("INSERT OR IGNORE INTO name (text) VALUES (?)", (text,))
    return added.lastrowid if added.rowcount else None


def load_facts(run: Run, rows: Iterable[Sequence[object]]) -> None:
    """Fill a run that has no facts yet. A repeated triple is left out.

    A row holds the numbers of three names, and perhaps the values of `ANNOTATIONS` after them.
    """
    db, columns = run.db, (*Triple._fields, *ANNOTATIONS)
    # Sorting for an index once costs far less than keeping it in order.
    indexes = db.execute(
        """SELECT name, sql FROM sqlite_master
           WHERE type = 'index' AND tbl_name = 'fact' AND sql IS NOT NULL"""
    ).fetchall()
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    for width, alike in groupby(rows, len):
        db.executemany(insertion("fact", *columns[:width]), alike)
    for _, definition in indexes:
        db.execute(definition)
    db.execute(
        """INSERT OR REPLACE INTO predicate (id, facts)
           SELECT predicate, count(*) FROM fact GROUP BY 1"""
    )


def label_by_position(run: Run) -> None:
    """Where no label says otherwise, subjects are entities and all other objects literals."""
    run.db.execute(
        """INSERT OR IGNORE INTO entity (id, state)
           SELECT id, 'empty' FROM name
           WHERE is_entity IS NULL AND id IN (SELECT subject FROM fact)"""
    )
    run.db.execute("UPDATE name SET is_entity = 1 WHERE id IN (SELECT id FROM entity)")
    run.db.execute(
        """UPDATE name SET is_entity = 0
           WHERE is_entity IS NULL AND EXISTS (SELECT 1 FROM fact WHERE object = name.id)"""
    )


def mark_answered(run: Run) -> None:
    """An entity that was stored as empty is answered if it turns out to have facts."""
    run.db.execute(
        """UPDATE entity SET state = 'answered' WHERE state = 'empty' AND (
               EXISTS (SELECT 1 FROM fact WHERE subject = entity.id)
               OR EXISTS (SELECT 1 FROM fact WHERE asked = entity.id))"""
    )


def list_only(run: Run, predicates: Iterable[str]) -> None:
    """Count these as the run's predicates, whichever its facts use."""
    run.db.execute("UPDATE predicate SET listed = 0")
    run.db.executemany(
        f"UPDATE predicate SET listed = 1 WHERE id = {NAME_ID}", [(name,) for name in predicates]
    )
