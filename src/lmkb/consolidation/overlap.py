"""What two things have in common in the graph."""

from functools import cached_property

from lmkb.consolidation.graph import Cluster, Edge, Graph, shared_edges
from lmkb.consolidation.vetoes import states_alias

_MOST_RIVALS = 4


def is_telling(graph: Graph, edge: Edge, thing: Cluster) -> bool:
    """Whether few other things could stand in this one's place: a birthday tells, a class not."""
    return graph.rivals(edge, as_subject=edge.subject is thing) <= _MOST_RIVALS


class Overlap:
    def __init__(self, graph: Graph, first: Cluster, second: Cluster) -> None:
        self.graph = graph
        self.first = first
        self.second = second

    @cached_property
    def shared(self) -> list[Edge]:
        return shared_edges(self.first, self.second)

    @cached_property
    def telling(self) -> int:
        """The number of shared facts that few other things share."""
        return sum(
            is_telling(self.graph, edge, self.first if self.first in edge else self.second)
            for edge in self.shared
        )

    @cached_property
    def share(self) -> float:
        """Of the facts about the lesser known, the share that the other has too."""
        fewer = min(sum(1 for _ in each.facts()) for each in (self.first, self.second))
        shared = sum(edge.subject in (self.first, self.second) for edge in self.shared)
        return shared / fewer if fewer else 0

    @property
    def used_alike(self) -> bool:
        """Whether they share a fact, or are objects of the same predicate."""
        if self.shared:
            return True
        ours = {edge.predicate for edge in self.first.mentions()}
        return any(edge.predicate in ours for edge in self.second.mentions())

    @property
    def same_class(self) -> bool:
        return not self.graph.classes_of(self.first).isdisjoint(self.graph.classes_of(self.second))

    @cached_property
    def stated_aliases(self) -> int:
        """How many of the two give the other as another name of theirs."""
        pairs = (self.first, self.second), (self.second, self.first)
        return sum(self._calls_itself(thing, other) for thing, other in pairs)

    def _calls_itself(self, thing: Cluster, other: Cluster) -> bool:
        recorded = self.graph.aliases
        return any(
            edge.object is other and states_alias(edge.predicate) for edge in thing.facts()
        ) or any((name, alias) in recorded for name in thing.uses for alias in other.uses)
