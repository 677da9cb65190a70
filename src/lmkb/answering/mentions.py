"""Finding the names of a run that a question mentions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz import fuzz

from lmkb.answering.cues import SMALL_WORDS
from lmkb.store import browse
from lmkb.store.browse import Match
from lmkb.store.run import Run
from lmkb.text import joined, words
from lmkb.text.additions import addition_in, without_legal_form
from lmkb.text.predicates import stem
from lmkb.text.tokenising import find_words, plain, vocabulary

_LONGEST_MENTION = 12
_LONGEST_NAME = 200
_NAMES_AT_ONCE = 50_000
_SPELLINGS = 12
_GUESSES = 3
_ALIKE = 88
_STEM = 4
_VERBS = vocabulary("is are was were do does did has have had")
_ASKS_FOR_A_VALUE = vocabulary("what which who whom whose when where why how")

Span = tuple[int, int]
"""A stretch of the question's words: the first, and the one after the last."""


@dataclass(frozen=True)
class Mention:
    """Some words of a question, and the names that they stand for."""

    text: str
    """As the question has it, or as the run does where the two differ."""
    span: Span
    matches: list[Match]

    @property
    def names(self) -> list[str]:
        """Its spellings in the run."""
        return list(dict.fromkeys(match.name for match in self.matches))

    @property
    def is_entity(self) -> bool:
        """Whether it is more than a literal or a class."""
        return any(match.kind == "entity" for match in self.matches)


class Question:
    """A question, word by word."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found = list(find_words(text))
        self.words = [word.plain for word in self._found]

    def written(self, span: Span) -> str:
        """A stretch as it was typed."""
        return self.text[self._found[span[0]].start : self._found[span[1] - 1].end]

    @property
    def is_yes_or_no(self) -> bool:
        """True for "Is Ur a city?", but not for "Do you know where Ur is?"."""
        return _VERBS.issuperset(self.words[:1]) and _ASKS_FOR_A_VALUE.isdisjoint(self.words)

    def proper_names(self) -> list[Span]:
        """Each stretch of words with capitals. That of the first word tells nothing."""
        marked = [
            any(map(str.isupper, self.text[word.start + (word is self._found[0]) : word.end]))
            and word.plain not in SMALL_WORDS
            for word in self._found
        ]
        stretches = groupby(range(len(marked)), marked.__getitem__)
        numbers = (list(members) for is_name, members in stretches if is_name)
        return [(each[0], each[-1] + 1) for each in numbers]

    def spans(self) -> Iterator[Span]:
        """Each stretch that could be a name."""
        for first in range(len(self.words)):
            for last in range(first + 1, min(first + _LONGEST_MENTION, len(self.words)) + 1):
                if any(map(self._is_telling, range(first, last))):
                    yield first, last

    def shares_words_with(self) -> re.Pattern[str]:
        """A quick test that most names fail: one of their words begins like a telling one here."""
        telling = (word for at, word in enumerate(self.words) if self._is_telling(at))
        starts = sorted({stem(word[:_STEM])[:_STEM] for word in telling})
        spellings = (r"\.?".join(map(re.escape, start)) for start in starts)  # EON finds E.ON.
        return re.compile(rf"(?<![a-z])(?:{'|'.join(spellings) or '(?!)'})")

    def _is_telling(self, at: int) -> bool:
        """A small word is so only by its capitals, as in The Who, and not those of a sentence."""
        if self.words[at] not in SMALL_WORDS:
            return True
        return len(self.words[at]) > 1 and not self.written((at, at + 1))[at == 0 :].islower()


def find_mentions(run: Run, question: Question) -> list[Mention]:
    """What the question names: proper and long names first, and second guesses last."""
    candidates = dict(_candidates(run, question))
    by_key: defaultdict[str, list[int]] = defaultdict(list)
    for id, name in candidates.items():
        for key in _keys(name):
            by_key[key].append(id)
    mentions = []
    for span in question.spans():
        text = question.written(span)
        if question.words[span[0]] != "the" and (ids := _spelt_as(text, by_key)):
            mentions.append(Mention(text, span, _meant(_matches(run, ids), question)))
    mentions = [mention for mention in mentions if mention.matches]
    for span in question.proper_names():
        if not any(each.is_entity and _holds(each.span, span) for each in mentions):
            mentions += _guesses(run, question, span, candidates, by_key)
    mentions = [each for each in mentions if not any(_hides(other, each) for other in mentions)]
    mentions.sort(key=lambda each: (each.text.islower(), each.span[0] - each.span[1]))
    spans = [each.span for each in mentions]
    turns = [spans[:at].count(span) for at, span in enumerate(spans)]
    return [mentions[at] for at in sorted(range(len(mentions)), key=turns.__getitem__)]


def _candidates(run: Run, question: Question) -> Iterator[tuple[int, str]]:
    shares_words = question.shares_words_with().search
    for first in range(1, browse.last_name(run) + 1, _NAMES_AT_ONCE):
        block = browse.names_between(run, first, first + _NAMES_AT_ONCE - 1, prominent=False)
        for id, name in block:
            if len(name) <= _LONGEST_NAME and shares_words(plain(name)):
                yield id, name


def _key(text: str) -> str:
    return joined(stem(word) for word in words(text) if word != "the")


def _keys(name: str) -> set[str]:
    """A name answers to its bare form too: Siemens AG, Munich in "Munich, Germany", a namesake."""
    keys = {_key(name)}
    while addition := addition_in(name):
        keys.add(_key(name := addition.bare))
    return keys


def _spelt_as(text: str, by_key: dict[str, list[int]]) -> list[int]:
    return [
        id for key in {_key(text), _key(without_legal_form(text))} for id in by_key.get(key, ())
    ]


def _matches(run: Run, ids: Iterable[int]) -> list[Match]:
    found = (each for each in browse.matches(run, sorted(set(ids))) if each.kind != "predicate")
    return sorted(found, key=lambda each: (-each.facts, each.name))[:_SPELLINGS]


def _meant(matches: list[Match], question: Question) -> list[Match]:
    """Of namesakes, those whose qualifier the question has too, as in "the planet Mercury"."""
    asked = set(map(stem, question.words)) - SMALL_WORDS
    qualifiers = {
        match.name: set(map(stem, words(addition.added)))
        for match in matches
        if (addition := addition_in(match.name)) and addition.kind == "qualifier"
    }
    if all(map(asked.isdisjoint, qualifiers.values())):
        return matches
    return [match for match in matches if asked & qualifiers.get(match.name, asked)]


def _guesses(
    run: Run, question: Question, span: Span, names: dict[int, str], by_key: dict[str, list[int]]
) -> list[Mention]:
    """The entities that a name may be short for, or a misspelling of."""
    typed, key = question.words[span[0] : span[1]], _key(question.written(span))
    ids = [id for id, name in names.items() if _is_short_for(typed, words(name))]
    ids += (id for each, owners in by_key.items() if _is_misspelt(key, each) for id in owners)
    entities = [match for match in _matches(run, ids) if match.kind == "entity"]
    return [Mention(match.name, span, [match]) for match in entities[:_GUESSES]]


def _is_short_for(typed: list[str], name: list[str]) -> bool:
    """Curie is short for Marie Curie, but Troy is not for the Siege of Troy."""
    if not set(typed) <= set(name):
        return False
    return SMALL_WORDS.isdisjoint(name[1 : name.index(typed[0])])


def _is_misspelt(typed: str, key: str) -> bool:
    """One that merely goes on for longer is another name, as Henry VIII is."""
    goes_on = typed.startswith(key) or key.startswith(typed)
    return fuzz.ratio(typed, key) >= _ALIKE and not goes_on and not re.search(r"\d", typed)


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _hides(longer: Mention, shorter: Mention) -> bool:
    """The Code of Hammurabi is not Hammurabi, but "the king of Ur" may well ask about Ur."""
    is_inside = longer.span != shorter.span and _holds(longer.span, shorter.span)
    describes = longer.text.replace(shorter.text, "").islower() and not shorter.text.islower()
    return is_inside and (not shorter.is_entity or (longer.is_entity and not describes))
