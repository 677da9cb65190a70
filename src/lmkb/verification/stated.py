"""What a structured source states about a subject, arranged so that no fact has to meet it all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lmkb.core.iterables import grouped
from lmkb.text import same_predicate
from lmkb.text.predicates import Key, predicate_keys
from lmkb.text.searchable import Objects

_FIRST = 100
_FEW = 4
"""So many statements are sooner compared with a fact than indexed."""


@dataclass(frozen=True, slots=True)
class Statement:
    """What a source states about a subject."""

    predicates: Sequence[str]
    """The predicate's name, and then its aliases. So too for the value."""
    values: Sequence[str]
    within: Sequence[str] = ()
    """The places that the value lies in."""
    deprecated: bool = False
    """The source holds it to be wrong."""
    denied: bool = False
    """The source says that there is no value."""

    def __str__(self) -> str:
        value = "none" if self.denied else self.values[0] if self.values else "not named"
        return f"{self.predicates[0]}: {value}{' (deprecated)' if self.deprecated else ''}"


class Relevant:
    """A subject's statements on one predicate, in the source's order."""

    def __init__(self, statements: Sequence[Statement], predicate: str, language: str) -> None:
        self.statements = statements
        self._predicate, self._language = predicate, language

    def with_value(self, text: str) -> list[Statement]:
        """Those that have this value, in any letter case."""
        return self._by_value.get(text.casefold(), [])

    def near(self, spellings: Iterable[str]) -> Sequence[Statement]:
        """Those that may agree with any of the spellings. The rest are unclear or different."""
        if len(self.statements) <= _FEW:
            return self.statements
        places = set().union(*map(self._objects.near, spellings))
        return [self.statements[place] for place in sorted(places)]

    @cached_property
    def sound(self) -> list[list[Statement]]:
        """Those that are not deprecated, in groups by the source's own predicate."""
        sound = (each for each in self.statements if not each.deprecated)
        groups = grouped(sound, lambda each: each.predicates[0])
        return [groups[predicate] for predicate in sorted(groups)]

    @cached_property
    def texts(self) -> list[str]:
        """Each as a line, without repeats."""
        return list(dict.fromkeys(map(str, self.statements)))

    @cached_property
    def _by_value(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self.statements:
            for value in set(map(str.casefold, statement.values)):
                found[value].append(statement)
        return found

    @cached_property
    def _objects(self) -> Objects:
        values = ((x, place) for place, each in enumerate(self.statements) for x in each.values)
        return Objects(values, self._language, self._predicate)


class Stated:
    """All that a source states about one subject."""

    def __init__(self, statements: Sequence[Statement], language: str) -> None:
        self.statements, self._language = statements, language
        self._relevant: dict[str, Relevant] = {}
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, statement in enumerate(statements):
            for wording in statement.predicates:
                self._places[wording].append(place)
        self._wordings: defaultdict[Key, list[str]] = defaultdict(list)
        for wording in self._places:
            for key in predicate_keys(wording):
                self._wordings[key].append(wording)

    def first_values(self) -> Iterator[str]:
        """The values of the first statements, which say what kind of thing it is."""
        return (value for each in self.statements[:_FIRST] for value in each.values[:1])

    def on(self, predicate: str) -> Relevant:
        """The statements that have this predicate, in any wording."""
        if predicate not in self._relevant:
            alike = {x for key in predicate_keys(predicate) for x in self._wordings.get(key, ())}
            places = {at for x in alike if same_predicate(predicate, x) for at in self._places[x]}
            found = [self.statements[place] for place in sorted(places)]
            self._relevant[predicate] = Relevant(found, predicate, self._language)
        return self._relevant[predicate]
