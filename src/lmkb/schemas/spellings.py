"""Finding a predicate or a class in whatever spelling it came."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from lmkb.core.names import folded
from lmkb.text import joined, predicate_words, words
from lmkb.text.predicates import stem

T = TypeVar("T")


def spelling_key(wording: str) -> str:
    """Equal for `foundedYear`, `founded_year` and "Founded year"."""
    return joined(words(predicate_words(wording))) or folded(wording)


def loose_key(wording: str) -> str:
    """Equal for `founder`, `founders` and `hasFounder` too. Every preposition counts."""
    parts = words(predicate_words(wording))
    # "Is parent" may well mean the opposite of "has parent", so "is" goes only from a phrase.
    if (len(parts) > 1 and parts[0] == "has") or (len(parts) > 2 and parts[0] == "is"):
        parts = parts[1:]
    return joined(map(stem, parts)) or folded(wording)


class Spellings(Generic[T]):
    """What each of some wordings stands for. No two meanings may share a `spelling_key`."""

    def __init__(self, meanings: Iterable[tuple[str, T]]) -> None:
        self._strict: dict[str, T] = {}
        self._loose: dict[str, set[T]] = {}
        for wording, meaning in meanings:
            self._strict[spelling_key(wording)] = meaning
            self._loose.setdefault(loose_key(wording), set()).add(meaning)

    def find(self, wording: str) -> T | None:
        """Its meaning. None where it has none, or is as near to one as to another."""
        if (key := spelling_key(wording)) in self._strict:
            return self._strict[key]
        near = self._loose.get(loose_key(wording), set())
        return next(iter(near)) if len(near) == 1 else None
