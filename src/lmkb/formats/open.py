"""Opening a run file, or anything that can be imported as one."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, paths_of
from lmkb.formats.options import ImportSettings
from lmkb.formats.registry import READERS, SUFFIXES
from lmkb.store.files import build_run, is_run_file, read_run
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run

log = logging.getLogger(__name__)


@contextmanager
def open_run(path: PathLike, *, quiet: bool = False) -> Iterator[Run]:
    """Open a run for reading. Its `path` is the given one, also where it had to be converted."""
    with run_file(path, quiet=quiet) as file, read_run(file) as run:
        run.path = Path(path).expanduser()
        yield run


def files_of(*paths: PathLike) -> list[Path]:
    """What reading these paths reads, and so what no output may replace."""
    sources = paths_of(paths)
    return sources + [file for each in sources if each.is_dir() for file in each.glob("*.json*")]


def check_run_output(path: PathLike, *, force: bool, sources: Iterable[PathLike]) -> Path:
    """Refuse a path that a new run cannot or must not take, before any work is done."""
    target = check_output(path, force=force, sources=files_of(*sources))
    named = SUFFIXES.get(target.suffix.lower())
    if named in READERS and named != SUFFIXES[".db"]:
        raise InputError(
            f"A run is an SQLite file: write {target.with_suffix('.db')}, and make {target.name} "
            "from it with lmkb export."
        )
    return target


@contextmanager
def run_file(path: PathLike, *, quiet: bool = False) -> Iterator[Path]:
    """The path itself if it is a run file, and otherwise a temporary run converted from it.

    What the conversion assumed is logged, unless the caller shows the run's notes itself.
    """
    source = Path(path).expanduser()
    if source.is_file() and is_run_file(source):
        yield source
        return
    from lmkb.formats.importing import fill

    with tempfile.TemporaryDirectory(prefix="lmkb-") as folder:
        with build_run(converted := Path(folder, "run.db"), Metadata(), force=False) as draft:
            fill(draft, source, ImportSettings())
            for note in [] if quiet else draft.meta.notes:
                log.info("%s", note)
        yield converted
