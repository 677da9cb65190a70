"""The runs on offer. One may grow under a crawl, or be replaced, while people look at it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lmkb.core.lock import is_being_written
from lmkb.core.names import storable
from lmkb.sparql.engine import QueryEngine
from lmkb.store.files import read_run, stamp_of
from lmkb.web.name_index import NameIndex
from lmkb.web.views.reader import RunReader


class ServedRun:
    """A run with all that the server keeps for it between requests."""

    def __init__(
        self, name: str, engine: QueryEngine, index: NameIndex, sheet: Path | None
    ) -> None:
        self.name, self.engine, self.index = name, engine, index
        self.sheet = sheet
        """Where its marks are kept. None unless it may be edited."""
        self._cache: tuple[object, dict[object, Any]] = (None, {})

    @contextmanager
    def open(self) -> Iterator[RunReader]:
        """Open the file for one request, so that no writer ever waits for an idle explorer."""
        path = self.engine.path
        state = stamp_of(path), is_being_written(path)
        known, cache = self._cache
        if known != state:
            self._cache = state, (cache := {})
        with read_run(path) as run:
            yield RunReader(self.name, run, cache)


def names_for(paths: list[Path]) -> list[str]:
    """A distinct name for each run: its stem, with its folder or a number if need be."""
    full = [path.absolute() for path in paths]
    stems = Counter(path.stem for path in full)
    names: list[str] = []
    for path in full:
        apart = any(other.stem == path.stem and other.parent != path.parent for other in full)
        plain = path.stem if stems[path.stem] == 1 else path.name
        wanted = storable(f"{path.parent.name}-{path.stem}" if apart else plain).strip(".") or "run"
        name, number = wanted, 1
        while name in names:
            name = f"{wanted}-{(number := number + 1)}"
        names.append(name)
    return names
