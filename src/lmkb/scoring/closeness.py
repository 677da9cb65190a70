"""How close two models' wordings of an object are, by the words that they share."""

import re
from functools import lru_cache

from lmkb.text import Date, is_value, predicate_words, read_value, relate, same_predicate, words
from lmkb.text.predicates import stem
from lmkb.text.tokenising import vocabulary

Words = frozenset[str]

AGREES_FROM = 0.6
"""The closeness from which a reader is told that two objects agree."""

_CONTAINED = 0.8
_STEM_LETTERS = 5
_REMEMBERED = 20_000
_SMALL_WORDS = vocabulary("the of and for in at on a an de to by with is has was as")
_DIGIT = re.compile(r"\d")
_MARK_IN_NUMBER = re.compile(r"(?<=\d)[,.](?=\d)")


@lru_cache(_REMEMBERED)
def content_words(text: str) -> Words:
    """The stems of the words that carry meaning. A date gives its year, month and day."""
    if has_digits(text):
        if isinstance(date := read_value(text), Date) and date.first[:2] == date.last[:2]:
            year, month, day = date.first
            parts = [str(year), f"month {month}", f"day {day}"]
            return frozenset(parts if date.first == date.last else parts[:2])
        text = _MARK_IN_NUMBER.sub("", text)
    stems = frozenset(each for part in text.split() for each in _stems(part))
    return stems or frozenset([text.lower()])


@lru_cache(_REMEMBERED)
def _stems(part: str) -> tuple[str, ...]:
    """Cut short, so that "physiologist" meets "physiology" in any language."""
    telling = (word for word in words(part) if word not in _SMALL_WORDS)
    return tuple(word if has_digits(word) else stem(word)[:_STEM_LETTERS] for word in telling)


@lru_cache(_REMEMBERED)
def words_of_predicate(predicate: str) -> Words:
    """The content words of a predicate, however they are joined."""
    return content_words(predicate_words(predicate))


def has_digits(text: str) -> bool:
    """Whether a date, a number or a code may be in it."""
    return _DIGIT.search(text) is not None


def shared_wording(claim: Words, other: Words) -> float:
    """From 0 to 1. It is squared, since one shared word of two is far from half an agreement."""
    overlap = 2 * len(claim & other) / (len(claim) + len(other))
    return max(overlap**2, _CONTAINED if claim <= other else 0.0)


@lru_cache(_REMEMBERED)
def closeness(claim: str, other: str) -> float:
    """How far one answer to a question bears out another, from 0 to 1."""
    if claim == other:
        return 1.0
    shared = shared_wording(content_words(claim), content_words(other))
    if not shared and not _may_be_respelt(claim, other):
        return 0.0
    relation = relate(claim, other)
    if relation in ("same", "broader"):
        return 1.0
    if relation != "narrower" and is_value(claim) and is_value(other):
        return 0.0  # Two days of one month share most of their words.
    return shared


def _may_be_respelt(claim: str, other: str) -> bool:
    """A quick test that spares most pairs of names the full comparison."""
    return claim[:1].lower() == other[:1].lower() or any(
        has_digits(each) or each.isupper() for each in (claim, other)
    )


def is_rival(claim: str, other: str) -> bool:
    """Whether two answers to one question differ, and neither is a narrower form of the other."""
    if closeness(claim, other) >= AGREES_FROM or closeness(other, claim) >= AGREES_FROM:
        return False
    if has_digits(claim) != has_digits(other):
        return False  # "Born in" a year and "born in" a town answer two questions.
    # Round figures, and those for different years, may both be true.
    return not (is_value(claim) and is_value(other)) or relate(claim, other) == "different"


is_same_predicate = lru_cache(_REMEMBERED)(same_predicate)
