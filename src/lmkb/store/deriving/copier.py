"""What the rules for all tables share while one run is derived."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter
from typing import Any

from lmkb.store.deriving.derivation import Derivation, Renaming
from lmkb.store.overlap import mentions
from lmkb.store.run import Run
from lmkb.store.sql import connect
from lmkb.store.writer import Writer, insertion

SqlRow = tuple[Any, ...]


class Copier:
    """A derivation that is being written into its target."""

    def __init__(self, derivation: Derivation, target: Run) -> None:
        self.derivation, self.target = derivation, target
        self.sources = derivation.sources
        self.renaming = derivation.renaming or Renaming()
        self.writer = Writer(target)
        # Each run's replies get a range of numbers, so that no table of old and new is needed.
        query = "SELECT coalesce(max(id), 0) FROM reply"
        ends = accumulate(run.db.execute(query).fetchone()[0] for run in (target, *self.sources))
        self.reply_ranges = dict(zip(self.sources, pairwise(ends), strict=True))

    def reply(self, source: Run, number: int | None) -> int | None:
        """The number that a source's reply has in the target."""
        return None if number is None else self.reply_ranges[source][0] + number

    def keeps(self, name: str) -> bool:
        """Whether notes on a name belong in the target, once its facts are written."""
        return not self.derivation.is_selective or mentions(self.target, name)

    def by_name(
        self, rows_of: Callable[[Run], Iterable[SqlRow]]
    ) -> Iterator[tuple[str, dict[int, list[SqlRow]]]]:
        """Each name, with the rows that begin with it in each source, by the source's position.

        Rows come in order of their old names. If those have changed, they are sorted on disk.
        """

        def groups(source: int, run: Run) -> Iterator[tuple[str, int, list[SqlRow]]]:
            rows = _sorted_on_disk(rows_of(run)) if self.derivation.renaming else rows_of(run)
            return ((name, source, list(group)) for name, group in groupby(rows, itemgetter(0)))

        merged = heapq.merge(*(groups(source, run) for source, run in enumerate(self.sources)))
        for name, found in groupby(merged, itemgetter(0)):
            yield name, {source: rows for _, source, rows in found}


def _sorted_on_disk(rows: Iterable[SqlRow]) -> Iterator[SqlRow]:
    rest = iter(rows)
    if first := next(rest, None):
        columns = [f"c{number}" for number in range(len(first))]
        with closing(connect()) as db:
            db.execute(f"CREATE TABLE unsorted ({', '.join(columns)})")
            db.executemany(insertion("unsorted", *columns), chain([first], rest))
            yield from db.execute("SELECT * FROM unsorted ORDER BY c0, rowid")
