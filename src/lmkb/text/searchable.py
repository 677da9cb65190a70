"""Finding, among many names and values, the few that may agree with another.

`relate` decides. This only spares it the pairs that it would call unclear or different.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations, islice

from lmkb.text.names import Name
from lmkb.text.predicates import object_noun
from lmkb.text.ranges import Ranges
from lmkb.text.relations import as_name
from lmkb.text.tokenising import plain
from lmkb.text.values import readings

_MOST_ADDED = 4
"""Of a name with more added words, not every choice of them is made a key."""
_MOST_IN_REACH = 100
"""A bound such as "over 1,000" reaches half of all numbers. An equal number is always found."""


def filing_keys(name: Name) -> set[str]:
    """The keys to file a name under, so that `finding_keys` of any spelling of it has one.

    Namesakes share none, however many there are: `Mercury (god)` and `Mercury (planet)`.
    """
    if len(name.added) > _MOST_ADDED:
        return {*name.whole, *(f"{bare} {mark}" for bare in name.bare for mark in "+*")}
    additions = [_spelt(name.added), *(f"{each} +" for each in _parts(name.added)[:-1])]
    return {*name.whole, *(bare + each for bare in name.bare for each in additions)}


def finding_keys(name: Name) -> set[str]:
    """The keys of its spellings, and of the names that add fewer or more words to the bare one."""
    if len(name.added) > _MOST_ADDED:
        additions = ["", " +"]
    else:
        additions = [*_parts(name.added), f"{_spelt(name.added)} +", " *"]
    return {*name.whole, *(bare + each for bare in name.bare for each in additions)}


def _parts(words: frozenset[str]) -> list[str]:
    """Each choice of the words, from none to all."""
    return [_spelt(x) for count in range(len(words) + 1) for x in combinations(words, count)]


def _spelt(words: Iterable[str]) -> str:
    return "".join(f" {word}" for word in sorted(words))


class Objects:
    """The objects of one predicate, each given with a number by which it is found."""

    def __init__(self, objects: Iterable[tuple[str, int]], language: str, predicate: str) -> None:
        self._language, self._noun = language, object_noun(predicate)
        self._by_key: defaultdict[Hashable, list[int]] = defaultdict(list)
        days, amounts = [], []
        for text, number in objects:
            for key in self._keys(text, to_find=False):
                self._by_key[key].append(number)
            dates, quantities = readings(text, language)
            days += [(*each.reach, number) for each in dates]
            amounts += [(*each.reach, number) for each in quantities]
        self._days, self._amounts = Ranges(days), Ranges(amounts)

    def near(self, text: str) -> set[int]:
        """All that may be the same as this, broader or narrower, in some reading."""
        found = {x for key in self._keys(text, to_find=True) for x in self._by_key.get(key, ())}
        dates, quantities = readings(text, self._language)
        for ranges, values in ((self._days, dates), (self._amounts, quantities)):
            found.update(*(islice(ranges.overlapping(*x.reach), _MOST_IN_REACH) for x in values))
        return found

    def _keys(self, text: str, *, to_find: bool) -> Iterator[Hashable]:
        name = as_name(text, self._language, self._noun)
        yield plain(text)
        yield from finding_keys(name) if to_find else filing_keys(name)
        # "Ulm" meets "Ulm, Germany", and a name its initials, but no two that share just those.
        yield from (("short", to_find, key) for key in (*name.whole, name.abbreviation))
        yield from (("short", not to_find, key) for key in (*name.place, *name.initials))
        yield from (x.amount / x.unit_size for x in readings(text, self._language).numbers)
