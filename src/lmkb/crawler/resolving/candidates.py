"""The known entities that a mention may mean, found by name, alias and description."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from lmkb.core.mentions import Mention
from lmkb.core.names import bare_name, qualifier_of
from lmkb.store import terms
from lmkb.store.writer import Writer
from lmkb.text import joined, name_key, read_name, without_brackets, words
from lmkb.text.series import numbered
from lmkb.text.tokenising import find_words

_NAMESAKES_SHOWN = 10
_OTHERS_SHOWN = 4
_RARE = 10
"""A part of a name that more entities have leads to none of them."""
_RARE_WORD = 5
"""The same for a word, which is a weaker clue, and of which a mention has many."""
_SHORTEST_WORD, _STEM = 4, 7
_SHORTEST_INITIALS = 3
_LONGEST_NAME = 200
_MOST_WORDS_TO_DROP_ANY = 4

# The first character of a term says what it is.
_NAME, _PART, _WORD, _WORD_OF_NAMESAKE = "=", "<", "~", "+"


class _Keys(NamedTuple):
    """What a name is looked up by."""

    whole: frozenset[str]
    """Its spellings, with and without a qualifier, a legal form or a title."""
    parts: frozenset[str]
    """The name less one word, and its initials."""


class Candidates:
    """An index of a run's entities. No look-up reads more than a fixed number of them."""

    def __init__(self, writer: Writer, language: str) -> None:
        self._writer, self._run, self._language = writer, writer.run, language

    def add_name(self, entity: str, name: str) -> None:
        """Let an entity be found by its name, or by an alias."""
        whole, parts = _keys(name, self._language)
        found_by = _marked(_NAME, whole) + _marked(_PART, parts) + _marked(_WORD, _telling(name))
        terms.add_terms(self._writer, entity, found_by)

    def add_description(self, entity: str, description: str) -> None:
        """Let an entity be found by its description."""
        found_by = _marked(_WORD, _telling(description))
        if qualifier_of(entity):
            found_by += _among_namesakes(Mention(entity, description))
        terms.add_terms(self._writer, entity, found_by)

    def find(self, mention: Mention, ruled_out: Collection[str]) -> tuple[Mention, ...]:
        """The entities of the same name or, once those are ruled out, the others that are like it.

        Most mentions mean an entity of their own name, and so need not pay for seeing the others.
        """

        def left(found: Iterable[Mention]) -> tuple[Mention, ...]:
            return tuple(each for each in found if each.name not in ruled_out)

        return left(self._namesakes(mention)) or left(self._others(mention, ruled_out))

    def _namesakes(self, mention: Mention) -> list[Mention]:
        """The first bearers of the name, and the later ones that a word singles out.

        If every new bearer were a candidate, n that come at once would take n rounds.
        """
        numbers: set[int] = set()
        for term in _marked(_NAME, _keys(mention.name, self._language).whole):
            numbers.update(terms.oldest_under(self._run, term, _NAMESAKES_SHOWN))
        if len(numbers) >= _NAMESAKES_SHOWN:
            numbers |= self._under(_among_namesakes(mention), _RARE_WORD)
        return _likeliest(mention, self._described(numbers), _NAMESAKES_SHOWN)

    def _others(self, mention: Mention, ruled_out: Collection[str]) -> list[Mention]:
        whole, parts = _keys(mention.name, self._language)
        named_alike = self._under(_marked(_PART, whole) + _marked(_NAME, parts), _RARE)
        sharing_a_word = self._under(_marked(_WORD, _words_of(mention)), _RARE_WORD) - named_alike
        alike = [each for each in self._described(sharing_a_word) if _resembles(mention, each)]
        found = self._described(named_alike) + _more_alike_than_ruled_out(mention, alike, ruled_out)
        possible = [each for each in found if not _differ_in_number(mention.name, each.name)]
        return _likeliest(mention, possible, _OTHERS_SHOWN)

    def _under(self, wanted: Iterable[str], most: int) -> set[int]:
        """The entities under each term that no more than this many have."""
        lists = (terms.oldest_under(self._run, term, most + 1) for term in wanted)
        return {number for numbers in lists if len(numbers) <= most for number in numbers}

    def _described(self, numbers: Iterable[int]) -> list[Mention]:
        found = (terms.described(self._run, number) for number in numbers)
        return [Mention(name, description or qualifier_of(name)) for name, description in found]


def _marked(kind: str, keys: Iterable[str]) -> list[str]:
    return [kind + key for key in keys]


def _among_namesakes(mention: Mention) -> list[str]:
    """A word that is common in the run may still be rare among the bearers of one name."""
    name = name_key(bare_name(mention.name[:_LONGEST_NAME]))
    return _marked(f"{_WORD_OF_NAMESAKE}{name} ", _telling(mention.description))


@lru_cache(2_000)
def _keys(name: str, language: str) -> _Keys:
    name = name[:_LONGEST_NAME]
    read = read_name(name, language)
    said = [word for word in words(without_brackets(name)) if word != "the"]
    droppable = range(len(said)) if len(said) <= _MOST_WORDS_TO_DROP_ANY else (0, len(said) - 1)
    parts = {joined(said[:at] + said[at + 1 :]) for at in droppable} - {""}
    initials = {each for each in read.initials if len(each) >= _SHORTEST_INITIALS}
    return _Keys(read.whole | read.bare | read.place, frozenset(parts | initials))


@lru_cache(10_000)
def _telling(text: str) -> frozenset[str]:
    """The beginnings of its words. In most languages, short ones in lower case say nothing."""
    return frozenset(
        word[:_STEM]
        for word, start, _ in find_words(text[:_LONGEST_NAME])
        if len(word) >= _SHORTEST_WORD or word.isdigit() or (start and text[start].isupper())
    )


def _words_of(mention: Mention) -> frozenset[str]:
    return _telling(mention.name) | _telling(mention.description)


def _in_common(mention: Mention, other: Mention) -> int:
    return len(_telling(mention.description) & _telling(other.description))


def _resembles(mention: Mention, other: Mention) -> bool:
    """Whether the descriptions mostly agree, or do so in a word while the names do too."""
    common = _in_common(mention, other)
    if _telling(bare_name(mention.name)) & _telling(bare_name(other.name)):
        return common > 0
    longer = max(len(_telling(each.description)) for each in (mention, other))
    return common >= max(2, longer / 2)


def _more_alike_than_ruled_out(
    mention: Mention, alike: Iterable[Mention], ruled_out: Collection[str]
) -> list[Mention]:
    """A likeness that has misled twice is no clue: many things are an "episode of Friends"."""
    likeness = {each: len(_words_of(mention) & _words_of(each)) for each in alike}
    misleading = sorted(count for each, count in likeness.items() if each.name in ruled_out)
    least = misleading[-2] if len(misleading) > 1 else 0
    return [each for each, count in likeness.items() if count > least]


def _differ_in_number(name: str, other: str) -> bool:
    """Darius I is not Darius II, however alike they are described."""
    first, second = numbered(bare_name(name)), numbered(bare_name(other))
    if first is None or second is None:
        return False
    return first.series == second.series and first.number != second.number


def _likeliest(mention: Mention, found: Iterable[Mention], count: int) -> list[Mention]:
    def unlikeliness(each: Mention) -> tuple[int, bool, str]:
        return -_in_common(mention, each), each.name != mention.name, each.name

    return sorted(found, key=unlikeliness)[:count]
