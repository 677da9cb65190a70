"""How well a predicate fits the words of a question."""

from collections.abc import Iterable
from os.path import commonprefix

from lmkb.text import predicate_words, words
from lmkb.text.predicates import predicate_keys
from lmkb.text.tokenising import vocabulary

SMALL_WORDS = vocabulary(
    "a an the of in on at to for from by with and or s is are was were be been do does did has "
    "have had it its this that what which who whom whose when where why how many much i me"
)
_LONGEST_WORDING = 3
_SHORTEST_STEM, _SHARE_IN_COMMON = 4, 0.65


class Cues:
    """Words that may name a relation. Each phrase is a list of plain words."""

    def __init__(self, phrases: Iterable[list[str]]) -> None:
        self._words: set[str] = set()
        self._relations: dict[object, set[str]] = {}
        for phrase in phrases:
            self._words |= set(phrase) - SMALL_WORDS
            for first in range(len(phrase)):
                for last in range(first + 1, min(first + _LONGEST_WORDING, len(phrase)) + 1):
                    if telling := set(phrase[first:last]) - SMALL_WORDS:
                        for key in predicate_keys(" ".join(phrase[first:last])):
                            self._relations.setdefault(key, telling)

    def fit(self, predicate: str) -> float:
        """The share of its words that are cues, or 1 for a known wording, as "born" may be."""
        if not self._relations.keys().isdisjoint(predicate_keys(predicate)):
            return 1
        own = _telling_words(predicate)
        return sum(any(_alike(word, cue) for cue in self._words) for word in own) / (len(own) or 1)

    def used_by(self, predicate: str) -> set[str]:
        """The cues that a predicate answers to."""
        own = _telling_words(predicate)
        alike = {cue for cue in self._words if any(_alike(word, cue) for word in own)}
        return alike.union(*(self._relations.get(key, ()) for key in predicate_keys(predicate)))


def _telling_words(predicate: str) -> list[str]:
    return [word for word in words(predicate_words(predicate)) if word not in SMALL_WORDS]


def _alike(first: str, second: str) -> bool:
    """True for "located" and "location", but not for "company" and "competitor"."""
    shorter = min(len(first), len(second))
    if shorter < _SHORTEST_STEM - 1 or first[0] != second[0]:
        return first == second
    common = len(commonprefix([first, second]))  # noqa: RUF071  (these are no paths)
    return common >= min(shorter, max(_SHORTEST_STEM, _SHARE_IN_COMMON * shorter))
