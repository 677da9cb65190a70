"""All that one peer says about one subject, arranged to be compared with a run's facts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lmkb.core.records import Fact
from lmkb.scoring.closeness import (
    Words,
    closeness,
    content_words,
    is_same_predicate,
    shared_wording,
    words_of_predicate,
)
from lmkb.text.predicates import Key, predicate_keys

_WEIGHT_OF_LAST = 0.25
"""Of a peer's last fact, where its first has 1: the end of a long reply is guesswork."""
_MOST_ALIKE = 40
"""This bounds the work for a subject with thousands of facts. An equal object is always found."""


class Match(NamedTuple):
    """How one peer stands to one fact."""

    closeness: float
    """Of the nearest object, under any predicate."""
    strength: float
    """The closeness, lessened the later the peer says it."""
    mentioned: bool
    """Whether each of the object's words is somewhere in the peer's facts."""
    values: list[str]
    """The peer's objects for the same predicate."""


class PeerProfile:
    """A peer's predicates and objects for one subject, indexed by their words."""

    def __init__(
        self,
        statements: Sequence[tuple[str, str]],
        are_namesakes: Callable[[str, str], bool],
        *,
        in_order: bool,
    ) -> None:
        self._statements, self._are_namesakes, self._in_order = statements, are_namesakes, in_order
        self._words = [content_words(name) for _, name in statements]
        self.objects: dict[Words, int] = {}
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        self._by_predicate: defaultdict[str, list[int]] = defaultdict(list)
        for index, (predicate, _) in enumerate(statements):
            self.objects.setdefault(self._words[index], index)
            self._by_predicate[predicate].append(index)
            for word in self._words[index]:
                self._by_word[word].append(index)
        self._by_key: defaultdict[Key, list[str]] = defaultdict(list)
        for predicate in self._by_predicate:
            for key in predicate_keys(predicate):
                self._by_key[key].append(predicate)
        self._vocabulary = set(self._by_word).union(*map(words_of_predicate, self._by_predicate))

    def match(self, fact: Fact) -> Match:
        """Compare a fact with all that the peer says of its subject."""
        words, same_predicate = content_words(fact.object), self._places_of(fact.predicate)
        alike = {index for word in words for index in self._by_word.get(word, ())[:_MOST_ALIKE]}
        found = {index: shared_wording(words, self._words[index]) for index in alike}
        for index in same_predicate:
            found[index] = closeness(fact.object, self._statements[index][1])
        if words in self.objects:
            found.setdefault(self.objects[words], 1.0)
        for index in [x for x in found if self._are_namesakes(fact.object, self._statements[x][1])]:
            del found[index]
        return Match(
            closeness=max(found.values(), default=0.0),
            strength=max((x * self._weight(index) for index, x in found.items()), default=0.0),
            mentioned=words <= self._vocabulary,
            values=[self._statements[index][1] for index in same_predicate],
        )

    def _places_of(self, predicate: str) -> list[int]:
        alike = {each for key in predicate_keys(predicate) for each in self._by_key.get(key, ())}
        same = (each for each in alike if is_same_predicate(predicate, each))
        return sorted(index for each in same for index in self._by_predicate[each][:_MOST_ALIKE])

    def _weight(self, index: int) -> float:
        lateness = index / len(self._statements) if self._in_order else 0.5
        return 1 - (1 - _WEIGHT_OF_LAST) * lateness
