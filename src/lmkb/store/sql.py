"""Pieces of SQL, and ways to ask SQLite, that the modules of the store share."""

import sqlite3
from collections.abc import Iterable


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
