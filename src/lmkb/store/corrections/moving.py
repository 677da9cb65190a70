"""Moving rows out of the knowledge base and back, with all their columns."""

from collections.abc import Sequence

from lmkb.store import schema
from lmkb.store.run import Run

NEXT_FACT = """(SELECT max(coalesce((SELECT max(id) FROM fact), 0),
                           coalesce((SELECT max(id) FROM pruned_fact), 0)) + 1)"""
"""SQL for the number of a new fact. A pruned fact keeps its own, for the day it comes back."""


def move(run: Run, source: str, target: str, which: str, values: Sequence[object] = ()) -> int:
    """Move the rows that pass a test between a table and its pruned twin, and count them."""
    columns = schema.tables()[target]
    cells = ", ".join(f"coalesce({name}, {default})" for name, default in columns.items())
    run.db.execute(
        f"""INSERT OR REPLACE INTO {target} ({", ".join(columns)})
            SELECT {cells} FROM {source} WHERE {which}""",
        values,
    )
    return run.db.execute(f"DELETE FROM {source} WHERE {which}", values).rowcount


def restore_facts(run: Run, which: str, values: Sequence[object] = ()) -> int:
    """Put pruned facts into the knowledge base, and count them."""
    run.db.execute(
        f"""INSERT INTO predicate (id, facts)
            SELECT predicate, count(*) FROM pruned_fact WHERE {which} GROUP BY +predicate
            ON CONFLICT DO UPDATE SET facts = facts + excluded.facts""",
        values,
    )
    return move(run, "pruned_fact", "fact", which, values)


def prune_facts(run: Run, which: str, values: Sequence[object] = ()) -> int:
    """Take facts out of the knowledge base, with the predicates that only they had."""
    tallies = run.db.execute(
        f"SELECT count(*), predicate FROM fact WHERE {which} GROUP BY +predicate", values
    ).fetchall()
    run.db.executemany("UPDATE predicate SET facts = facts - ? WHERE id = ?", tallies)
    run.db.executemany(
        "DELETE FROM predicate WHERE id = ? AND listed AND NOT facts",
        [(predicate,) for _, predicate in tallies],
    )
    return move(run, "fact", "pruned_fact", which, values)
