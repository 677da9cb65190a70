"""How far a few words that describe a thing are borne out by what else is said of it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lmkb.core.names import bare_name, qualifier_of
from lmkb.text.predicates import stem
from lmkb.text.tokenising import find_words, vocabulary

_COUNTER = re.compile(r"(?:^|, )\d{1,3}$")
"""The 2 of `Ur (town, 2)` only makes the title unique."""
_LONGEST = 300
_STEM_LETTERS = 5
_SHORTEST_WORD = 3
_SMALL_WORDS = vocabulary(
    "the of and for in at on a an de to by with from near who that its was has der die das des und "
    "von les une del los las con por della dei"
)


class Description(NamedTuple):
    """The words of a description that say something, each cut to its stem."""

    stems: frozenset[str]
    particulars: frozenset[str]
    """Those of names and numbers. Two cities called Paris differ in these alone."""

    def share_in(self, known: frozenset[str]) -> float:
        """How much of it is among the known stems, from 0 to 1."""
        if not self.stems or (self.particulars and self.particulars.isdisjoint(known)):
            return 0.0
        return len(self.stems & known) / len(self.stems)


def read_description(name: str, description: str | None) -> Description:
    """What a description and the qualifier of a title add to the bare name."""
    found = _stems(_COUNTER.sub("", qualifier_of(name))) + _stems(description or "")
    stems = frozenset(each for each, _ in found) - stems_of([bare_name(name)])
    return Description(stems, stems & {each for each, is_particular in found if is_particular})


def is_telling(title: str) -> bool:
    """Whether a title says which bearer is meant. Any may get the bare name, or a number."""
    return bool(qualifier := qualifier_of(title)) and not _COUNTER.search(qualifier)


def stems_of(texts: Iterable[str]) -> frozenset[str]:
    """The stems of all the words in these texts that say something."""
    return frozenset(each for text in texts for each, _ in _stems(text))


@lru_cache(20_000)
def _stems(text: str) -> tuple[tuple[str, bool], ...]:
    """Each with whether it is of a name or a number. They are short, so Egypt meets Egyptian."""
    found = []
    for word, start, _ in find_words(text[:_LONGEST]):
        if word[0].isdigit():
            found.append((word, True))
        elif word not in _SMALL_WORDS and (
            len(word) >= _SHORTEST_WORD or not text[start].islower()
        ):
            found.append((stem(word)[:_STEM_LETTERS], text[start].isupper()))
    return tuple(found)
