"""The merges of a graph, each with its reason."""

from collections import defaultdict
from collections.abc import Iterator

from lmkb.consolidation.cluster import Cluster
from lmkb.consolidation.graph import Graph, Space
from lmkb.store.merges import Apart, Merge


def merges_into(space: Space, cluster: Cluster) -> list[Merge]:
    """A name that did not meet the canonical one itself names the one that it met."""
    met = defaultdict(list)
    for join in cluster.joins:
        met[join.first].append((join.second, join.reason))
        met[join.second].append((join.first, join.reason))
    reasons, reached = {}, [cluster.name]
    for known in reached:
        for name, reason in met[known]:
            if name != cluster.name and name not in reasons:
                reasons[name] = reason if known == cluster.name else f"{reason}, by way of {known}"
                reached.append(name)
    for name in reasons:
        if (earlier := space.earlier.get(name)) and earlier.canonical == cluster.name:
            reasons[name] = earlier.reason
    return [Merge(cluster.kind, name, cluster.name, reasons[name]) for name in sorted(reasons)]


def new_merges(graph: Graph) -> list[Merge]:
    """All but those that every input with the name had made already."""
    return sorted(
        (
            merge
            for space in graph.spaces
            for cluster in space.clusters()
            for merge in merges_into(space, cluster)
            if cluster.uses[merge.name] or merge.name not in space.earlier
        ),
        key=lambda merge: (merge.kind, merge.canonical, merge.name),
    )


def kept_apart(graph: Graph) -> Iterator[Apart]:
    """Each pair of names that must not merge, once."""
    for space in graph.spaces:
        for first, others in sorted(space.apart.items()):
            for second in sorted(others):
                if first < second:
                    yield Apart(space.of_predicates, first, second)
