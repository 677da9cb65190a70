"""One writer a run. The lock is the operating system's, so it dies with its process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lmkb.core.errors import InputError, unwritable

LOCK = ".lock"
_LOGS = ("-wal", "-shm", "-journal")
"""What SQLite adds to the name of a database for the files beside it."""

# Long enough to outlast a reader's look at the lock.
_PATIENCE = 0.3


@contextmanager
def sole_writer(run: Path) -> Iterator[None]:
    """Hold a run's lock, or refuse if another process has it."""
    from filelock import FileLock, Timeout

    _refuse_part_of_live_run(run)
    lock = FileLock(beside(run, LOCK), timeout=_PATIENCE, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise in_use(run) from None
    except OSError as error:
        raise unwritable(run, error) from None
    try:
        yield
    finally:
        with suppress(OSError):
            beside(run, LOCK).unlink()
        lock.release()


def refuse_if_being_written(path: Path) -> None:
    """Refuse a run that a process is writing, and the files that belong to such a run."""
    if is_being_written(path):
        raise in_use(path)
    _refuse_part_of_live_run(path)


def _refuse_part_of_live_run(path: Path) -> None:
    real = os.path.realpath(path)
    for ending in (LOCK, *_LOGS):
        if real.endswith(ending) and is_being_written(run := Path(real.removesuffix(ending))):
            raise in_use(run)


def is_being_written(run: Path) -> bool:
    """Whether a process holds a run's lock. The test changes nothing, and needs no right to."""
    try:
        # Without waiting, in case the name is a pipe's.
        handle = os.open(beside(run, LOCK), os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    except OSError:
        return False
    try:
        if sys.platform == "win32":
            os.read(handle, 1)  # Nobody else can read a locked byte.
        else:
            import fcntl

            fcntl.flock(handle, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return True
    finally:
        os.close(handle)
    return False


def in_use(run: Path) -> InputError:
    """The error to raise for a run that has a writer already."""
    return InputError(f"Another process is writing {run}: wait for it to end, or write elsewhere.")


def logs_of(run: Path) -> list[Path]:
    """SQLite's files that lie beside a run."""
    return [log for ending in _LOGS if os.path.lexists(log := beside(run, ending))]


def beside(run: Path, ending: str) -> Path:
    """A file that belongs to a run, wherever links lead.

    The lock is a file of its own, since closing any handle on the run would drop SQLite's locks.
    """
    return Path(os.path.realpath(run) + ending)
