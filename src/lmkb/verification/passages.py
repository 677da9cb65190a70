"""Finding an object in running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lmkb.core.names import canonical
from lmkb.text import predicate_words, read_name, supports
from lmkb.text.additions import TITLES, without_legal_form
from lmkb.text.names import optional_words
from lmkb.text.predicates import object_noun, stem
from lmkb.text.tokenising import Word, find_words, joined, vocabulary, words
from lmkb.text.values import readings
from lmkb.verification.source import Assertion

_LONGEST_VALUE = 7
"""In words, as in "about the 11th of March 44 BC"."""
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?])\s+(?=[^\Wa-z\d])|(?<=[)\"”][.!?])\s+|\n+")
_NO_PART_OF_A_NAME = TITLES | vocabulary(
    "a an the in on at of from to by for with and or but as is was since after before during "
    "when while near his her its their both born died founded"
)


@dataclass(frozen=True)
class Passage:
    """A sentence or snippet, and where it comes from."""

    text: str
    url: str | None = None

    @cached_property
    def words(self) -> list[Word]:
        """Its words, each with its place."""
        return list(find_words(self.text))

    @cached_property
    def key(self) -> str:
        """Its words run together, for a quick search."""
        return "".join(word.plain for word in self.words)

    @cached_property
    def stems(self) -> set[str]:
        """The stems of its words."""
        return {stem(word.plain) for word in self.words}

    @cached_property
    def values(self) -> list[str]:
        """Its dates and numbers, each as long as it runs: "5 million" holds no 5."""
        tokens = re.split(r"[\s;:()\[\]–—]+|(?<=\d{4})-(?=\d{4})", self.text)
        found, start = [], 0
        while start < len(tokens):
            ends = range(min(start + _LONGEST_VALUE, len(tokens)), start, -1)
            spans = ((end, " ".join(tokens[start:end]).strip(",.!? ")) for end in ends)
            start, value = next((span for span in spans if _is_value(span[1])), (start + 1, ""))
            found += [value] if value else []
        return found


def sentences(text: str, url: str | None) -> list[Passage]:
    """A text as passages of one sentence each."""
    return [Passage(each, url) for each in map(canonical, _SENTENCE_END.split(text)) if each]


@dataclass(frozen=True)
class PassageMatcher:
    """Finds objects in passages. A `plain` one forgives only letter case."""

    language: str
    plain: bool

    def mentions(self, assertion: Assertion, passage: Passage) -> bool:
        """Whether the passage names the fact's object."""
        if self.plain:
            claim = assertion.fact.object.strip().casefold()
            return bool(claim) and claim in passage.text.casefold()
        predicate = assertion.fact.predicate
        return any(self.names(each, predicate, passage) for each in assertion.objects)

    def names(self, claim: str, predicate: str, passage: Passage) -> bool:
        """Whether the passage has this name or value, in any spelling."""
        if any(readings(claim, self.language)):
            return any(self._is_claimed(claim, predicate, value) for value in passage.values)
        name = read_name(claim, self.language, noun := object_noun(predicate))
        return any(
            self._stands_alone(passage, start, end, optional_words(noun))
            for key in name.whole | name.bare
            if key.replace(" ", "") in passage.key
            for start, end in _spans(passage.words, key)
        )

    def _is_claimed(self, claim: str, predicate: str, value: str) -> bool:
        """Text is full of numbers, so a bound such as "over 100" must be there as a bound."""
        ours, theirs = (readings(each, self.language).numbers for each in (claim, value))
        if ours and ours[0].hedge in ("over", "under"):
            return bool(theirs) and ours[0].against(theirs[0]) == "same"
        return supports(value, claim, self.language, predicate)

    def _stands_alone(
        self, passage: Passage, start: int, end: int, optional: frozenset[str]
    ) -> bool:
        """False for Paris in "Paris Hilton", Sudan in "South Sudan", and R2 in "R2D2"."""
        text, found = passage.text, passage.words

        def continues(inner: Word, outer: Word) -> bool:
            both = text[min(inner.start, outer.start) : max(inner.end, outer.end)]
            between = text[min(inner.end, outer.end) : max(inner.start, outer.start)]
            if not between:
                return both.isascii() and both.isalnum()
            return (
                between in (" ", "-")
                and text[inner.start].isupper()
                and text[outer.start].isupper()
                and outer.plain not in _NO_PART_OF_A_NAME | optional
                and (outer.start < inner.start or without_legal_form(both) == both)
            )

        # German gives every noun a capital, so the word before a name says nothing.
        before = start > 0 and self.language != "de" and continues(found[start], found[start - 1])
        return not before and not (end < len(found) and continues(found[end - 1], found[end]))


def closeness(assertion: Assertion, passage: Passage) -> int:
    """How many of the fact's words a passage has."""
    wording = f"{predicate_words(assertion.fact.predicate)} {assertion.fact.object}"
    return len({stem(word) for word in words(wording) if len(word) > 2} & passage.stems)


def _is_value(text: str) -> bool:
    """What follows a number is read only if it is a unit: "1867 and later" counts nothing."""
    if not (re.search(r"\d", text) or readings(text.partition(" ")[0]).numbers):
        return False
    read = readings(text)
    return bool(read.dates) or any(not number.noun for number in read.numbers)


def _spans(found: list[Word], key: str) -> Iterator[tuple[int, int]]:
    """The runs of whole words that spell a name's key."""
    for start, first in enumerate(found):
        if not key.startswith(first.plain):
            continue
        parts: list[str] = []
        for end in range(start, len(found)):
            parts += [found[end].plain] if found[end].plain != "the" or not parts else []
            if (spelt := joined(parts)) == key:
                yield start, end + 1
            if spelt == key or not key.startswith(spelt):
                break
