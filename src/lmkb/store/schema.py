"""The format's version, the migrations that lead to it, and reading a file that lacks some."""

import sqlite3
from contextlib import closing
from functools import cache
from importlib.resources import files

from lmkb.store.sql import read_number

APPLICATION_ID = int.from_bytes(b"lmkb")
MIGRATIONS = ("format1", "format2")
"""Folders of SQL files. A released folder never changes: a change is the next folder.

A migration gives old rows the default of each new column and leaves new tables empty, since that
is what `emulate_migrations` shows to those who only read.
"""


def version_of(db: sqlite3.Connection) -> int:
    """The format of a database, which is 0 for an empty one."""
    return read_number(db, "PRAGMA user_version")


def migrate(db: sqlite3.Connection) -> None:
    """Bring an empty or older database up to date, in one transaction."""
    if missing := MIGRATIONS[version_of(db) :]:
        db.executescript(
            f"""BEGIN IMMEDIATE; {_script(missing)}
                PRAGMA application_id = {APPLICATION_ID};
                PRAGMA user_version = {len(MIGRATIONS)}; COMMIT"""
        )


def emulate_migrations(db: sqlite3.Connection) -> None:
    """Make an older file read as an upgraded one would, without writing to it.

    SQLite looks for a name among the temporary views first, and sees through them to the indexes.
    """
    db.executescript(_temporary_views(version_of(db)))


@cache
def tables(version: int = len(MIGRATIONS)) -> dict[str, dict[str, str]]:
    """The columns of each table in a format, with their defaults as SQL."""
    found: dict[str, dict[str, str]] = {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_script(MIGRATIONS[:version]))
        for table, column, default in db.execute(
            """SELECT t.name, c.name, coalesce(c.dflt_value, 'NULL')
               FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"""
        ):
            found.setdefault(table, {})[column] = default
    return found


def _temporary_views(version: int) -> str:
    if version == len(MIGRATIONS):
        return ""
    old, views = tables(version), []
    for table, columns in tables().items():
        present = old.get(table, {})
        if columns.keys() != present.keys():
            values = ", ".join(
                f'"{column}"' if column in present else f'{default} AS "{column}"'
                for column, default in columns.items()
            )
            rows = f"FROM main.{table}" if present else "WHERE FALSE"
            views.append(f"CREATE TEMP VIEW {table} AS SELECT {values} {rows};")
    return "\n".join(views)


def _script(folders: tuple[str, ...]) -> str:
    return "\n".join(
        script.read_text("utf-8")
        for folder in folders
        for script in sorted(files("lmkb.store").joinpath(folder).iterdir(), key=str)
    )
