"""Queries run in child processes, because pyoxigraph can be stopped in no other way."""

import logging
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from lmkb.core.errors import LmkbError
from lmkb.core.names import storable
from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.answers import Answer, BadQuery, QueryFailed
from lmkb.sparql.dataset import Dataset
from lmkb.sparql.settings import QuerySettings
from lmkb.store.files import stamp_of
from lmkb.store.lock import is_being_written

MAX_QUERY_CHARACTERS = 1_000_000
_MOST_WORKERS = 4
# A growing run is loaded again only once this many times its loading time has passed.
_SHELF_LIFE = 10

log = logging.getLogger(__name__)


class _Worker:
    """One child process, which holds the run as it was when the child began."""

    def __init__(self, dataset: Dataset, settings: QuerySettings) -> None:
        self.stamp = stamp_of(dataset.path)
        self.good_until = 0.0
        self.loaded = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lmkb.sparql.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its children.
        )
        self._dataset, self._settings = dataset, settings

    def ask(self, query: str) -> Answer:
        if not self.loaded:
            began = time.monotonic()
            if (place := self._dataset.place()) and not place.exists():
                log.info("Indexing the run for SPARQL, which only its first query waits for.")
            self._exchange((self._dataset, place, self._settings))
            self.loaded = True
            self.good_until = began + (time.monotonic() - began) * _SHELF_LIFE
        answer: Answer = self._exchange(query)
        return answer

    def _exchange(self, message: object) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        began = time.monotonic()
        try:
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()
            reply = pickle.load(self.process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.end()
            raise self._cause_of_death(time.monotonic() - began) from None
        if isinstance(reply, LmkbError):
            raise reply
        return reply

    def _cause_of_death(self, seconds: float) -> QueryFailed:
        limit = self._settings.timeout
        if not self.loaded:
            return QueryFailed("The run could not be loaded for SPARQL: free memory or disk.")
        if seconds >= limit:
            return QueryFailed(
                f"The query was stopped at the time limit of {limit:g} s: "
                "narrow it, or raise --timeout."
            )
        return QueryFailed("The query needs too much memory or is nested too deeply: simplify it.")

    @property
    def ready(self) -> bool:
        return self.loaded and self.process.poll() is None

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


class Engine:
    """Answers queries on one run, a few at a time, so that a runaway holds up no other."""

    def __init__(self, path: Path, settings: QuerySettings, *, temporary: bool) -> None:
        self.path = path
        self.vocabulary = Vocabulary(settings.base_iri)
        self._dataset = Dataset(path, self.vocabulary, temporary)
        self.settings = settings
        self._slots = threading.Semaphore(_MOST_WORKERS)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def ask(self, query: str) -> Answer:
        if len(query) > MAX_QUERY_CHARACTERS:
            raise BadQuery(f"The query is over {MAX_QUERY_CHARACTERS:,} characters: shorten it.")
        if not (query := storable(query).removeprefix("\ufeff")).strip():
            raise BadQuery("The query is empty: give one such as SELECT * { ?s ?p ?o } LIMIT 10.")
        with self._slots:
            worker = self._take()
            try:
                return worker.ask(query)
            finally:
                self._give_back(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().end()

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise QueryFailed("The server is stopping: start it again.")
            while self._idle and not self._is_current(self._idle[-1]):
                self._idle.pop().end()
            worker = self._idle.pop() if self._idle else _Worker(self._dataset, self.settings)
            self._busy.add(worker)
            return worker

    def _is_current(self, worker: _Worker) -> bool:
        fresh = worker.stamp == stamp_of(self.path)
        lately = time.monotonic() < worker.good_until and is_being_written(self.path)
        return worker.ready and (fresh or lately)

    def _give_back(self, worker: _Worker) -> None:
        with self._lock:
            self._busy.discard(worker)
            if worker.ready and not self._closed:
                self._idle.append(worker)
            else:
                worker.end()
