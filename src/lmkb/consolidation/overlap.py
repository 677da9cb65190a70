"""What two things have in common in the graph."""

from functools import cached_property
from itertools import islice

from lmkb.consolidation.cluster import Cluster, Edge, shared_edges, smaller_first
from lmkb.consolidation.disputes import compare_values
from lmkb.consolidation.graph import Graph

_MOST_RIVALS = 4


def with_likely_duplicates(graph: Graph) -> set[Cluster]:
    """The things that share at least two telling facts with one other."""
    classifiers = [each.number for each in graph.classifiers()]
    numbers = graph.edges.table.with_twins(_MOST_RIVALS, classifiers)
    return {graph.edges.clusters[number] for number in numbers}


def _tells(graph: Graph, edge: Edge, *, as_subject: bool) -> bool:
    """A shared birthday tells, and a shared country or class does not."""
    if as_subject and graph.gives_class(edge):
        return False
    subject, predicate, value = edge.numbers
    pattern = (None, predicate, value) if as_subject else (subject, predicate, None)
    return 1 < len(list(islice(graph.edges.table.find(*pattern), _MOST_RIVALS + 1))) <= _MOST_RIVALS


class Overlap:
    """The facts that two clusters have in common."""

    def __init__(self, graph: Graph, first: Cluster, second: Cluster) -> None:
        self.graph = graph
        self.first = first
        self.second = second

    @cached_property
    def shared(self) -> list[Edge]:
        """The facts that both have."""
        return shared_edges(self.first, self.second)

    @cached_property
    def telling(self) -> int:
        """The number of shared facts that few other things share."""
        ends = self.first, self.second
        return sum(_tells(self.graph, x, as_subject=x.subject in ends) for x in self.shared)

    @property
    def both_described(self) -> bool:
        """Whether each has facts of its own."""
        return any(self.first.facts()) and any(self.second.facts())

    @property
    def described_apart(self) -> bool:
        """Whether their facts show two things, as those of Apple and apple do."""
        if not self.both_described or self.same_class:
            return False
        return not self.share or compare_values(self.graph, self.first, self.second).conflict

    @property
    def undisputed(self) -> bool:
        """Whether no predicate has different values for the two."""
        return not compare_values(self.graph, self.first, self.second).disputed

    @cached_property
    def share(self) -> float:
        """Of the facts about the lesser known, the share that the other has too."""
        fewer = sum(1 for _ in zip(self.first.facts(), self.second.facts(), strict=False))
        shared = sum(edge.subject in (self.first, self.second) for edge in self.shared)
        return shared / fewer if fewer else 0

    @property
    def used_alike(self) -> bool:
        """Whether they share a fact, or are objects of the same predicate."""
        if self.shared:
            return True
        few, many = smaller_first(self.first, self.second)
        ours = {edge.predicate for edge in few.mentions()}
        return any(any(self.graph.edges.find(None, predicate, many)) for predicate in ours)

    @property
    def same_class(self) -> bool:
        """Whether they have a class in common."""
        return not self.graph.classes_of(self.first).isdisjoint(self.graph.classes_of(self.second))
