"""Filling a run from a file or folder of another shape."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from lmkb.formats.detect import format_of, readable
from lmkb.formats.importing.folder import read_folder
from lmkb.formats.importing.rows import read_rows
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.options import ImportSettings, UnclearInput, warn_of_unused
from lmkb.formats.registry import READERS, TableReader
from lmkb.store.run import Run
from lmkb.store.sql import connect


def fill(run: Run, source: Path, settings: ImportSettings) -> None:
    """Read `source`, which is never modified, into an empty run."""
    with closing(connect()) as scratch:
        target = ImportTarget(run, source, settings, scratch)
        try:
            _read(source, target)
        except UnclearInput as error:
            raise error.with_flag from None
        target.finish()


def _read(source: Path, target: ImportTarget) -> None:
    if source.is_dir():
        warn_of_unused(target.settings, "a folder", READERS)
        read_folder(source, target)
        return
    with _rereadable(source) as file:
        name = target.settings.format or format_of(file)
        warn_of_unused(target.settings, name, READERS)
        if isinstance(reader := READERS[name], TableReader):
            read_rows(file, target, reader)
        else:
            reader.load()(file, target)


@contextmanager
def _rereadable(source: Path) -> Iterator[Path]:
    """A file is read more than once, so what comes through a pipe is saved first."""
    if source.is_file():
        yield source
        return
    with readable(source) as pipe, tempfile.TemporaryDirectory(prefix="lmkb-") as folder:
        with (copy := Path(folder, source.name)).open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy
