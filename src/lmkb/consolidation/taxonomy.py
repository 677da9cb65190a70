"""The hierarchy of classes: a forest, in which each class has its narrowest known parent."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from lmkb.consolidation.cluster import Cluster
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.judge import MergeJudge
from lmkb.consolidation.language import Words
from lmkb.consolidation.neighbours import close_pairs
from lmkb.consolidation.wording import head_of, in_singular
from lmkb.models.embeddings.embedder import Embed
from lmkb.store.notes import all_subclasses
from lmkb.store.run import Run

_LEAST_MEMBERS = 3
_LEAST_COSINE = 0.4
_OPTIONS = 10
_LONGEST_PHRASE = 12


class Forest:
    """Classes, each with at most one parent."""

    def __init__(self) -> None:
        self.parents: dict[str, str] = {}
        self._ancestors: dict[str, str] = {}
        """The highest known above each class, so that no chain is climbed twice."""

    def offer(self, child: str, parent: str) -> None:
        """The first parent that closes no cycle stays."""
        if child not in self.parents and self.root_of(parent) != child:
            self.parents[child] = self._ancestors[child] = parent

    def root_of(self, name: str) -> str:
        """The class at the top of its tree, which may be itself."""
        climbed = []
        while name in self._ancestors:
            climbed.append(name)
            name = self._ancestors[name]
        self._ancestors.update(dict.fromkeys(climbed, name))
        return name


def forest_of(graph: Graph, runs: Iterable[Run], *, arrange: bool) -> Forest:
    """The hierarchy that the runs had, under the canonical names, and optionally more."""
    forest, rename = Forest(), graph.things.canonical
    known = {(rename(a), rename(b)) for run in runs for a, b in all_subclasses(run)}
    for child_name, parent_name in sorted(known):
        forest.offer(child_name, parent_name)
    if arrange:
        members = _members(graph)
        classes = list(members)
        for child, parent in chain(
            _stated(classes), _by_name(classes), _by_members(members, forest)
        ):
            forest.offer(child.name, parent.name)
    return forest


async def place_roots(graph: Graph, forest: Forest, embed: Embed | None, judge: MergeJudge) -> None:
    """Let a model choose a parent for each class that has none."""
    members = _members(graph)
    choices = list(_choices(sorted(members, key=lambda x: -len(members[x])), forest, embed))
    for (child, _), chosen in zip(choices, await judge.parents(choices), strict=True):
        if chosen:
            forest.offer(child.name, chosen.name)


def _members(graph: Graph) -> dict[Cluster, set[Cluster]]:
    return {
        each: {edge.subject for edge in each.mentions() if graph.gives_class(edge)}
        for each in graph.things.clusters()
        if each.is_class
    }


def _stated(classes: list[Cluster]) -> Iterator[tuple[Cluster, Cluster]]:
    for child in classes:
        parents = (
            edge.object
            for edge in child.facts()
            if edge.object.is_class and "".join(edge.predicate.gist()) == "subclassof"
        )
        for parent in sorted(parents, key=lambda each: each.name):
            yield child, parent


def _by_name(classes: list[Cluster]) -> Iterator[tuple[Cluster, Cluster]]:
    """An English phrase is a kind of its noun: "last king of Ur" of "last king" and "king"."""
    english = [each for each in classes if each.language.is_english]
    by_phrase = {_phrase(each): each for each in reversed(english)}
    for child in english:
        for phrase in _broader(child):
            if parent := by_phrase.get(phrase):
                yield child, parent


def _phrase(thing: Cluster) -> Words:
    return in_singular(thing.without_articles(), thing.language)


def _broader(thing: Cluster) -> Iterator[Words]:
    """The narrowest first, as far as the words that are left out only narrow the noun down."""
    language, parts = thing.language, _phrase(thing)
    noun = parts[: head_of(parts, language) + 1]
    if len(parts) > _LONGEST_PHRASE or not all(word.isalnum() or word == "'" for word in noun):
        return
    if not language.conjunctions.isdisjoint(noun):
        return
    for start, word in enumerate(noun):
        if start and noun != parts:
            yield parts[start:]
        if noun[start:] != parts:
            yield noun[start:]
        if word in language.hedges | language.negations | language.bygones:
            return


def _by_members(
    members: dict[Cluster, set[Cluster]], forest: Forest
) -> Iterator[tuple[Cluster, Cluster]]:
    """All members of one class are in another, which is at least twice as large.

    The smallest come first, until the class has a parent in the forest.
    """
    classes_of = defaultdict(list)
    for each in sorted(members, key=lambda each: (len(members[each]), each.name)):
        for thing in members[each]:
            classes_of[thing].append(each)
    for child, things in members.items():
        if len(things) < _LEAST_MEMBERS:
            continue
        fewest = min((classes_of[thing] for thing in things), key=len)
        start = bisect_left(fewest, 2 * len(things), key=lambda each: len(members[each]))
        for place in range(start, len(fewest)):
            if child.name in forest.parents:
                break
            if things <= members[fewest[place]]:
                yield child, fewest[place]


def _choices(
    largest_first: list[Cluster], forest: Forest, embed: Embed | None
) -> Iterator[tuple[Cluster, list[Cluster]]]:
    """For each class without a parent, those with similar names, and the largest."""
    similar = defaultdict(list)
    names = [each.name for each in largest_first]
    for a, b in close_pairs(names, embed, _LEAST_COSINE) if embed else ():
        similar[largest_first[a]].append(largest_first[b])
        similar[largest_first[b]].append(largest_first[a])
    for child in largest_first:
        if child.name not in forest.parents:
            offered = dict.fromkeys([*similar[child][:_OPTIONS], *largest_first[:_OPTIONS]])
            if options := [x for x in offered if forest.root_of(x.name) != child.name]:
                yield child, options
