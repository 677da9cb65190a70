"""Sorting the bearers of one bare name into the things that they stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from lmkb.alignment.bearers import Bearer
from lmkb.core.iterables import grouped
from lmkb.text.descriptions import is_telling

Thing = list[Bearer]
"""Entities that are one, each from another run."""

ALIKE_ABOVE = 0.5
"""Half of a description is not enough: "Roman god" and "Roman emperor" share as much."""
_FOR_SAME_NAME = 0.15
_MOST_COMPARED = 3
"""Of a thing's bearers."""
_RARE = 10
"""A word or a neighbour that more things have leads to none of them."""


def things_among(by_run: Iterable[Sequence[Bearer]]) -> list[Thing]:
    """No thing has two bearers from one run, and a bearer in doubt is a thing of its own.

    One without a description joins a thing or is left out. The order of the runs has no say.
    """
    ordered = sorted(by_run, key=_most_telling_first)
    has_namesakes = any(len(bearers) > 1 for bearers in ordered)
    things: list[Thing] = []
    for bearers in ordered:
        pairs = _pairs(bearers, things, has_namesakes=has_namesakes)
        joined = dict(_clearly_best(sorted(pairs, reverse=True)))
        for place, bearer in enumerate(bearers):
            if place in joined:
                things[joined[place]].append(bearer)
            elif bearer.description:
                things.append([bearer])
    return things


def _most_telling_first(bearers: Sequence[Bearer]) -> tuple[int, list[tuple[str, str]]]:
    described = [(each.name, each.description) for each in bearers if each.description]
    return -len(described), described


def _pairs(
    bearers: Sequence[Bearer], things: Sequence[Thing], *, has_namesakes: bool
) -> Iterator[tuple[float, int, int]]:
    """The bearers and things that may be one, by their places, each pair after its merit."""
    index = _Index(things)
    for place, bearer in enumerate(bearers):
        name_counts = not has_namesakes or is_telling(bearer.name)
        for number in index.candidates(bearer):
            compared = things[number][:_MOST_COMPARED]
            has_name = number in index.named(bearer.name)
            is_presumed = has_name and name_counts and not all(map(bearer.is_unlike, compared))
            is_only = len(things) == len(bearers) == 1
            likeness = 0.0 if is_presumed and is_only else max(map(bearer.likeness, compared))
            if is_presumed or likeness > ALIKE_ABOVE:
                yield likeness + has_name * _FOR_SAME_NAME, place, number


def _clearly_best(pairs: Iterable[tuple[float, int, int]]) -> Iterator[tuple[int, int]]:
    """Take pairs from the best down. A bearer or thing with two that are equally good gets none."""
    bearers: set[int] = set()
    things: set[int] = set()
    for _, equal in groupby(pairs, itemgetter(0)):
        free = [
            (one, other) for _, one, other in equal if one not in bearers and other not in things
        ]
        of_bearer, of_thing = grouped(free, itemgetter(0)), grouped(free, itemgetter(1))
        yield from (x for x in free if len(of_bearer[x[0]]) == len(of_thing[x[1]]) == 1)
        bearers.update(of_bearer)
        things.update(of_thing)


class _Index:
    """Things by their names, words and neighbours, so that a bearer meets few of many."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self._count = len(things)
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_trait: defaultdict[str, set[int]] = defaultdict(set)
        for number, thing in enumerate(things):
            for bearer in thing:
                self._by_name[bearer.name].add(number)
            for bearer in thing[:_MOST_COMPARED] if self._count > _RARE else ():
                for trait in _traits(bearer):
                    self._by_trait[trait].add(number)

    def named(self, name: str) -> set[int]:
        return self._by_name[name]

    def candidates(self, bearer: Bearer) -> Iterable[int]:
        if self._count <= _RARE:
            return range(self._count)
        sharing = (self._by_trait[trait] for trait in _traits(bearer))
        return self.named(bearer.name).union(*(each for each in sharing if len(each) <= _RARE))


def _traits(bearer: Bearer) -> frozenset[str]:
    return bearer.described.stems | bearer.neighbours
