"""A run as a Python object."""

import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.filters import FactQuery
from lmkb.core.records import Fact
from lmkb.core.wording import counted
from lmkb.formats.exporting import in_memory
from lmkb.formats.open import run_file
from lmkb.jobs.keywords import FactsKeywords, FilterKeywords
from lmkb.jobs.show import Profile, show
from lmkb.store.files import read_run
from lmkb.store.listing import Listing
from lmkb.store.run import Run
from lmkb.store.scores import warn_if_stale

if TYPE_CHECKING:
    import networkx
    import pandas

_READ_AHEAD = 10_000


def open(run: PathLike) -> "KnowledgeBase":
    """Open a run file, or any file or folder that `import_run` takes, for reading."""
    return KnowledgeBase(run)


class KnowledgeBase:
    """A run that is open for reading. It can stand in for its path in any function of lmkb.

    Between calls it holds no lock, so the run can be resumed, scored or corrected meanwhile.
    Each call sees the run as it is then.
    """

    def __init__(self, run: PathLike) -> None:
        self._path = Path(run).expanduser().absolute()
        conversion = ExitStack()
        self._file = conversion.enter_context(run_file(self._path))
        self._close = weakref.finalize(self, conversion.close)
        with self._read():  # A damaged or newer file is refused now, and not at its first use.
            pass

    @property
    def path(self) -> Path:
        """The file that was opened."""
        return self._path

    def facts(self, **filters: Unpack[FactsKeywords]) -> Iterator[Fact]:
        """The facts that pass the filters of `lmkb facts`, best first where there are scores."""
        with ExitStack() as reading:
            _, listing = reading.enter_context(self._list(FactQuery.of(filters)))
            rest = iter(listing)
            # A reader keeps writers out, so the file is let go at once unless the list is long.
            first = list(islice(rest, _READ_AHEAD))
            return (
                iter(first)
                if len(first) < _READ_AHEAD
                else _streamed(first, rest, reading.pop_all())
            )

    def entity(self, name: str, *, limit: int = 50, **filters: Unpack[FilterKeywords]) -> Profile:
        """All that the run knows about a name or alias, as `lmkb show` gives it."""
        with self._read():
            return show(self._file, name, limit=limit, **filters)

    def to_pandas(self, **filters: Unpack[FactsKeywords]) -> "pandas.DataFrame":
        """A table with a row for each fact that passes the filters."""
        with self._list(FactQuery.of(filters)) as (_, listing):
            return in_memory.data_frame(listing)

    def to_networkx(self, **filters: Unpack[FactsKeywords]) -> "networkx.MultiDiGraph":
        """A graph with an edge for each fact that passes the filters, keyed by its predicate."""
        with self._list(FactQuery.of(filters)) as (run, listing):
            return in_memory.multigraph(listing, run)

    def close(self) -> None:
        """Delete the temporary run that a file of another format was converted to."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __fspath__(self) -> str:
        return str(self._path)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        """A copy, as for another process, opens the file anew."""
        return type(self), (self._path,)

    def __repr__(self) -> str:
        if not self._close.alive:
            return f"<KnowledgeBase {self._path.name!r}, closed>"
        with self._read() as run:
            facts, entities = run.count("triples"), run.count("entities")
        size = f"{counted(facts, 'fact')}, {counted(entities, 'entity', 'entities')}"
        return f"<KnowledgeBase {self._path.name!r}: {size}>"

    def _repr_html_(self) -> str | None:
        from lmkb.web.notebook import overview

        if not self._close.alive:
            return None
        with self._read() as run:
            return overview(run)

    @contextmanager
    def _read(self) -> Iterator[Run]:
        if not self._close.alive:
            raise InputError(f"{self._path} is closed: call lmkb.open on it again.")
        with read_run(self._file) as run, run.snapshot():
            run.path = self._path
            yield run

    @contextmanager
    def _list(self, query: FactQuery) -> Iterator[tuple[Run, Listing]]:
        with self._read() as run:
            warn_if_stale(run)
            yield run, Listing(run, query)


def _streamed(
    first: list[Fact], rest: Iterator[Fact], reading: AbstractContextManager[object]
) -> Iterator[Fact]:
    with reading:
        yield from first
        yield from rest
