"""Pieces of SQL, and ways to ask SQLite, that the modules of the store share."""

import gc
import sqlite3
from collections.abc import Iterable

_STEPS_BETWEEN_SIGNALS = 200_000  # Some milliseconds of SQLite's work.


def connect(uri: str = "") -> sqlite3.Connection:
    """Open a database whose statements Ctrl-C can stop. Without a `uri`, it is a temporary one."""
    db = sqlite3.connect(uri, uri=True, check_same_thread=False)
    # Python handles signals only while it runs code of its own, be that ever so little.
    db.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)
    return db


def close_cursors(db: sqlite3.Connection) -> None:
    """End the reads that an error left half done, and that its traceback keeps alive."""
    # A connection does not list its cursors, and tracking them would slow every statement.
    for each in gc.get_objects():
        if type(each) is sqlite3.Cursor and each.connection is db:
            each.close()


def was_interrupted(error: BaseException | None) -> bool:
    """Whether an error goes back to Ctrl-C in a statement. SQLite raises its own in that place."""
    while error and error_code(error) != sqlite3.SQLITE_INTERRUPT:
        error = error.__context__
    return error is not None


def text_of(column: str) -> str:
    """SQL for the name whose number is in this column."""
    return f"(SELECT text FROM name WHERE id = {column})"


def all_of(tests: Iterable[str]) -> str:
    """SQL for whether every one of these tests holds, which it does where there are none."""
    return " AND ".join(tests) or "TRUE"


def read_number(db: sqlite3.Connection, query: str, *values: object) -> int:
    """The answer to a query that gives one whole number."""
    return int(db.execute(query, values).fetchone()[0])


def error_code(error: BaseException) -> int:
    """SQLite's primary result code, or 0 for another kind of error."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
