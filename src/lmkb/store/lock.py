"""One writer a run. The lock is the operating system's, so it dies with its process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import unwritable

# Long enough to outlast a reader's look at the lock.
_PATIENCE = 0.3


@contextmanager
def sole_writer(run: Path) -> Iterator[None]:
    """Hold a run's lock, or refuse if another process has it."""
    from filelock import FileLock, Timeout

    lock = FileLock(_lock_file(run), timeout=_PATIENCE, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise _in_use(run) from None
    except OSError as error:
        raise unwritable(run, error) from None
    try:
        yield
    finally:
        with suppress(OSError):
            _lock_file(run).unlink()
        lock.release()


def refuse_if_being_written(run: Path) -> None:
    """Refuse if another process holds a run's lock."""
    if is_being_written(run):
        raise _in_use(run)


def is_being_written(run: Path) -> bool:
    """Whether a process holds a run's lock."""
    if not os.path.lexists(_lock_file(run)):
        return False
    from filelock import FileLock

    try:
        with FileLock(_lock_file(run), timeout=0):
            return False
    except OSError:  # Held, or not ours to test.
        return True


def _in_use(run: Path) -> InputError:
    return InputError(f"Another process is writing {run}: wait for it to end, or write elsewhere.")


def _lock_file(run: Path) -> Path:
    # A file of its own: closing any handle on the database would drop SQLite's locks.
    real = run.resolve()
    return Path(f"{real}.lock")
