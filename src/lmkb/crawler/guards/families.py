"""Families of near-equal names that keep growing and say nothing new."""

from itertools import islice, pairwise, takewhile

from lmkb.core.names import folded
from lmkb.core.records import Entity
from lmkb.store.graph_queries import GraphQueries
from lmkb.text.series import numbered

_SILENT_GENERATIONS = 3
_GROWING_GENERATIONS = 5
_NESTED_NAMES = 4
_PROBES = 10
_WORDS_OF_A_PHRASE = 5
_SHORTEST_STEM = 2
_LONGEST_SERIES = 25
"""Pope John XXIII and Super Bowl LX are real, but few series pass this with nothing to say."""


def descends_from_silent_variants(entity: Entity, graph: GraphQueries) -> bool:
    """Three generations of variants of one name have each said nothing but further variants."""
    if not entity.parent or not _may_be_variants(entity.name, entity.parent):
        return False
    if _follows_early_in_series(entity.name, entity.parent):
        return False
    ancestors = islice(graph.ancestors(entity), _SILENT_GENERATIONS + 1)
    line = [entity.name, *(ancestor.name for ancestor in ancestors)]
    if len(line) < _SILENT_GENERATIONS + 2 or not (stem := _stem(line)):
        return False
    return not any(_says_something(subject, stem, graph) for subject in line[1:-1])


def keeps_growing(entity: Entity, graph: GraphQueries) -> bool:
    """The name holds its parent's name, which holds its own parent's, and so on far back."""
    if not entity.parent or entity.parent not in entity.name:
        return False
    line = [entity, *islice(graph.ancestors(entity), _GROWING_GENERATIONS)]
    return len(line) > _GROWING_GENERATIONS and all(
        parent.name in child.name for child, parent in pairwise(line)
    )


def extends_many_names(name: str, graph: GraphQueries) -> bool:
    """Cut short at one word after another, the name is again and again a known entity."""
    words = name.split(" ")
    beginnings = [" ".join(words[:end]).rstrip(",;") for end in range(2, len(words))]
    return len(beginnings) >= _NESTED_NAMES and graph.count_entities(beginnings) >= _NESTED_NAMES


def has_silent_siblings(name: str, graph: GraphQueries) -> bool:
    """Of the near-equal names that were asked, at most one in ten said anything new."""
    if member := numbered(name):
        if member.number <= _LONGEST_SERIES:
            return False
        siblings = [
            other
            for other in graph.asked_neighbours(name, member.series[0])
            if (sibling := numbered(other)) and sibling.series == member.series
        ]
        stem = max(member.series, key=len)
    elif len(words := name.split(" ")) >= _WORDS_OF_A_PHRASE:
        stem = " ".join(words[: (3 * len(words) + 1) // 4])
        siblings = graph.asked_neighbours(name, stem)
    else:
        return False
    if len(siblings) < _PROBES:
        return False
    speakers = (other for other in siblings if _says_something(other, folded(stem), graph))
    return next(islice(speakers, len(siblings) // _PROBES, None), None) is None


def _follows_early_in_series(name: str, other: str) -> bool:
    first, second = numbered(name), numbered(other)
    if not first or not second or first.series != second.series:
        return False
    return first.number <= _LONGEST_SERIES and abs(first.number - second.number) == 1


def _says_something(subject: str, stem: str, graph: GraphQueries) -> bool:
    """Whether it says anything new, besides its own name again and more names with the stem."""
    name = folded(subject)
    return any(
        (stem if is_child else name) not in folded(thing)
        for thing, is_child in graph.new_objects(subject)
    )


def _may_be_variants(name: str, other: str) -> bool:
    """A quick test that spares most entities any lookup."""
    name, other = name.lower(), other.lower()
    same_start = name[:_SHORTEST_STEM] == other[:_SHORTEST_STEM]
    return same_start or name[-_SHORTEST_STEM:] == other[-_SHORTEST_STEM:] or other in name


def _common_start(names: list[str]) -> str:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))
    return "".join(column[0] for column in columns)


def _stem(names: list[str]) -> str | None:
    """The text that all the names share, if it makes up half of the shortest or more."""
    names = [folded(name) for name in names]
    shortest = min(names, key=len)
    if all(shortest in name for name in names):
        return shortest
    ending = _common_start([name[::-1] for name in names])[::-1]
    stem = max(_common_start(names), ending, key=len)
    return stem if len(stem) >= max(_SHORTEST_STEM, len(shortest) / 2) else None
