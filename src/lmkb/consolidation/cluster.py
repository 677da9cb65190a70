"""The names of one thing as a cluster, and the facts between clusters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lmkb.consolidation.language import MIXED, Language, Words
from lmkb.consolidation.wording import gist, in_singular, without_articles, words
from lmkb.core.records import NameKind
from lmkb.store.edges import EdgeTable, Numbers
from lmkb.text import predicate_words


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

    @property
    def numbers(self) -> Numbers:
        """As the table of edges has it."""
        return self.subject.number, self.predicate.number, self.object.number


class Join(NamedTuple):
    """Two names that were merged directly, and why."""

    first: str
    second: str
    reason: str


class Edges:
    """All the facts of a graph. They lie on disk, and only the clusters are in memory."""

    def __init__(self) -> None:
        self.table = EdgeTable()
        self.clusters: list[Cluster] = []
        """By number, also those that were merged away."""

    def find(
        self,
        subject: "Cluster | None" = None,
        predicate: "Cluster | None" = None,
        object: "Cluster | None" = None,
    ) -> Iterator[Edge]:
        """Those that have the given parts."""
        parts = (each.number if each else None for each in (subject, predicate, object))
        return self.read(self.table.find(*parts))

    def read(self, rows: Iterator[Numbers]) -> Iterator[Edge]:
        """Rows of the table as edges."""
        clusters = self.clusters
        return (Edge(clusters[s], clusters[p], clusters[o]) for s, p, o in rows)

    def __contains__(self, edge: Edge) -> bool:
        return any(self.table.find(*edge.numbers))


@dataclass(eq=False, slots=True)
class Cluster:
    """The names of one thing, or of one predicate. There may be millions, so each is kept small."""

    name: str
    """The canonical one."""
    language: Language
    is_predicate: bool
    number: int
    all_edges: Edges = field(repr=False)
    size: int = 0
    """The number of its edges."""
    first_uses: int = 0
    """In how many facts the inputs use the name that it began with."""
    merged_uses: dict[str, int] | None = None
    """The same for each of its names, once it has several."""
    is_entity: bool = False
    is_class: bool = False
    item: str | None = None
    """Its Wikidata item."""
    joins: tuple[Join, ...] = ()
    keys: bytes = b""
    """Hashes of its keys under the spelling rules, kept until it changes."""

    @property
    def uses(self) -> Mapping[str, int]:
        """Each of its names, and in how many facts the inputs use it."""
        return self.merged_uses or {self.name: self.first_uses}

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

    def edges(self) -> Iterator[Edge]:
        """The facts in which it has any part."""
        if self.is_predicate:
            yield from self.all_edges.find(predicate=self)
        else:
            yield from self.facts()
            yield from self.mentions()

    def facts(self) -> Iterator[Edge]:
        """Those of which it is the subject."""
        return self.all_edges.find(subject=self)

    def mentions(self) -> Iterator[Edge]:
        """Those of which it is the object."""
        return self.all_edges.find(object=self)


@lru_cache(50_000)
def _spoken(predicate: str) -> str:
    # A prefix counts here: dc:title is not foaf:title.
    return predicate_words(predicate.replace(":", " : "))


def common_language(first: Cluster, second: Cluster) -> Language:
    """The language of both, or `MIXED`."""
    return first.language if first.language is second.language else MIXED


def smaller_first(first: Cluster, second: Cluster) -> tuple[Cluster, Cluster]:
    """Work on a pair starts from the smaller, since a hub may be in very many pairs."""
    return (second, first) if second.size < first.size else (first, second)


def shared_edges(first: Cluster, second: Cluster) -> list[Edge]:
    """The edges of one that the other has too, in its place."""
    few, many = smaller_first(first, second)
    edges, places = few.all_edges, ["predicate"] if few.is_predicate else ["subject", "object"]
    rows = (row for place in places for row in edges.table.shared(few.number, many.number, place))
    return list(edges.read(rows))


def are_listed_together(first: Cluster, second: Cluster) -> bool:
    """Whether one reply gave both, as objects of a predicate or as predicates of its subject."""
    few, many = smaller_first(first, second)
    return few.all_edges.table.share_a_list(few.number, many.number)
