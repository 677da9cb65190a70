"""What importing needs beside `Writer`: labels and states, worked out once all facts are in."""

from collections.abc import Iterable

from lmkb.store.run import NAME_ID, Run

UNKNOWN_ENDING = "nothing is known of how the crawl behind these triples ended"
"""The `detail` of such an import, which the runs that are derived from it inherit."""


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
