"""The cache of one model's vectors: a SQLite file that several processes can share."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from lmkb.store.sql import error_code

log = logging.getLogger(__name__)
_PATIENCE_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class VectorCache:
    """Whatever goes wrong with it costs only time: the vectors are computed again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._usable = True

    def find(self, texts: Sequence[str]) -> dict[str, bytes]:
        """The vectors that are cached for any of these texts."""
        found: dict[str, bytes] = {}
        if self._usable:
            with self._ignoring_errors(), self._open() as db:
                marks = ",".join("?" * len(texts))
                found.update(db.execute(f"SELECT * FROM vector WHERE text IN ({marks})", texts))
        return found

    def keep(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        """Cache vectors under their texts."""
        if self._usable:
            with self._ignoring_errors(), self._open() as db, db:
                query = "INSERT OR IGNORE INTO vector (text, numbers) VALUES (?, ?)"
                db.executemany(query, vectors)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=_PATIENCE_SECONDS)) as db:
            db.execute("PRAGMA page_size = 16384")
            db.execute("CREATE TABLE IF NOT EXISTS vector (text TEXT PRIMARY KEY, numbers BLOB)")
            yield db

    @contextmanager
    def _ignoring_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error_code(error) in _DAMAGE:
                self._path.unlink(missing_ok=True)
            else:
                log.warning(f"Cannot use the cache {self._path} ({error}): going on without it.")
                self._usable = False
