"""Where an output lies until it is whole. A draft has a lock, which tells it from a dead one."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lmkb.core.lock import LOCK

_DRAFT = re.compile(r"(\.lmkb-[0-9a-f]{12})(?:\..*|-journal)?")


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """Yield a free path beside the target. Whatever is still there at the end is removed."""
    from filelock import FileLock

    clear_drafts(target.parent)
    stem = target.with_name(f".lmkb-{secrets.token_hex(6)}")
    draft, lock = Path(f"{stem}.draft{target.suffix}"), Path(f"{stem}{LOCK}")
    target.parent.stat()  # The lock would make a missing folder.
    try:
        with FileLock(lock, thread_local=False):
            try:
                yield draft
            finally:
                _remove(draft)
    finally:
        _remove(lock)


def clear_drafts(folder: Path) -> None:
    """Remove the drafts in a folder whose processes were killed."""
    from filelock import FileLock

    for path in list(folder.glob(".lmkb-*")):
        if found := _DRAFT.fullmatch(path.name):
            lock = folder / f"{found[1]}{LOCK}"
            with suppress(OSError), FileLock(lock, timeout=0):  # Held, or another user's.
                _remove(path)
                _remove(lock)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
