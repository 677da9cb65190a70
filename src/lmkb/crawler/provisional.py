"""Run files on which nothing has been spent yet, and which may therefore be dropped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.store.files import create_run
from lmkb.store.metadata import Metadata
from lmkb.store.replacing import is_unpaid, replace_run
from lmkb.store.run import Run


@contextmanager
def provisional_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """A new run that replaces no file before it is paid for.

    Where there was no file, none is left if the first request shows a wrong key or model.
    """
    if force and target.exists():
        with replace_run(target, meta) as run:
            yield run
        return
    is_ours = False
    try:
        with create_run(target, meta, force=False) as run:
            is_ours = True
            yield run
    except InputError:
        if is_ours and is_unpaid(target):
            target.resolve().unlink()
        raise
