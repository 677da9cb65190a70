"""Queries run in child processes, because pyoxigraph can be stopped in no other way."""

import logging
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from lmkb.core import progress
from lmkb.core.errors import LmkbError
from lmkb.core.files import PathLike
from lmkb.core.lock import is_being_written
from lmkb.core.names import storable
from lmkb.formats.open import run_file
from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.dataset import Dataset
from lmkb.sparql.results import BadQuery, QueryFailed, RdfResult
from lmkb.sparql.settings import QuerySettings
from lmkb.store.files import stamp_of

MAX_QUERY_CHARACTERS = 1_000_000
_MOST_WORKERS = 4
# A growing run is loaded again only once this many times its loading time has passed.
_RELOAD_FACTOR = 10

log = logging.getLogger(__name__)


class _QueryProcess:
    """One child process, which holds the run as it was when the child began."""

    def __init__(self, dataset: Dataset, settings: QuerySettings) -> None:
        self.stamp = stamp_of(dataset.path)
        self.reload_after = 0.0
        self.loaded = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lmkb.sparql.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its children.
        )
        self._dataset, self._settings = dataset, settings

    def query(self, query: str) -> RdfResult:
        """Answer a query, after loading the run if this is the first."""
        if not self.loaded:
            self._load()
        result: RdfResult = self._exchange(query)
        return result

    def _load(self) -> None:
        began = time.monotonic()
        folder = self._dataset.folder()
        if folder and not folder.exists():
            log.info("Indexing the run for SPARQL, which only its first query waits for.")
        with progress.step("Indexing", self._dataset.facts(), "triples") as advance:
            self._exchange((self._dataset, folder, self._settings), advance)
        self.loaded = True
        self.reload_after = began + (time.monotonic() - began) * _RELOAD_FACTOR

    def _exchange(self, message: object, advance: progress.Advance = lambda count: None) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        began = time.monotonic()
        try:
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()
            while isinstance(reply := pickle.load(self.process.stdout), int):
                advance(reply)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            raise self._why_it_ended(time.monotonic() - began) from None
        if isinstance(reply, LmkbError):
            raise reply
        return reply

    def _why_it_ended(self, seconds: float) -> QueryFailed:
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
        """Whether it can take another query."""
        return self.loaded and self.process.poll() is None

    def close(self) -> None:
        """End the process."""
        self.process.kill()
        with suppress(OSError), self.process:
            pass


class QueryEngine:
    """Answers queries on one run, a few at a time, so that a runaway holds up no other."""

    def __init__(self, dataset: Dataset, settings: QuerySettings) -> None:
        self.path, self.vocabulary = dataset.path, dataset.vocabulary
        self._dataset, self._settings = dataset, settings
        self._slots = threading.Semaphore(_MOST_WORKERS)
        self._lock = threading.Lock()
        self._idle: list[_QueryProcess] = []
        self._busy: set[_QueryProcess] = set()
        self._closed = False

    def query(self, query: str) -> RdfResult:
        """Answer a query, or raise `BadQuery` or `QueryFailed`."""
        if len(query) > MAX_QUERY_CHARACTERS:
            raise BadQuery(f"The query is over {MAX_QUERY_CHARACTERS:,} characters: shorten it.")
        if not (query := storable(query).removeprefix("\ufeff")).strip():
            raise BadQuery("The query is empty: give one such as SELECT * { ?s ?p ?o } LIMIT 10.")
        with self._slots:
            worker = self._acquire()
            try:
                return worker.query(query)
            finally:
                self._release(worker)

    def close(self) -> None:
        """Stop all queries, and take no more."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().close()

    def _acquire(self) -> _QueryProcess:
        with self._lock:
            if self._closed:
                raise QueryFailed("The server is stopping: start it again.")
            while self._idle and not self._is_current(self._idle[-1]):
                self._idle.pop().close()
            worker = (
                self._idle.pop() if self._idle else _QueryProcess(self._dataset, self._settings)
            )
            self._busy.add(worker)
            return worker

    def _is_current(self, worker: _QueryProcess) -> bool:
        fresh = worker.stamp == stamp_of(self.path)
        lately = time.monotonic() < worker.reload_after and is_being_written(self.path)
        return worker.ready and (fresh or lately)

    def _release(self, worker: _QueryProcess) -> None:
        with self._lock:
            self._busy.discard(worker)
            if worker.ready and not self._closed:
                self._idle.append(worker)
            else:
                worker.close()


@contextmanager
def open_engine(run: PathLike, settings: QuerySettings) -> Iterator[QueryEngine]:
    """An engine for a run file, or for anything that can be imported as one."""
    with run_file(run) as file:
        temporary = file != Path(run).expanduser()
        dataset = Dataset(file.absolute(), Vocabulary(settings.base_iri), temporary)
        with closing(QueryEngine(dataset, settings)) as engine:
            yield engine
