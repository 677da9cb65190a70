"""Reading several runs side by side in sorted order, so that memory stays flat.

SQLite orders text by its UTF-8 bytes and Python by code points, which is the same order.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from lmkb.core.progress import Advance
from lmkb.core.records import State, Triple
from lmkb.store.run import Category, Run

Holders = Counter[tuple[int, ...]]
"""For each group of runs, by their positions, how many items just those runs hold."""

_REPORT_EVERY = 10_000
# The index of names gives the order of subjects, so only one subject's facts are ever sorted.
_TRIPLES = """
    SELECT s.text, p.text, o.text, ? {more}
    FROM name s CROSS JOIN fact f ON f.subject = s.id
    CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
    ORDER BY s.text, p.text, o.text
"""
_VOTE = """, f.id, f.reply, f.confidence, (SELECT text FROM name WHERE id = f.asked),
           (SELECT text FROM name WHERE id = f.stated)"""
_LABELS = """SELECT text, ?, state, reason FROM name LEFT JOIN entity USING (id)
             WHERE is_entity IS NOT NULL ORDER BY text"""
_USES = """
    SELECT text, -1, EXISTS (SELECT 1 FROM fact WHERE subject = n.id),
           EXISTS (SELECT 1 FROM fact WHERE object = n.id),
           (SELECT max(reply) FROM fact WHERE subject = n.id)
    FROM name n ORDER BY text
"""


class Vote(NamedTuple):
    """A triple as one run holds it."""

    source: int
    fact: int
    reply: int | None
    confidence: float | None
    asked: str | None
    stated: str | None


class Label(NamedTuple):
    """What one run takes a name for. A literal has no state."""

    state: State | None
    reason: str | None


class Use(NamedTuple):
    """How a run's facts use a name."""

    name: str
    as_subject: bool
    as_object: bool
    reply: int | None


def holders(
    runs: Sequence[Run], category: Category | Literal["triples"], advance: Advance
) -> Holders:
    if category == "triples":
        width, streams = 3, _each(runs, _TRIPLES.format(more=""))
    else:
        width, streams = (
            1,
            [zip(run.names(category), repeat(at)) for at, run in enumerate(runs)],
        )
    position = itemgetter(width)
    return Counter(tuple(map(position, rows)) for rows in _aligned(streams, width, advance))


def votes(runs: Sequence[Run], least: int, advance: Advance) -> Iterator[tuple[Triple, list[Vote]]]:
    """Each triple that at least so many runs hold."""
    for rows in _aligned(_each(runs, _TRIPLES.format(more=_VOTE)), 3, advance):
        if len(rows) >= least:
            yield Triple(*rows[0][:3]), [Vote(*row[3:]) for row in rows]


def labels(derived: Run, sources: Sequence[Run]) -> Iterator[tuple[Use, list[Label]]]:
    """Each name of a derived run, with the labels that its sources give it."""
    streams = [derived.db.execute(_USES), *_each(sources, _LABELS)]
    for (name, position, *use), *rows in _aligned(streams, 1, lambda count: None):
        if position < 0:
            yield Use(name, *use), [Label(*row[2:]) for row in rows]


def label_of(run: Run, name: str) -> bool | None:
    """Whether a run takes a name for an entity or a literal; None if for neither."""
    row = run.db.execute("SELECT is_entity FROM name WHERE text = ?", (name,)).fetchone()
    return None if not row or row[0] is None else bool(row[0])


def mentions(run: Run, name: str) -> bool:
    return bool(run.db.execute("SELECT 1 FROM name WHERE text = ?", (name,)).fetchone())


def _each(runs: Sequence[Run], query: str) -> list[Iterator[Any]]:
    return [run.db.execute(query, (position,)) for position, run in enumerate(runs)]


def _aligned(streams: Sequence[Iterator[Any]], width: int, advance: Advance) -> Iterator[list[Any]]:
    """Group the sorted streams' rows that agree in their first `width` columns."""
    unreported = 0
    for _, group in groupby(heapq.merge(*streams), itemgetter(*range(width))):
        yield (rows := list(group))
        if (unreported := unreported + len(rows)) >= _REPORT_EVERY:
            advance(unreported)
            unreported = 0
    advance(unreported)
