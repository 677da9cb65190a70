"""A run's facts as the edges of an order, such as descent, whichever way they are worded."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lmkb.conflicts.background import Background
from lmkb.conflicts.relations import among
from lmkb.conflicts.vocabulary import Order, is_placeholder
from lmkb.store import checking
from lmkb.text import predicate_words

_FEWEST_REVERSALS = 5


class Edge(NamedTuple):
    """A fact that puts one numbered name below another: a child below its parent."""

    lower: int
    upper: int
    wording: str
    fact: int


class Graph:
    """The wordings of one order that a run uses, and their facts."""

    def __init__(self, run: Background, order: Order, wordings: set[str] | None = None) -> None:
        self.run, self.order = run, order
        available = run.senses if wordings is None else wordings
        self.upward = among(available, order.up)
        self.wordings = self.upward | among(available, order.down)

    def pairs(self) -> Iterator[list[Edge]]:
        """All the edges between two names, for each two that have any."""
        links = checking.links(self.run.run, self.wordings)
        edges = (self._edge(link) for link in links if not is_placeholder(link.value))
        return (list(found) for _, found in groupby(edges, lambda edge: {edge.lower, edge.upper}))

    def reversed_wordings(self) -> set[str]:
        """Those that this run mostly means the other way round: "A father B" for "A father of B".

        It shows where two names are also joined by another wording.
        """
        agreeing, opposed = Counter[str](), Counter[str]()
        for edges in self.pairs() if len(self.wordings) > 1 else ():
            for edge in edges:
                others = {other.lower for other in edges if other.wording != edge.wording}
                if others:
                    (agreeing if edge.lower in others else opposed)[edge.wording] += 1
        return {
            wording
            for wording, count in opposed.items()
            if count >= _FEWEST_REVERSALS and count > agreeing[wording] and is_two_way(wording)
        }

    def _edge(self, link: checking.Link) -> Edge:
        if link.predicate in self.upward:
            return Edge(link.subject, link.object, link.predicate, link.fact)
        return Edge(link.object, link.subject, link.predicate, link.fact)


def is_two_way(wording: str) -> bool:
    """Whether a model may mean it either way, as "parent", but not "has parent" or "parent of"."""
    return " " not in predicate_words(wording)
