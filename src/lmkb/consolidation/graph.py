"""The facts of all inputs as one graph, whose names can be merged in place."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lmkb.consolidation.language import MIXED, Language, Words
from lmkb.consolidation.wording import gist, in_singular, without_articles, words
from lmkb.core.names import canonical
from lmkb.core.records import NameKind
from lmkb.store.merges import Merge
from lmkb.text import predicate_words


class Rank(IntEnum):
    """Why a name must stay canonical. The higher prevails."""

    EARLIER = 1
    CLASS_PREDICATE = 2
    USER = 3


class Edge(NamedTuple):
    """A fact between clusters."""

    subject: "Cluster"
    predicate: "Cluster"
    object: "Cluster"

    def replacing(self, old: "Cluster", new: "Cluster") -> "Edge":
        """The same fact, with one cluster in the place of another."""
        subject, predicate, value = self
        return Edge(
            new if subject is old else subject,
            new if predicate is old else predicate,
            new if value is old else value,
        )


class Join(NamedTuple):
    """Two names that were merged directly, and why."""

    first: str
    second: str
    reason: str


@dataclass(eq=False, slots=True)
class Cluster:
    """The names of one thing, or of one predicate."""

    name: str
    """The canonical one."""
    language: Language
    is_predicate: bool
    uses: dict[str, int]
    """Each of its names, and in how many facts the inputs use it."""
    is_entity: bool = False
    is_class: bool = False
    item: str | None = None
    """Its Wikidata item."""
    edges: set[Edge] = field(default_factory=set, repr=False)  # It would print the whole graph.
    lists: set[int] = field(default_factory=set)
    """Where one reply gave it among others: objects of a predicate, or a subject's predicates."""
    joins: tuple[Join, ...] = ()
    keys: tuple[int | None, ...] = ()
    """Hashes of its keys under the spelling rules, kept until it changes."""

    @property
    def kind(self) -> NameKind:
        """What its names are in a run."""
        if self.is_predicate:
            return "predicate"
        return "entity" if self.is_entity else "class" if self.is_class else "literal"

    def words(self, name: str | None = None, language: Language | None = None) -> Words:
        """Those of its canonical name, or of another."""
        name = self.name if name is None else name
        if self.is_predicate:
            name = _spoken(name)
        return words(name, language or self.language)

    def gist(self) -> Words:
        """A predicate's words without helpers or plurals."""
        return gist(self.words(), self.language)

    def without_articles(self) -> Words:
        """Its words without articles."""
        return without_articles(self.words(), self.language)

    def in_singular(self, name: str | None = None) -> Words:
        """Its words, with the noun in the singular."""
        return in_singular(self.words(name), self.language)

    def facts(self) -> Iterator[Edge]:
        """Those of which it is the subject."""
        return (edge for edge in self.edges if edge.subject is self)

    def mentions(self) -> Iterator[Edge]:
        """Those of which it is the object."""
        return (edge for edge in self.edges if edge.object is self)


@lru_cache(50_000)
def _spoken(predicate: str) -> str:
    # A prefix counts here: dc:title is not foaf:title.
    return predicate_words(predicate.replace(":", " : "))


def common_language(first: Cluster, second: Cluster) -> Language:
    """The language of both, or `MIXED`."""
    return first.language if first.language is second.language else MIXED


def shared_edges(first: Cluster, second: Cluster) -> list[Edge]:
    """The edges of one that the other has too, in its place."""
    few, many = sorted((first, second), key=lambda cluster: len(cluster.edges))
    return [edge for edge in few.edges if edge.replacing(few, many) in many.edges]


class Space:
    """Names that may merge with each other. Predicates have one space, and all else another."""

    def __init__(self, *, of_predicates: bool) -> None:
        self.of_predicates = of_predicates
        self.cluster_of: dict[str, Cluster] = {}
        self.preferred: dict[str, Rank] = {}
        self.apart: dict[str, set[str]] = {}
        """For a name, those that it must never merge with."""
        self.earlier: dict[str, Merge] = {}
        """The names that an earlier consolidation of an input merged away."""

    def add(self, name: str, language: Language) -> Cluster:
        """The cluster of a name, made if the name is new."""
        if not (cluster := self.cluster_of.get(name)):
            cluster = self.cluster_of[name] = Cluster(name, language, self.of_predicates, {name: 0})
        elif cluster.language is not language:
            cluster.language = MIXED
        return cluster

    def clusters(self) -> list[Cluster]:
        """The best known first, in an order that owes nothing to that of the inputs."""
        found = (each for name, each in self.cluster_of.items() if name == each.name)
        return sorted(found, key=lambda cluster: (-len(cluster.edges), cluster.name))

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
        return any(name in second.uses for own in first.uses for name in self.apart.get(own, ()))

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
        cluster.name, cluster.keys = best, ()


class Graph:
    """Things and predicates as clusters of names, and the facts between them."""

    def __init__(self) -> None:
        self.things = Space(of_predicates=False)
        self.predicates = Space(of_predicates=True)
        self.class_predicates: set[str] = set()
        self.aliases: set[tuple[str, str]] = set()
        """Names and other names for them, as a method recorded them."""
        self._subjects: Counter[tuple[Cluster, Cluster]] = Counter()
        self._objects: Counter[tuple[Cluster, Cluster]] = Counter()

    @property
    def spaces(self) -> tuple[Space, Space]:
        """Both spaces of names."""
        return self.predicates, self.things

    def space(self, *, of_predicates: bool) -> Space:
        """One of the two spaces of names."""
        return self.predicates if of_predicates else self.things

    def add(self, edge: Edge) -> None:
        """A loop says nothing about which names belong together, and is left out."""
        if edge.subject is not edge.object and edge not in edge.subject.edges:
            for part in edge:
                part.edges.add(edge)
            self._count(edge, 1)

    def _count(self, edge: Edge, change: int) -> None:
        self._subjects[edge.predicate, edge.object] += change
        self._objects[edge.subject, edge.predicate] += change

    def rivals(self, edge: Edge, *, as_subject: bool) -> int:
        """How many things stand in this place of the fact. The fewer, the more it tells."""
        if as_subject:
            return self._subjects[edge.predicate, edge.object]
        return self._objects[edge.subject, edge.predicate]

    def gives_class(self, edge: Edge) -> bool:
        """Whether the fact states its subject's class."""
        return not self.class_predicates.isdisjoint(edge.predicate.uses)

    def classes_of(self, thing: Cluster) -> set[Cluster]:
        """The classes that its facts state."""
        return {edge.object for edge in thing.facts() if self.gives_class(edge)}

    def merge(self, first: Cluster, second: Cluster, reason: str) -> None:
        """Make two clusters one."""
        space = self.space(of_predicates=first.is_predicate)
        join = Join(first.name, second.name, reason)
        gone, kept = sorted((first, second), key=lambda cluster: len(cluster.edges))
        for edge in list(gone.edges):
            for part in edge:
                part.edges.discard(edge)
            self._count(edge, -1)
            self.add(edge.replacing(gone, kept))
        space.cluster_of.update(dict.fromkeys(gone.uses, kept))
        kept.uses.update(gone.uses)
        kept.lists |= gone.lists
        kept.joins += (*gone.joins, join)
        kept.language = common_language(kept, gone)
        kept.is_entity |= gone.is_entity
        kept.is_class |= gone.is_class
        kept.item = min(filter(None, (kept.item, gone.item)), default=None)
        space.rename(kept)
        if kept.is_predicate:
            self.mark_classes(kept)

    def mark_classes(self, predicate: Cluster) -> None:
        """Mark its objects as classes, if it is a class predicate."""
        if not self.class_predicates.isdisjoint(predicate.uses):
            for edge in predicate.edges:
                edge.object.is_class, edge.object.keys = True, ()
