"""The facts of all inputs as one graph, whose names can be merged in place."""

from collections.abc import Iterator
from enum import IntEnum
from operator import attrgetter

from lmkb.consolidation.cluster import Cluster, Edge, Edges, Join, common_language, smaller_first
from lmkb.consolidation.language import MIXED, Language
from lmkb.core.names import bare_name, canonical
from lmkb.store.merges import Merge


class Rank(IntEnum):
    """Why a name must stay canonical. The higher prevails."""

    EARLIER = 1
    CLASS_PREDICATE = 2
    USER = 3


class Space:
    """Names that may merge with each other. Predicates have one space, and all else another."""

    def __init__(self, edges: Edges, *, of_predicates: bool) -> None:
        self._edges = edges
        self.of_predicates = of_predicates
        self.cluster_of: dict[str, Cluster] = {}
        self.preferred: dict[str, Rank] = {}
        self.apart: dict[str, set[str]] = {}
        """For a name, those that it must never merge with."""
        self.described: set[str] = set()
        """Two of these that have one bare name are namesakes, and never merge either."""
        self.earlier: dict[str, Merge] = {}
        """The names that an earlier consolidation of an input merged away."""

    def add(self, name: str, language: Language) -> Cluster:
        """The cluster of a name, made if the name is new."""
        if not (cluster := self.cluster_of.get(name)):
            numbered = self._edges.clusters
            cluster = Cluster(name, language, self.of_predicates, len(numbered), self._edges)
            numbered.append(cluster)
            self.cluster_of[name] = cluster
        elif cluster.language is not language:
            cluster.language = MIXED
        return cluster

    def clusters(self) -> list[Cluster]:
        """The best known first, in an order that owes nothing to that of the inputs."""
        found = [each for name, each in self.cluster_of.items() if name == each.name]
        found.sort(key=attrgetter("name"))
        found.sort(key=attrgetter("size"), reverse=True)
        return found

    def pair(self, first: str, second: str) -> Iterator[tuple[Cluster, Cluster]]:
        """The clusters that two names are in by now, unless that is the same one."""
        if (ours := self.cluster_of[first]) is not (theirs := self.cluster_of[second]):
            yield ours, theirs

    def canonical(self, name: str) -> str:
        """The name that stands for this one by now."""
        return cluster.name if (cluster := self.cluster_of.get(name)) else name

    def prefer(self, name: str, rank: Rank) -> None:
        """Give a name a reason to stay canonical."""
        self.preferred[name] = max(rank, self.preferred.get(name, rank))

    def keep_apart(self, first: str, second: str) -> None:
        """Forbid two names to merge."""
        self.apart.setdefault(first, set()).add(second)
        self.apart.setdefault(second, set()).add(first)

    def are_kept_apart(self, first: Cluster, second: Cluster) -> bool:
        """Whether a name of one must not merge with a name of the other."""
        if any(name in second.uses for own in first.uses for name in self.apart.get(own, ())):
            return True
        ours, theirs = (
            {bare_name(x) for x in each.uses if x in self.described} for each in (first, second)
        )
        return not ours.isdisjoint(theirs)

    def rename(self, cluster: Cluster) -> None:
        """Make the most used name canonical, unless another is the same with words left out.

        A fact stays true under the barer name, which need not hold the other way round.
        """
        longest = max(map(len, cluster.uses))
        ranked = sorted(
            cluster.uses,
            key=lambda name: (
                -self.preferred.get(name, 0),
                name != canonical(name),
                name.isupper() and len(name) * 2 < longest,  # initials
                cluster.is_class and cluster.in_singular(name) != cluster.words(name),
                -cluster.uses[name],
                name,
            ),
        )
        best = ranked[0]
        if best not in self.preferred:
            for name in ranked:
                if set(cluster.words(name)) < set(cluster.words(best)):
                    best = name
        cluster.name, cluster.keys = best, b""


class Graph:
    """Things and predicates as clusters of names, and the facts between them."""

    def __init__(self) -> None:
        self.edges = Edges()
        self.things = Space(self.edges, of_predicates=False)
        self.predicates = Space(self.edges, of_predicates=True)
        self.class_predicates: set[str] = set()
        self.aliases: set[tuple[str, str]] = set()
        """Names and other names for them, as a method recorded them."""

    @property
    def spaces(self) -> tuple[Space, Space]:
        """Both spaces of names."""
        return self.predicates, self.things

    def space(self, *, of_predicates: bool) -> Space:
        """One of the two spaces of names."""
        return self.predicates if of_predicates else self.things

    def index(self) -> None:
        """End the loading. A loop says nothing of which names belong together, and is left out."""
        self.edges.table.index()
        for number, count in self.edges.table.degrees():
            self.edges.clusters[number].size += count

    def classifiers(self) -> set[Cluster]:
        """The predicates that state a subject's class."""
        return set(filter(None, map(self.predicates.cluster_of.get, self.class_predicates)))

    def gives_class(self, edge: Edge) -> bool:
        """Whether the fact states its subject's class."""
        return edge.predicate in map(self.predicates.cluster_of.get, self.class_predicates)

    def classes_of(self, thing: Cluster) -> set[Cluster]:
        """The classes that its facts state."""
        return {edge.object for each in self.classifiers() for edge in self.edges.find(thing, each)}

    def merge(self, first: Cluster, second: Cluster, reason: str) -> None:
        """Make two clusters one."""
        space = self.space(of_predicates=first.is_predicate)
        join = Join(first.name, second.name, reason)
        gone, kept = smaller_first(first, second)
        self._move_edges(gone, kept)
        space.cluster_of.update(dict.fromkeys(gone.uses, kept))
        kept.merged_uses = {**kept.uses, **gone.uses}
        kept.joins += (*gone.joins, join)
        kept.language = common_language(kept, gone)
        kept.is_entity |= gone.is_entity
        kept.is_class |= gone.is_class
        kept.item = min(filter(None, (kept.item, gone.item)), default=None)
        space.rename(kept)
        if kept.is_predicate:
            self.mark_classes(kept)

    def _move_edges(self, gone: Cluster, kept: Cluster) -> None:
        table = self.edges.table
        table.hand_over_lists(gone.number, kept.number)
        for old in list(gone.edges()):
            table.remove(old.numbers)
            for part in old:
                part.size -= 1
            new = old.replacing(gone, kept)
            if new.subject is not new.object and table.add(new.numbers):
                for part in new:
                    part.size += 1

    def mark_classes(self, predicate: Cluster) -> None:
        """Mark its objects as classes, if it is a class predicate."""
        if predicate in self.classifiers():
            for edge in predicate.edges():
                edge.object.is_class, edge.object.keys = True, b""
