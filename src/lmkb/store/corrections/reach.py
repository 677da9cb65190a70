"""Which entities a run still leads to under its corrections, and by which way.

A subject leads to the objects that its reply gave, and to those that the user added. Everything is
worked out afresh from the facts and the pruned facts together, so the order of corrections cannot
matter, and entities that lead only to each other keep nothing alive.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from lmkb.store.corrections.reading import is_allowed, not_banned
from lmkb.store.run import NAME_ID, Run

FACT_TABLES = ("fact", "pruned_fact")

_SCRATCH = {
    "seed": "(id INTEGER PRIMARY KEY)",
    "known": "(id INTEGER PRIMARY KEY, parent INTEGER)",
    "way": "(asked INTEGER, object INTEGER, is_open INTEGER, is_added INTEGER, rank INTEGER)",
    "led_to": "(id INTEGER PRIMARY KEY)",
    "reached": "(id INTEGER PRIMARY KEY, depth INTEGER, parent INTEGER)",
}
# Of the subjects that lead to an entity equally fast, the one that was its parent stays so.
_ADD_WAYS = f"""
    INSERT INTO way (asked, object, is_open, is_added, rank)
    SELECT {{asked}}, f.object, {is_allowed("f")}, f.correction IS 'user-added',
           CASE {{asked}} WHEN former.parent THEN -2 WHEN known.parent THEN -1 ELSE f.id END
    FROM {{facts}} CROSS JOIN known ON known.id = f.object
    LEFT JOIN former_place former ON former.id = f.object"""
_LED_TO = """
    WITH RECURSIVE found (id) AS (
        SELECT id FROM seed
        UNION SELECT object FROM found CROSS JOIN way ON asked = found.id WHERE NOT is_added)
    INSERT INTO led_to (id) SELECT id FROM found"""
_NEXT_LAYER = """
    INSERT OR IGNORE INTO reached (id, depth, parent)
    SELECT object, depth + 1, asked FROM reached CROSS JOIN way ON asked = reached.id
    WHERE depth = ? AND is_open ORDER BY rank"""
_FROM_THE_OTHERS = f"""
    WITH RECURSIVE found (id) AS (
        SELECT id FROM (SELECT id FROM known UNION SELECT asked FROM way) other
        WHERE id NOT IN led_to AND {not_banned("other.id")}
        UNION SELECT object FROM found CROSS JOIN way ON asked = found.id WHERE is_open)
    INSERT OR IGNORE INTO reached (id) SELECT id FROM found"""


@contextmanager
def reach(run: Run) -> Iterator[None]:
    """Fill the temporary tables `seed`, `known`, `led_to` and `reached` for the block.

    `known` has all entities, pruned or not. `reached` has those that stay, each with its depth and
    parent if a seed leads to it. Outside a crawl there may be entities that no seed ever led to,
    and so are not in `led_to`. Those stand on their own.
    """
    db = run.db
    for table, columns in _SCRATCH.items():
        db.execute(f"CREATE TEMP TABLE {table} {columns}")
    db.execute("CREATE INDEX reached_by_depth ON reached (depth)")
    seeds = [(seed,) for seed in run.meta.seeds]
    db.executemany(
        f"INSERT OR IGNORE INTO seed (id) SELECT id FROM name WHERE id = {NAME_ID}", seeds
    )
    for table in ("entity", "pruned_entity"):
        db.execute(f"INSERT OR IGNORE INTO known (id, parent) SELECT id, parent FROM {table}")
    _find_ways(run)
    db.execute(
        f"INSERT INTO reached (id, depth) SELECT id, 0 FROM seed WHERE {not_banned('seed.id')}"
    )
    for depth in count():
        if not db.execute(_NEXT_LAYER, (depth,)).rowcount:
            break
    if not run.can_resume:
        db.execute(_LED_TO)
        db.execute(_FROM_THE_OTHERS)
    yield
    for table in _SCRATCH:
        db.execute(f"DROP TABLE {table}")


def _find_ways(run: Run) -> None:
    for table in FACT_TABLES:
        run.db.execute(_ADD_WAYS.format(asked="coalesce(f.asked, f.subject)", facts=f"{table} f"))
        restated = f"restatement r CROSS JOIN {table} f ON f.id = r.fact"
        run.db.execute(_ADD_WAYS.format(asked="r.asked", facts=restated))
    run.db.execute("CREATE INDEX way_by_asked ON way (asked, object, is_open, is_added, rank)")
