"""Matching the rows of a classification to the phrases that were asked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from lmkb.core.names import canonical, folded
from lmkb.methods.reading.values import containers, fields, truth, values_in
from lmkb.text import numerals, words

_SPELLINGS = {
    "phrase": ("phrase", "text", "name", "term", "object"),
    "is_ne": ("isne", "ne", "isentity", "isnamedentity", "namedentity", "label"),
}
_ROLES = {key: role for role, keys in _SPELLINGS.items() for key in keys}
BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")
_ANY_SIZE = 10_000
_SAME_PHRASE = 88
_OTHER_PHRASE = 70
"""Similarities in percent: a misspelt row must be near one phrase and far from all others."""

LabelledPhrase = tuple[str, bool]


def read_labels(text: str, phrases: Sequence[str], *, cut_off: bool) -> dict[str, bool]:
    """Whether each phrase is an entity, for those that the reply labels beyond doubt.

    A row counts only if it is whole, so `cut_off` changes nothing about the rest.
    """
    lines = {phrase: " ".join(phrase.splitlines()) for phrase in phrases}
    asked = set(lines.values())
    rows = _rows(values_in(text)[0])
    votes: dict[str, set[bool]] = {}
    for matcher in _MATCHERS:
        if not rows or len(votes) == len(asked):
            break
        match = matcher(asked)
        unmatched, matched = [], defaultdict(set)
        for spelling, label in rows:
            if not (candidates := match(spelling)):
                unmatched.append((spelling, label))
            elif len(candidates) == 1:
                matched[candidates[0]].add(label)
        rows, votes = unmatched, matched | votes  # the closer spelling wins
    labels = {line: cast.pop() for line, cast in votes.items() if len(cast) == 1}
    return {phrase: labels[line] for phrase, line in lines.items() if line in labels}


def _rows(values: list[Any]) -> list[LabelledPhrase]:
    try:
        rows = [(row["phrase"], row["is_ne"]) for row in values[0]["phrases"]]
        if len(values) == 1 and all(type(p) is str and type(label) is bool for p, label in rows):
            return rows
    except (LookupError, TypeError):
        pass
    return [
        (spelling, label)
        for container in containers(values)
        for spelling, value in _pairs(container)
        if isinstance(spelling, str) and (label := truth(value)) is not None
    ]


def _pairs(container: dict[str, Any] | list[Any]) -> Iterator[tuple[Any, Any]]:
    if isinstance(container, list):
        if len(container) == 2 and isinstance(container[1], bool):
            yield container[0], container[1]
    elif len(parts := fields(container, _ROLES)) == 2:
        yield parts["phrase"], parts["is_ne"]
    else:
        yield from container.items()


Match = Callable[[str], list[str]]
"""The lines that a row's spelling may stand for."""


def _equal_after(normalise: Callable[[str], str]) -> Callable[[set[str]], Match]:
    def matcher(asked: set[str]) -> Match:
        index = defaultdict(list)
        for line in asked:
            index[normalise(line)].append(line)
        index.pop("", None)
        return lambda spelling: index.get(normalise(spelling), [])

    return matcher


def _misspelt(asked: set[str]) -> Match:
    choices = {line: folded(line) for line in asked}

    def match(spelling: str) -> list[str]:
        spelling = folded(spelling)
        near = process.extract(
            spelling, choices, scorer=fuzz.ratio, score_cutoff=_OTHER_PHRASE, limit=2
        )
        return [
            line
            for choice, similarity, line in near
            if len(near) == 1
            and similarity >= _SAME_PHRASE
            and numerals(words(choice), _ANY_SIZE) == numerals(words(spelling), _ANY_SIZE)
        ]

    return match


def _letters(spelling: str) -> str:
    return "".join(filter(str.isalnum, folded(BULLET.sub("", spelling))))


_MATCHERS = (
    _equal_after(str),
    _equal_after(lambda spelling: " ".join(canonical(spelling).split())),
    _equal_after(folded),
    _equal_after(_letters),
    _misspelt,
)
