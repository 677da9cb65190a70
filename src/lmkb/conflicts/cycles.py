"""Facts that lead in a circle, in time that grows with the number of facts."""

from array import array
from collections.abc import Iterable, Iterator

from lmkb.conflicts.conflict import CitedFact, Conflict
from lmkb.conflicts.orders import Edge, Graph
from lmkb.conflicts.vocabulary import RECURRING
from lmkb.core.wording import listed
from lmkb.store import browse, checking
from lmkb.text import same_predicate

_NONE = -1


def cycles(graph: Graph) -> Iterator[Conflict]:
    """Loops, pairs that stand above each other, and longer circles. No fact is in two of them."""
    if not graph.wordings:
        return
    one_way = _EdgeLists(browse.last_name(graph.run.run) + 1)
    for edges in graph.pairs():
        first = edges[0]
        if first.lower == first.upper:
            # A town may bear the name of the land in which it lies.
            looping = [edge for edge in edges if not same_predicate(edge.wording, "located in")]
            yield from _conflict(graph, [edge.fact for edge in looping])
        elif any(edge.lower != first.lower for edge in edges):
            yield from _conflict(graph, [edge.fact for edge in edges])
        else:
            one_way.add(first)
    for facts in one_way.circles():
        yield from _conflict(graph, facts)


def _conflict(graph: Graph, numbers: Iterable[int]) -> Iterator[Conflict]:
    facts = [graph.run.cite(checking.numbered(graph.run.run, number)) for number in numbers]
    names = list(dict.fromkeys(name for fact in facts for name in (fact.subject, fact.object)))
    if not facts or (graph.order.name == "succession" and _may_recur(graph, names)):
        return
    yield Conflict("cycle", f"{_circle(names, facts)}, but {graph.order.rule}.", facts)


def _circle(names: list[str], facts: list[CitedFact]) -> str:
    wordings = listed(list(dict.fromkeys(fact.predicate for fact in facts)))
    if len(names) == 1:
        return f"{names[0]} leads to itself (by {wordings})"
    if len(names) == 2:
        return f"{names[0]} leads to {names[1]} and back (by {wordings})"
    return f"{listed(names)} lead to each other in a circle (by {wordings})"


def _may_recur(graph: Graph, names: list[str]) -> bool:
    """Months follow each other in a circle, and someone may return to an office."""
    if len(names) > 1 and all(graph.run.described_as(name, RECURRING) for name in names):
        return True
    return len(names) == 2 and (_returned(graph, *names) or _returned(graph, *names[::-1]))


def _returned(graph: Graph, name: str, between: str) -> bool:
    """Whether the first has two terms, and the other has just the one between them."""
    sides = (graph.upward, graph.wordings - graph.upward)
    return all(
        graph.run.objects(name, side) > {between} and graph.run.objects(between, side) <= {name}
        for side in sides
    )


class _EdgeLists:
    """Each name's edges as a linked list in flat arrays, which hold a million in 40 MB."""

    def __init__(self, names: int) -> None:
        self._first = array("q", [_NONE]) * names
        self._next, self._upper, self._fact = array("q"), array("q"), array("q")

    def add(self, edge: Edge) -> None:
        """Put an edge at the head of its lower end's list."""
        self._next.append(self._first[edge.lower])
        self._first[edge.lower] = len(self._fact)
        self._upper.append(edge.upper)
        self._fact.append(edge.fact)

    def circles(self) -> Iterator[Iterable[int]]:
        """The facts of circles that share no edge, and without which there would be no circle.

        A walk uses up each edge that it takes. Where it meets itself, it drops the circle and goes
        on from there, and at a dead end it steps back.
        """
        place_on_path = array("q", [_NONE]) * len(self._first)
        for start in range(len(self._first)):
            if self._first[start] == _NONE:
                continue
            path, facts = array("q", [start]), array("q")
            place_on_path[start] = 0
            while path:
                edge = self._first[path[-1]]
                if edge == _NONE:
                    keep = len(path) - 1
                else:
                    self._first[path[-1]] = self._next[edge]
                    facts.append(self._fact[edge])
                    upper = self._upper[edge]
                    if place_on_path[upper] == _NONE:
                        place_on_path[upper] = len(path)
                        path.append(upper)
                        continue
                    yield facts[place_on_path[upper] :]
                    keep = place_on_path[upper] + 1
                while len(path) > keep:
                    place_on_path[path.pop()] = _NONE
                del facts[max(keep - 1, 0) :]
