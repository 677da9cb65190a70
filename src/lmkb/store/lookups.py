"""Tables on disk beside the run file: what services and models answered, and a scratch index."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from lmkb.core.errors import Paused
from lmkb.core.files import cache_folder
from lmkb.core.settings import ModelSettings
from lmkb.store.files import create_run, write_run
from lmkb.store.journal import Journal, pack, unpack
from lmkb.store.metadata import Metadata


class Answers:
    """JSON by key, shared by all runs and processes of one user."""

    def __init__(self, db: sqlite3.Connection, scope: str, since: float) -> None:
        self._db, self._scope, self._since = db, scope, since

    def get(self, key: str) -> Any:
        """None unless there is an answer that is recent enough."""
        query = "SELECT value FROM answer WHERE key = ? AND fetched >= ?"
        row = self._db.execute(query, (self._digest(key), self._since)).fetchone()
        return json.loads(unpack(row[0])) if row else None

    def put(self, answers: Mapping[str, Any]) -> None:
        now = time.time()
        rows = [(self._digest(key), pack(json.dumps(value)), now) for key, value in answers.items()]
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO answer VALUES (?, ?, ?)", rows)

    def _digest(self, key: str) -> bytes:
        return hashlib.blake2b(json.dumps([self._scope, key]).encode(), digest_size=16).digest()


@contextmanager
def cached_answers(scope: str, max_age: float) -> Iterator[Answers]:
    path = cache_folder("sources") / "answers.db"
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as db:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("CREATE TABLE IF NOT EXISTS answer (key BLOB PRIMARY KEY, value, fetched)")
        except sqlite3.DatabaseError as error:
            raise Paused(f"The cache {path} cannot be used ({error}): delete it.") from None
        yield Answers(db, scope, time.time() - max_age)


@contextmanager
def cached_journal(job: str, settings: ModelSettings) -> Iterator[Journal]:
    """The journal of a job that has no run of its own.

    There is one for each model and address, since servers that differ may use one name.
    """
    server = hashlib.sha256(repr((settings.model, settings.base_url)).encode()).hexdigest()[:12]
    path = cache_folder("journals") / f"{job}-{server}.db"
    opened = (
        write_run(path) if path.exists() else create_run(path, Metadata(kind="cache"), force=False)
    )
    with opened as run:
        yield Journal(run)


class Index:
    """Texts by key, in a temporary file, so that their number does not show in memory."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE pair (key TEXT, value TEXT)")
        self._db.executemany("INSERT INTO pair VALUES (?, ?)", pairs)
        self._db.execute("CREATE INDEX pair_by_key ON pair (key)")

    def find(self, keys: Iterable[str]) -> list[str]:
        query = "SELECT value FROM pair WHERE key = ?"
        return sorted({value for key in keys for (value,) in self._db.execute(query, (key,))})

    def close(self) -> None:
        self._db.close()
