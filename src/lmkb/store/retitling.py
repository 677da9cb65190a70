"""Reading a run with other names for some of its entities, without changing the file.

SQLite looks for a table among the temporary ones first, so copies stand in for the few that hold
names as text. All others refer to a name by its number.
"""

from collections.abc import Mapping
from dataclasses import replace

from lmkb.store.run import Run


def _new(column: str) -> str:
    return f"coalesce((SELECT new FROM title WHERE old = {column}), {column})"


_COPIES = (
    "CREATE TEMP TABLE name (id INTEGER PRIMARY KEY, text TEXT NOT NULL, is_entity INTEGER)",
    f"""INSERT INTO temp.name (id, text, is_entity)
        SELECT id, {_new("text")}, is_entity FROM main.name""",
    "CREATE UNIQUE INDEX temp.name_by_text ON name (text)",
    f"""CREATE TEMP TABLE merged AS
        SELECT kind, name, iif(kind = 'predicate', canonical, {_new("canonical")}) AS canonical,
               reason FROM main.merged""",
    "CREATE INDEX temp.merged_by_name ON merged (kind, name)",
    f"""CREATE TEMP TABLE apart AS SELECT * FROM main.apart WHERE are_predicates UNION ALL
        SELECT 0, {_new("first")}, {_new("second")} FROM main.apart WHERE NOT are_predicates""",
    "CREATE INDEX temp.apart_by_names ON apart (are_predicates, first, second)",
    "CREATE TEMP TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "INSERT INTO temp.meta (key, value) SELECT key, value FROM main.meta",
)


def retitle(run: Run, titles: Mapping[str, str]) -> None:
    """From now on, read each of these names as its new title. No two names may become one."""
    run.db.execute("CREATE TEMP TABLE title (old TEXT PRIMARY KEY, new TEXT) WITHOUT ROWID")
    run.db.executemany("INSERT INTO title (old, new) VALUES (?, ?)", titles.items())
    for statement in _COPIES:
        run.db.execute(statement)
    run.meta = replace(run.meta, seeds=[titles.get(seed, seed) for seed in run.meta.seeds])
    run.names_in_file = {new: old for old, new in titles.items()}
