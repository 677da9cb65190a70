"""Names that are probably one name, spelt in two ways. It explains, and never merges."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

from rapidfuzz import fuzz, process

from lmkb.core.iterables import grouped
from lmkb.store.notes import aliases_of, names_with_alias
from lmkb.store.run import Run
from lmkb.text import numerals, words

_LEAST_LIKENESS = 90
_LEAST_LIKENESS_OF_REST = 70
_MOST_ADDED = 2
_MOST_WORDS = 50
"""A longer name is a text, which no shorter name rewords."""
_PIECE = 4
_MOST_COMPARED = 500
"""Among more names than this, one is compared with those that share its rarest pieces."""


class _Spellings:
    """Entities with their words in order, which is how they are compared."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.entities: list[str] = []

    def like(self, text: str) -> Iterator[tuple[str, str]]:
        """Pairs of a spelling that is nearly this one and its entity, the nearest first."""
        places = self._candidates(text)
        texts = [self.texts[place] for place in places]
        near = process.extract(text, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        return ((spelling, self.entities[places[at]]) for spelling, _, at in near)

    def _candidates(self, text: str) -> list[int]:
        if len(self.texts) <= _MOST_COMPARED:
            return list(range(len(self.texts)))
        found: list[int] = []
        for places in sorted(filter(None, map(self._by_piece.get, _pieces(text))), key=len):
            found += places[: _MOST_COMPARED - len(found)]
        return sorted(set(found))

    @cached_property
    def _by_piece(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, text in enumerate(self.texts):
            for piece in _pieces(text):
                found[piece].append(place)
        return found


class Lookalikes:
    """The entities of a run, searched by spelling."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def of(self, name: str) -> str | None:
        """An entity that has this alias, or nearly this spelling in any order of words."""
        for other in names_with_alias(self._run, name) + aliases_of(self._run, name):
            if self._run.entity(other):
                return other
        own = sorted(words(name))
        group = self._by_numerals.get(tuple(numerals(own)), _Spellings())
        near = group.like(" ".join(own))
        alike = (entity for spelling, entity in near if _rest_is_alike(own, spelling.split()))
        return next(alike, None) if own else None

    def extending(self, name: str) -> Iterator[str]:
        """The entities that have all the words of this name and at most two more, or the reverse.

        They must share a word before any comma or bracket: "Lyon, France" is not "France".
        """
        own = frozenset(words(name))
        left_out = (x for count in range(1, _MOST_ADDED + 1) for x in combinations(own, count))
        fewer = [own.difference(each) for each in left_out] if len(own) <= _MOST_WORDS else []
        rarest = min((self._with_word.get(word, []) for word in own), key=len, default=[])
        more = (each for each in rarest if own <= each and len(each) <= len(own) + _MOST_ADDED)
        for others in (*fewer, *more):
            for other in self._by_words.get(others, ()):
                if not _head(name).isdisjoint(_head(other)):
                    yield other

    @cached_property
    def _by_words(self) -> dict[frozenset[str], list[str]]:
        return grouped(self._run.names("entities"), lambda name: frozenset(words(name)))

    @cached_property
    def _with_word(self) -> dict[str, list[frozenset[str]]]:
        found = defaultdict(list)
        for name_words in self._by_words:
            for word in name_words:
                found[word].append(name_words)
        return found

    @cached_property
    def _by_numerals(self) -> dict[tuple[str, ...], _Spellings]:
        """Names with different numerals, such as a king and his heir, are never alike."""
        groups: dict[tuple[str, ...], _Spellings] = defaultdict(_Spellings)
        for name in sorted(self._run.names("entities")):
            group = groups[tuple(numerals(own := sorted(words(name))))]
            group.texts.append(" ".join(own))
            group.entities.append(name)
        return groups


def _pieces(text: str) -> Iterable[str]:
    """Spellings that are alike enough always share one of these."""
    padded = text.center(len(text) + 2 * (_PIECE - 1))
    return dict.fromkeys(padded[at : at + _PIECE] for at in range(len(padded) - _PIECE + 1))


def _head(name: str) -> set[str]:
    return set(words(re.split("[,(]", name)[0]))


def _rest_is_alike(first: list[str], second: list[str]) -> bool:
    """Long names can differ in one short word, such as "head of the board of BMW" and "of SAP"."""
    rests = (
        "".join(word for word in first if word not in second),
        "".join(word for word in second if word not in first),
    )
    return not all(rests) or fuzz.ratio(*rests) >= _LEAST_LIKENESS_OF_REST
