"""A run in figures."""

from dataclasses import replace

from lmkb.core.files import PathLike
from lmkb.formats.open import open_run
from lmkb.store.files import is_run_file
from lmkb.store.summary import Info, summarise


def info(run: PathLike) -> Info:
    """A run's counts, layers, usage and ending."""
    with open_run(run, quiet=True) as opened:
        return replace(summarise(opened), output=opened.path if is_run_file(run) else None)
