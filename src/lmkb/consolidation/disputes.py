"""Where two things, or two predicates, give different values for the same question."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from lmkb.consolidation.cluster import Cluster, Edge, smaller_first
from lmkb.consolidation.graph import Graph
from lmkb.text import read_dates
from lmkb.text.ranges import Ranges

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
    few, many = smaller_first(first, second)
    agreeing = disputed = 0
    dates_differ = False
    for question, ours in _answers(graph, few).items():
        subject, predicate = (question, many) if many.is_predicate else (many, question)
        theirs = partial(_objects, graph, subject, predicate)
        if predicate in graph.classifiers() or not any(theirs()):
            continue
        if any(Edge(subject, predicate, each) in graph.edges for each in ours):
            agreeing += 1
        else:
            disputed += _are_disputed(ours, theirs)
            dates_differ |= not many.is_predicate and _dates_differ(ours, theirs())
    return ValueComparison(agreeing, disputed, dates_differ)


def _answers(graph: Graph, cluster: Cluster) -> dict[Cluster, list[Cluster]]:
    """A predicate's objects by subject, or a thing's by predicate. Classes vary too freely."""
    found = defaultdict(list)
    for edge in cluster.edges() if cluster.is_predicate else cluster.facts():
        if not graph.gives_class(edge):
            found[edge.subject if cluster.is_predicate else edge.predicate].append(edge.object)
    return found


def _objects(graph: Graph, subject: Cluster, predicate: Cluster) -> Iterator[Cluster]:
    return (edge.object for edge in graph.edges.find(subject, predicate))


def _are_disputed(ours: list[Cluster], theirs: Callable[[], Iterator[Cluster]]) -> bool:
    """Free text is no evidence either way, since it is rarely worded alike twice."""
    if all(any(each.is_entity for each in side) for side in (ours, theirs())):
        return True
    if len(values := [*ours, *islice(theirs(), 2)]) > 2:
        return False
    our, their = (set(each.name.lower().split()) for each in values)
    return max(len(our), len(their)) <= _LONGEST_VALUE and not (our <= their or their <= our)


def _dates_differ(ours: Iterable[Cluster], theirs: Iterable[Cluster]) -> bool:
    """Whether both give dates, and none of one could be meant by any of the other."""
    if not (our_dates := [date for each in ours for date in read_dates(each.name)]):
        return False
    by_days = Ranges((*date.reach, date) for date in our_dates)
    their_dates = [date for each in theirs for date in read_dates(each.name)]
    return bool(their_dates) and all(
        our.against(their) == "different"
        for their in their_dates
        for our in by_days.overlapping(*their.reach)
    )
