"""Reading several runs side by side in sorted order, so that memory stays flat.

SQLite orders text by its UTF-8 bytes and Python by code points, which is the same order.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any, Literal

from lmkb.core.progress import Advance
from lmkb.store.run import Category, Run

Holders = Counter[tuple[int, ...]]
"""For each group of runs, by their positions, how many items just those runs hold."""

_REPORT_EVERY = 10_000
# The index of names gives the order of subjects, so only one subject's facts are ever sorted.
_TRIPLES = """
    SELECT s.text, p.text, o.text, ?
    FROM name s CROSS JOIN fact f ON f.subject = s.id
    CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
    ORDER BY s.text, p.text, o.text
"""


def holders(
    runs: Sequence[Run], category: Category | Literal["triples"], advance: Advance
) -> Holders:
    """Count the items of a category by the runs that hold them."""
    streams: list[Iterator[Any]]
    if category == "triples":
        streams = [run.db.execute(_TRIPLES, (at,)) for at, run in enumerate(runs)]
    else:
        streams = [zip(run.names(category), repeat(at)) for at, run in enumerate(runs)]
    counts: Holders = Counter()
    unreported = 0
    for _, rows in groupby(heapq.merge(*streams), itemgetter(slice(-1))):
        counts[positions := tuple(map(itemgetter(-1), rows))] += 1
        if (unreported := unreported + len(positions)) >= _REPORT_EVERY:
            advance(unreported)
            unreported = 0
    advance(unreported)
    return counts


def label_of(run: Run, name: str) -> bool | None:
    """Whether a run takes a name for an entity or a literal; None if for neither."""
    row = run.db.execute("SELECT is_entity FROM name WHERE text = ?", (name,)).fetchone()
    return None if not row or row[0] is None else bool(row[0])


def mentions(run: Run, name: str) -> bool:
    """Whether a run has this name, in any part."""
    return bool(run.db.execute("SELECT 1 FROM name WHERE text = ?", (name,)).fetchone())
