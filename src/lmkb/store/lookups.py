"""Tables on disk beside the run file: what services and models answered, and a scratch index."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lmkb.core.errors import Paused
from lmkb.core.files import cache_folder
from lmkb.store.files import explained
from lmkb.store.journal import Journal, pack, unpack
from lmkb.store.run import Run
from lmkb.store.schema import migrate
from lmkb.store.sql import connect


class ResponseCache:
    """JSON by key, shared by all runs and processes of one user."""

    def __init__(self, db: sqlite3.Connection, scope: str, since: float) -> None:
        self._db, self._scope, self._since = db, scope, since

    def get(self, key: str) -> Any:
        """None unless there is an answer that is recent enough."""
        query = "SELECT value FROM answer WHERE key = ? AND fetched >= ?"
        row = self._db.execute(query, (self._digest(key), self._since)).fetchone()
        return json.loads(unpack(row[0])) if row else None

    def put(self, answers: Mapping[str, Any]) -> None:
        """Keep answers, by key."""
        now = time.time()
        rows = [(self._digest(key), pack(json.dumps(value)), now) for key, value in answers.items()]
        with self._db:
            self._db.executemany(
                "INSERT OR REPLACE INTO answer (key, value, fetched) VALUES (?, ?, ?)", rows
            )

    def _digest(self, key: str) -> bytes:
        return hashlib.blake2b(json.dumps([self._scope, key]).encode(), digest_size=16).digest()


@contextmanager
def cached_answers(scope: str, max_age: float) -> Iterator[ResponseCache]:
    """The answers of one service that are at most `max_age` seconds old."""
    schema = "CREATE TABLE IF NOT EXISTS answer (key BLOB PRIMARY KEY, value, fetched)"
    with _shared(cache_folder("sources") / "answers.db", lambda db: db.execute(schema)) as db:
        yield ResponseCache(db, scope, time.time() - max_age)


@contextmanager
def cached_journal(job: str, model: str, base_url: str | None) -> Iterator[Journal]:
    """The journal of a job that has no run of its own. Any number of processes may write it.

    There is one for each model and address, since servers that differ may use one name.
    """
    server = hashlib.sha256(repr((model, base_url)).encode()).hexdigest()[:12]
    path = cache_folder("journals") / f"{job}-{server}.db"
    with _shared(path, migrate) as db:
        db.isolation_level = None  # No transaction may stay open while a reply is awaited.
        run = Run(path, db)
        with explained(path):
            run.meta = replace(run.meta, kind="cache")
            yield Journal(run)


@contextmanager
def _shared(
    path: Path, set_up: Callable[[sqlite3.Connection], object]
) -> Iterator[sqlite3.Connection]:
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            db = sqlite3.connect(path, timeout=60, check_same_thread=False)
            stack.callback(db.close)
            with FileLock(path.with_suffix(".setup")):  # SQLite would not wait to change its mode.
                db.execute("PRAGMA journal_mode = WAL")
                db.execute("PRAGMA synchronous = NORMAL")
                set_up(db)
        except (sqlite3.DatabaseError, OSError) as error:
            raise Paused(f"The cache {path} cannot be used ({error}): delete it.") from None
        yield db


class Index:
    """Texts by key, in a temporary file, so that their number does not show in memory."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._db = connect()
        self._db.execute("CREATE TABLE pair (key TEXT, value TEXT)")
        self._db.executemany("INSERT INTO pair (key, value) VALUES (?, ?)", pairs)
        self._db.execute("CREATE INDEX pair_by_key ON pair (key)")

    def add(self, key: str, value: str) -> None:
        """Keep one more text under a key."""
        self._db.execute("INSERT INTO pair (key, value) VALUES (?, ?)", (key, value))

    def find(self, keys: Iterable[str]) -> list[str]:
        """The distinct texts under any of the keys, in order."""
        query = "SELECT value FROM pair WHERE key = ?"
        return sorted({value for key in keys for (value,) in self._db.execute(query, (key,))})

    def close(self) -> None:
        """Delete the file."""
        self._db.close()
