"""The shortest chain of facts between two names."""

from collections.abc import Callable, Iterator
from itertools import chain

from lmkb.core.errors import NotFound
from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.store.run import Run

MOST_FACTS_SEARCHED = 200_000

Follows = Callable[[Fact, bool], bool]
"""Whether a path may take this fact: forwards, from its subject to its object, or backwards."""


class _Side:
    """The search from one end of a path."""

    def __init__(self, name: str, *, is_start: bool) -> None:
        self.is_start = is_start
        self.layer = [name]
        self.reached_by: dict[str, Fact | None] = {name: None}

    def way_back(self, name: str) -> Iterator[Fact]:
        """The facts that lead from a name that was reached to this end."""
        while fact := self.reached_by[name]:
            yield fact
            name = fact.subject if fact.object == name else fact.object


def shortest_path(
    run: Run, start: str, end: str, follows: Follows, where: FactFilter | None = None
) -> list[Fact]:
    """The facts in order from `start`, or none if nothing joins the two through entities."""
    ahead, behind = _Side(start, is_start=True), _Side(end, is_start=False)
    searched = 0
    while ahead.layer and behind.layer and start != end:
        side, other = sorted((ahead, behind), key=lambda each: len(each.layer))
        layer, side.layer = side.layer, []
        for fact, name, is_outgoing in _steps(run, layer, where):
            if (searched := searched + 1) > MOST_FACTS_SEARCHED:
                raise NotFound(
                    f"No path was found among the {MOST_FACTS_SEARCHED:,} facts nearest to "
                    f"{start!r} and {end!r}: choose names that lie closer together."
                )
            is_literal = is_outgoing and not fact.is_entity and name not in (start, end)
            if is_literal or name in side.reached_by:
                continue
            if follows(fact, is_outgoing == side.is_start):
                side.reached_by[name] = fact
                side.layer.append(name)
                if name in other.reached_by:
                    return [*reversed(list(ahead.way_back(name))), *behind.way_back(name)]
    return []


def _steps(
    run: Run, names: list[str], where: FactFilter | None
) -> Iterator[tuple[Fact, str, bool]]:
    """Each fact of these names, with its other end, and whether that is its object."""
    for name in names:
        yield from chain(
            ((fact, fact.object, True) for fact in run.facts(where, subject=name)),
            ((fact, fact.subject, False) for fact in run.facts(where, object=name)),
        )
