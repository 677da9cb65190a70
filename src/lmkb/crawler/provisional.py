"""Run files on which nothing has been spent yet, and which may therefore be dropped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import restorable
from lmkb.store.files import create_run, is_run_file, read_run
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run
from lmkb.store.summary import summarise


@contextmanager
def provisional_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """A new run that is undone if its first request shows a wrong key or model."""
    real, is_ours = target.resolve(), False
    with restorable(real, Path(f"{real}-wal")) as restore:
        try:
            with create_run(target, meta, force=force) as run:
                is_ours = True
                yield run
        except InputError:
            if is_ours and is_unpaid(real):
                restore()
            raise


def is_unpaid(file: Path) -> bool:
    """Whether it is a run file that holds nothing of worth."""
    if not is_run_file(file):
        return False
    with read_run(file) as run:
        info = summarise(run)
    return not (info.requests or info.open_batches or info.triples)
