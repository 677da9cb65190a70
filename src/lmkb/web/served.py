"""A run on offer: it may grow under a crawl, or be replaced, while people look at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lmkb.store.files import read_run, stamp_of
from lmkb.store.lock import is_being_written
from lmkb.web.views.source import Source


class ServedRun:
    def __init__(self, name: str, path: Path) -> None:
        self.name = name
        self.path = path
        self._memo: tuple[object, dict[object, Any]] = (None, {})

    @contextmanager
    def open(self) -> Iterator[Source]:
        """Open the file for one request, so that no writer ever waits for an idle explorer."""
        state = stamp_of(self.path), is_being_written(self.path)
        known, memo = self._memo
        if known != state:
            self._memo = state, (memo := {})
        with read_run(self.path) as run:
            yield Source(self.name, run, memo)
