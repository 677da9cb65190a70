"""Where two things, or two predicates, give different values for the same question."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from lmkb.consolidation.graph import Cluster, Graph
from lmkb.text import read_dates

_LONGEST_VALUE = 4


class ValueComparison(NamedTuple):
    """On how many questions two clusters agree, and on how many they do not."""

    agreeing: int
    disputed: int
    dates_differ: bool

    @property
    def conflict(self) -> bool:
        """One model gives one thing different values too, so a lone dispute is outvoted."""
        return self.dates_differ or self.disputed >= max(self.agreeing, 1)


def compare_values(graph: Graph, first: Cluster, second: Cluster) -> ValueComparison:
    """Compare the values that two clusters give for the same questions."""
    ours, theirs = _answers(graph, first), _answers(graph, second)
    both = [(ours[question], theirs[question]) for question in ours.keys() & theirs.keys()]
    differing = [(our, their) for our, their in both if our.isdisjoint(their)]
    return ValueComparison(
        len(both) - len(differing),
        sum(_are_disputed(*pair) for pair in differing),
        not first.is_predicate and any(_dates_differ(*pair) for pair in differing),
    )


def _answers(graph: Graph, cluster: Cluster) -> dict[Cluster, set[Cluster]]:
    """A predicate's objects by subject, or a thing's by predicate. Classes vary too freely."""
    found = defaultdict(set)
    for edge in cluster.edges if cluster.is_predicate else cluster.facts():
        if not graph.gives_class(edge):
            found[edge.subject if cluster.is_predicate else edge.predicate].add(edge.object)
    return found


def _are_disputed(ours: set[Cluster], theirs: set[Cluster]) -> bool:
    """Free text is no evidence either way, since it is rarely worded alike twice."""
    if all(any(each.is_entity for each in side) for side in (ours, theirs)):
        return True
    if len(ours) > 1 or len(theirs) > 1:
        return False
    our, their = (set(next(iter(side)).name.lower().split()) for side in (ours, theirs))
    return max(len(our), len(their)) <= _LONGEST_VALUE and not (our <= their or their <= our)


def _dates_differ(ours: set[Cluster], theirs: set[Cluster]) -> bool:
    dates = ([date for each in side for date in read_dates(each.name)] for side in (ours, theirs))
    return {our.against(their) for our, their in product(*dates)} == {"different"}
