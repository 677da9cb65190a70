"""The format's version, and the ordered migrations that lead to it."""

import sqlite3
from importlib.resources import files

APPLICATION_ID = int.from_bytes(b"lmkb")
MIGRATIONS = ("format1",)
"""Folders of SQL files. A released folder never changes: a change is the next folder."""


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Bring an empty or older database up to date, a whole version at a time."""
    for done in range(version_of(db), len(MIGRATIONS)):
        scripts = sorted(files("lmkb.store").joinpath(MIGRATIONS[done]).iterdir(), key=str)
        steps = "\n".join(script.read_text("utf-8") for script in scripts)
        db.executescript(
            f"BEGIN; {steps}\n"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {done + 1}; COMMIT"
        )
