"""The tables of another program's SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.names import storable
from lmkb.formats.tables.columns import Row, TableRequest, headings_of
from lmkb.formats.tables.writing import quoted
from lmkb.store.sql import error_code


class Database:
    """Another program's database, which may lack any table or column."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        db.text_factory = lambda data: storable(data.decode(errors="replace"))
        db.execute("PRAGMA trusted_schema = OFF")
        self.tables: dict[str, list[str]] = {}
        """The columns of each table. Views are left out: a stranger's view may never end."""
        for table, column in db.execute(
            """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.rootpage AND t.name NOT GLOB 'sqlite_*'"""
        ):
            self.tables.setdefault(table, []).append(column)

    def columns(self, table: str) -> set[str]:
        """A table's columns in lower case, or none if there is no such table."""
        same = (names for name, names in self.tables.items() if name.lower() == table.lower())
        return {name.lower() for name in next(same, ())}

    def rows(self, table: str, *wanted: str) -> Iterator[tuple[Any, ...]]:
        """A table's values as text, with None for a column that it lacks."""
        if not (present := self.columns(table)):
            return iter(())
        cells = [
            f"CAST({quoted(name)} AS TEXT)" if name.lower() in present else "NULL"
            for name in wanted
        ]
        return self.db.execute(f"SELECT {', '.join(cells)} FROM {quoted(table)} NOT INDEXED")


@contextmanager
def open_database(file: Path) -> Iterator[Database]:
    """Open a database without changing it, and explain any damage."""
    access = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{access}", uri=True)) as db:
            yield Database(db)
    except sqlite3.DatabaseError as error:
        if error_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise InputError(f"{file} is damaged ({error}): restore it from a copy.") from None


def read_sqlite(request: TableRequest) -> Iterator[Row]:
    """The rows of the table that is asked for, or else of the only one that has the columns."""
    with open_database(request.path) as db:
        fits = {
            table: request.is_complete(request.positions_in(names))
            for table, names in db.tables.items()
        }
        layout = request.layout
        if not fits or not (
            any(fits.values()) or layout.table or layout.columns or layout.predicate
        ):
            raise InputError(
                f"{request.path} is not a run, and has no table "
                "triple(subject, predicate, object): give lmkb import its --table and --columns."
            )
        table = request.choose("table", fits)
        names = db.tables[table]
        positions = request.locate(names)
        headings = headings_of(names, positions)
        for number, values in enumerate(
            db.rows(table, *(names[at] for at in positions.values())), 1
        ):
            cells = {name: value or "" for name, value in zip(positions, values, strict=True)}
            yield Row(cells, number, False, headings)
