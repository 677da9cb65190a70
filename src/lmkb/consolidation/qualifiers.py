"""Step 1, continued: a bare name, and the same with a legal form, title or qualifier."""

from collections import defaultdict
from collections.abc import Iterator

from lmkb.consolidation.cluster import Cluster, are_listed_together
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.overlap import Overlap
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.vetoes import gives_label
from lmkb.consolidation.wording import head_of, in_singular, words
from lmkb.text.additions import Addition, AdditionKind, addition_in

_LEAST_PLACES = 3
_ALSO_OF_PRODUCTS = ("SE", "SL", "SA", "SAS", "AB", "Limited")


def by_additions(graph: Graph) -> Iterator[Proposal]:
    """Propose to merge each name with the bare name in it."""
    return _Additions(graph).proposals()


class _Additions:
    """The names that add something to another name of the graph."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.cluster_of = graph.things.cluster_of
        self.longer = defaultdict[tuple[str, AdditionKind], list[tuple[str, Addition]]](list)
        """For a canonical name, the names that add to one of its own."""
        self.places_in: defaultdict[str, set[str]] = defaultdict(set)
        for name, thing in self.cluster_of.items():
            if addition := addition_in(name, thing.language.code):
                bare = graph.things.canonical(addition.bare)
                if addition.kind == "place qualifier":
                    self.places_in[addition.added].add(bare)
                if bare in self.cluster_of:
                    self.longer[bare, addition.kind].append((name, addition))

    def proposals(self) -> Iterator[Proposal]:
        for (bare_name, kind), longer in sorted(self.longer.items()):
            # The bare name may stand now for one of several namesakes and now for another.
            ambiguous = len({addition.key for _, addition in longer}) > 1
            for name, addition in sorted(longer):
                for bare, full in self.graph.things.pair(bare_name, name):
                    overlap = Overlap(self.graph, bare, full)
                    proven = not ambiguous and self._confirmed(overlap, addition)
                    if proven or bare.is_entity or full.is_entity:
                        yield Proposal(bare, full, kind, proven, Likeness.ADDED_WORDS)

    def _confirmed(self, overlap: Overlap, addition: Addition) -> bool:
        if addition.kind == "qualifier":
            return bool(overlap.shared) and self._only_describes(overlap.first, addition.added)
        if addition.kind == "place qualifier":
            return self._lies_in(overlap, addition.added)
        things = overlap.first, overlap.second
        classes = {each for thing in things for each in self.graph.classes_of(thing)}
        is_firm = addition.kind == "legal form" and any(
            not each.language.firms.isdisjoint(each.in_singular()) for each in classes
        )
        if addition.added.strip() in _ALSO_OF_PRODUCTS and classes and not is_firm:
            return False
        if overlap.telling or (is_firm and overlap.same_class):
            return True
        # Without facts of its own, a name is what it is used as.
        if overlap.both_described:
            return False
        return bool(overlap.shared) or (all(x.is_entity for x in things) and overlap.used_alike)

    def _only_describes(self, thing: Cluster, qualifier: str) -> bool:
        """Whether it repeats the thing's class, alias or initials, and so picks out no part."""
        language = thing.language
        parts = in_singular(words(qualifier, language), language)
        initials = "".join(word[0] for word in thing.name.split() if word[0].isupper())
        if len(initials) > 1 and qualifier == initials:
            return True
        for edge in thing.facts():
            stated = in_singular(edge.object.words(), language)
            if gives_label(edge.predicate) and parts == stated:
                return True
            if self.graph.gives_class(edge) and stated:
                head = stated[head_of(stated, language)]
                if parts == stated or (language.is_english and parts == (head,)):
                    return True
        return False

    def _lies_in(self, overlap: Overlap, tail: str) -> bool:
        """Tell "Lyon, France" from the list "Spain, France"."""
        thing = overlap.first
        if place := self.cluster_of.get(tail):
            if are_listed_together(thing, place):
                return False
            if Overlap(self.graph, thing, place).same_class:
                return False
            if any(edge.object is place for edge in thing.facts()):
                return overlap.used_alike
        is_region = tail[0].isupper() and len(self.places_in[tail]) >= _LEAST_PLACES
        return is_region and bool(overlap.telling)
