"""A journal that no other process sees, and that leaves no file behind."""

import sqlite3
import tempfile
import weakref
from dataclasses import replace
from pathlib import Path

from lmkb.store.journal import Journal
from lmkb.store.run import Run
from lmkb.store.schema import migrate


def temporary_journal() -> Journal:
    """It lasts for as long as something refers to it."""
    db = sqlite3.connect("", check_same_thread=False)
    migrate(db)
    db.isolation_level = None  # Jobs share it, so none may leave a transaction open.
    run = Run(Path(tempfile.gettempdir()), db)
    weakref.finalize(run, db.close)
    run.meta = replace(run.meta, kind="cache")
    return Journal(run)
