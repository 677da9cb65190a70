"""A new run that takes the place of an earlier file only once something is paid for."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from lmkb.core.drafts import draft_for
from lmkb.core.files import check_replaceable
from lmkb.core.lock import logs_of
from lmkb.store.batches import count_open_batches
from lmkb.store.files import begin_run, is_run_file, locked, read_run, replacing, writing
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run


@contextmanager
def replace_run(target: Path, meta: Metadata) -> Iterator[Run]:
    """Yield a run that is in memory until then, so that not even a kill costs the earlier file."""
    check_replaceable(target)
    with locked(target), ExitStack() as stack:
        run = Run(target, cast(sqlite3.Connection, _MovingDatabase(target, stack)))
        begin_run(run, meta)
        yield run
        run.commit()


def is_unpaid(file: Path) -> bool:
    """Whether it is a run file that holds nothing of worth."""
    if not is_run_file(file):
        return False
    with read_run(file) as run:
        return not is_paid_for(run)


def is_paid_for(run: Run) -> bool:
    """Whether a run holds a reply or a fact, or waits for a batch."""
    requests = sum(bill.requests for bill in Journal(run).spending())
    return bool(requests or count_open_batches(run) or run.count("triples"))


class _MovingDatabase:
    """Stands for a connection: to memory at first, and to the file from the first paid commit."""

    def __init__(self, target: Path, stack: ExitStack) -> None:
        self._target, self._stack = target, stack
        self._memory = sqlite3.connect(":memory:", check_same_thread=False)
        self._current = stack.enter_context(closing(self._memory))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._current, name)

    def commit(self) -> None:
        self._current.commit()
        if self._current is self._memory and is_paid_for(run := Run(self._target, self._memory)):
            with replacing(self._target, force=True) as file:
                self._memory.backup(file)
                if count_open_batches(run):
                    self._stack.enter_context(_restored_if_unpaid(self._target))
            self._current = self._stack.enter_context(writing(self._target)).db


@contextmanager
def _restored_if_unpaid(target: Path) -> Iterator[None]:
    """Keep the earlier file aside: a batch is noted before it is sent, and may yet be refused."""
    real = target.resolve()
    with ExitStack() as stack:
        places = {file: stack.enter_context(draft_for(file)) for file in (real, *logs_of(real))}
        for file, place in places.items():
            with suppress(FileNotFoundError):
                file.rename(place)
        try:
            yield
        finally:
            if not real.exists() or is_unpaid(real):
                for log in logs_of(real):
                    log.unlink()
                for file, place in places.items():
                    with suppress(FileNotFoundError):
                        place.replace(file)
