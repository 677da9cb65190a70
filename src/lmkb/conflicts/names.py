"""Whether two names may be one thing, judged by their spelling alone."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from lmkb.text import joined, numerals, relate, words
from lmkb.text.additions import TITLES, without_legal_form
from lmkb.text.series import roman_value
from lmkb.text.tokenising import vocabulary

_RESPELT_FROM = 75
"""Of 100. Transliterations of one name are as close as this: Burna-Buriaš and Burnaburiash."""
_PARTS = re.compile(r"[,;/()\[\]]| and | & | the ")
_UNTELLING = TITLES | vocabulary("the of in at de von van al city")


def may_be_one(first: str, second: str, language: str) -> bool:
    """True for respellings, short forms, and a name with more said of it: "Ulm, Germany"."""
    relation = relate(first, second, language)
    if relation not in ("different", "unclear"):
        return True
    ours, theirs = _parts(first), _parts(second)
    if relation == "unclear" and set(words(first)).isdisjoint(words(second)):
        return True  # One is the other's initials.
    # "Ulm, Germany" may be Germany or Ulm, but is not "Munich, Germany".
    return any(_match(ours[0], part) for part in theirs) or any(
        _match(theirs[0], part) for part in ours[1:]
    )


@lru_cache(10_000)
def _parts(name: str) -> list[list[str]]:
    """The telling words of the name itself, and of each addition to it."""
    parts = (words(part) for part in _PARTS.split(without_legal_form(name)))
    telling = [[word for word in part if word not in _UNTELLING] or part for part in parts if part]
    return telling or [[name]]


def _match(ours: list[str], theirs: list[str]) -> bool:
    our_numbers, their_numbers = _numbers(ours), _numbers(theirs)
    if our_numbers and their_numbers and our_numbers.keys() != their_numbers.keys():
        return False
    ours = [word for word in ours if word not in our_numbers.values()] or ours
    theirs = [word for word in theirs if word not in their_numbers.values()] or theirs
    only_ours, only_theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    if not only_ours or not only_theirs:
        return True
    return _is_respelt(joined(only_ours), joined(only_theirs))


def _numbers(parts: list[str]) -> dict[str, str]:
    """The numerals among the words, by their value: II and 2nd are both 2."""
    return {
        str(roman_value(word.upper()) or word.rstrip("stndrh")): word for word in numerals(parts)
    }


def _unmatched(ours: list[str], theirs: list[str]) -> list[str]:
    return [word for word in ours if not any(_is_respelt(word, other) for other in theirs)]


def _is_respelt(word: str, other: str) -> bool:
    """An initial and a short form count too: J. and Tim for John and Timothy."""
    is_shortened = word.startswith(other) or other.startswith(word)
    return is_shortened or fuzz.ratio(word, other) >= _RESPELT_FROM
