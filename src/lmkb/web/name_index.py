"""Finding names by any part of them, whatever their case, accents and forms of letters.

The index lives in a temporary database, because a served run is never written to.
"""

import logging
import sqlite3
import threading
from pathlib import Path

from lmkb.core.errors import LmkbError
from lmkb.core.names import storable
from lmkb.store import browse
from lmkb.store.files import read_run
from lmkb.store.sql import connect
from lmkb.text.searching import search_key

_BATCH = 5_000
CANDIDATES = 250
_LONGEST_NAME = 600
_MOST_WORDS = 12
_SECONDS_TO_WAIT = 0.5
# Matches come in the order of their rows, so this sets literals behind all else.
_LITERAL = 1 << 40
# With its ends and the starts of its words marked, even one letter makes a trigram to look up.
_START, _WORD, _END = "\x01\x01", "\x02\x02", "\x03"

log = logging.getLogger(__name__)


class NameIndex:
    """A trigram index of one run's names, which follows the run as it changes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db = connect()
        self._db.execute(
            """CREATE VIRTUAL TABLE term USING fts5(
                   text, tokenize = 'trigram case_sensitive 1', content = '', columnsize = 0)"""
        )
        self._db_lock, self._start_lock = threading.Lock(), threading.Lock()
        self._builder: threading.Thread | None = None
        self._usable, self._closed = threading.Event(), threading.Event()
        self._identity: object = None
        self._indexed = 0

    @property
    def complete(self) -> bool:
        """Whether no names are waiting to be indexed."""
        return not (self._builder and self._builder.is_alive())

    def candidates(self, query: str) -> list[int]:
        """The numbers of the best few hundred names that hold every word of the query."""
        if not (words := search_key(storable(query))[:_LONGEST_NAME].split()):
            return []
        self.refresh()
        self._usable.wait()
        start = _START + _WORD.join(words)
        parts = [word if len(word) > 2 else _WORD + word for word in words[:_MOST_WORDS]]
        rows: dict[int, None] = {}
        with self._db_lock:
            for phrases in ([start + _END], [start], parts):
                match = " ".join('"{}"'.format(each.replace('"', '""')) for each in phrases)
                found = self._db.execute(
                    "SELECT rowid FROM term WHERE term MATCH ? LIMIT ?", (match, CANDIDATES)
                )
                rows.update((row % _LITERAL, None) for (row,) in found)
        return list(rows)

    def refresh(self) -> None:
        """Catch up with the run: at once where little is new, and else in the background."""
        with self._start_lock:
            if not self.complete:
                return
            with read_run(self._path) as run:
                identity = self._path.stat().st_ino, run.meta.created
                last = browse.last_name(run)
            if identity != self._identity or last < self._indexed:
                self._forget()
                self._identity = identity
            elif last == self._indexed:
                return
            self._usable.clear()
            self._builder = threading.Thread(target=self._build, args=(last,), daemon=True)
            self._builder.start()
            self._builder.join(_SECONDS_TO_WAIT)

    def close(self) -> None:
        """Stop indexing, and drop the index."""
        self._closed.set()
        if self._builder:
            self._builder.join()
        with self._db_lock:
            self._db.close()

    def _forget(self) -> None:
        with self._db_lock, self._db:
            self._db.execute("INSERT INTO term (term) VALUES ('delete-all')")
        self._indexed = 0

    def _build(self, last: int) -> None:
        done = bytearray(last + 1)
        try:
            self._add(done, prominent=True)
            self._usable.set()
            self._add(done, prominent=False)
            self._indexed = last
        except (LmkbError, OSError, sqlite3.Error) as error:
            log.warning(f"Search is incomplete for {self._path}: {error}")
            self._identity = None
        finally:
            self._usable.set()

    def _add(self, done: bytearray, *, prominent: bool) -> None:
        for first in range(self._indexed + 1, len(done), _BATCH):
            if self._closed.is_set():
                return
            with read_run(self._path) as run:
                last = min(first + _BATCH, len(done)) - 1
                names = browse.names_between(run, first, last, prominent=prominent)
            rows = [
                (id if prominent else id + _LITERAL, _term(text))
                for id, text in names
                if not done[id]
            ]
            with self._db_lock, self._db:
                self._db.executemany("INSERT INTO term (rowid, text) VALUES (?, ?)", rows)
            for id, _ in names:
                done[id] = True


def _term(name: str) -> str:
    words = search_key(name)[:_LONGEST_NAME].split() or [""]
    # The first word's mark comes last: in front, it would make all names begin alike.
    return _START + _WORD.join(words) + _END + _WORD + words[0][:2]
