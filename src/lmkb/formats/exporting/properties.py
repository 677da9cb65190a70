"""A subject's facts as properties: a typed value, or a list of them, for each predicate."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from lmkb.core.records import Fact
from lmkb.formats.exporting.values import Cell, CellReader
from lmkb.text import is_value

_LIST_SEPARATOR = "; "
_EXTRAS = ("unit", "qualifier")
"""The fields of a `Cell` that get a column of their own."""
_VERDICT_RANKS = {"supported": 1, "contradicted": -1}
_SAMPLED = 50
_FEWEST_FURTHER_VALUES = 2
_FURTHER_VALUES_A_SUBJECT = 0.1


class Column(NamedTuple):
    """One property, as a table or a graph declares it."""

    name: str
    type: type
    """That of each value: `str`, `int`, `float`, `bool` or `date`."""
    is_list: bool
    has_semicolon: bool = False
    """Whether some value has one, so that a list of them is ambiguous as text."""


@dataclass
class _Usage:
    """What the chosen facts of one predicate are like."""

    subjects: int = 0
    values: int = 0
    figures: int = 0
    """Of the first few values, those that are dates or numbers."""
    types: set[type] = field(default_factory=set)
    extras: set[str] = field(default_factory=set)
    """Those of `_EXTRAS` that some value has."""
    has_semicolon: bool = False

    def add(self, facts: Sequence[Fact], cells: Sequence[Cell]) -> None:
        """Count the values of one subject."""
        self.subjects += 1
        for fact, cell in zip(facts, cells, strict=True):
            self.values += 1
            if self.values <= _SAMPLED:
                self.figures += not isinstance(cell.value, str) or is_value(fact.object)
            self.types.add(type(cell.value))
            self.extras.update(name for name in _EXTRAS if getattr(cell, name))
            self.has_semicolon |= ";" in fact.object

    @property
    def type(self) -> type:
        """The narrowest type that holds every value."""
        if len(self.types) == 1:
            return next(iter(self.types))
        return float if self.types == {int, float} else str

    @property
    def holds_figures(self) -> bool:
        """Whether most values are dates or numbers."""
        return self.figures > min(self.values, _SAMPLED) / 2

    @property
    def often_has_several(self) -> bool:
        """Whether a second value is too common to be a slip."""
        least = max(_FEWEST_FURTHER_VALUES, self.subjects * _FURTHER_VALUES_A_SUBJECT)
        return self.values - self.subjects >= least


class Properties:
    """The columns that some facts need, and each subject's values for them."""

    def __init__(
        self,
        facts: Iterable[Fact],
        reader: CellReader,
        *,
        taken: Iterable[str],
        takes_one: Mapping[str, bool] | None = None,
        naming: Callable[[str], str] = str,
    ) -> None:
        """No column gets a name that is `taken`. `takes_one` is what is known of the predicates."""
        self._reader, self._takes_one = reader, takes_one or {}
        self._names = {name.casefold() for name in taken}
        self.rivals: Counter[str] = Counter()
        """For each predicate, the number of subjects whose best value was chosen among several."""
        usages = defaultdict[str, _Usage](_Usage)
        for _, own in by_subject(facts):
            for predicate, given in own.items():
                usages[predicate].add(given, [reader.cell(fact) for fact in given])
        places = {name: at for at, name in enumerate(reader.predicates)}
        order = sorted(usages, key=lambda x: (places.get(x, len(places)), -usages[x].subjects, x))
        self._columns = {x: {"value": self._column(x, naming(x), usages[x])} for x in order}
        """For each predicate, the column of each field of its cells."""
        for predicate, columns in self._columns.items():
            columns |= self._extra_columns(columns["value"], usages[predicate])
        self.columns = [each for columns in self._columns.values() for each in columns.values()]

    def of(self, own: Mapping[str, list[Fact]]) -> list[Any]:
        """One subject's value for each of `columns`, or None where it has none."""
        found: dict[str, Any] = {}
        for predicate, given in own.items():
            column = self._columns[predicate]["value"]
            facts = sorted(given, key=_merit, reverse=True)
            if len(facts) > 1 and not column.is_list:
                self.rivals[predicate] += 1
                del facts[1:]
            cells = [self._cell(fact, column) for fact in facts]
            for part, each in self._columns[predicate].items():
                values = [getattr(cell, part) for cell in cells]
                found[each.name] = values if each.is_list else values[0]
        return [found.get(column.name) for column in self.columns]

    def _cell(self, fact: Fact, column: Column) -> Cell:
        if column.type is str:
            return Cell(fact.object)
        cell = self._reader.cell(fact)
        if column.type is float and isinstance(cell.value, int):
            return cell._replace(value=float(cell.value))
        return cell

    def _column(self, predicate: str, name: str, usage: _Usage) -> Column:
        is_list = usage.values > usage.subjects and not self._has_one(predicate, usage)
        return Column(self._unique(name), usage.type, is_list, usage.has_semicolon)

    def _extra_columns(self, column: Column, usage: _Usage) -> dict[str, Column]:
        """A column of text needs none, since its cells keep their unit and qualifier."""
        return {
            extra: column._replace(name=self._unique(f"{column.name}_{extra}"), type=str)
            for extra in _EXTRAS
            if extra in usage.extras and column.type is not str
        }

    def _has_one(self, predicate: str, usage: _Usage) -> bool:
        """Whether several values of one subject are rivals."""
        if (declared := self._reader.takes_one(predicate)) is not None:
            return declared
        if usage.holds_figures:
            return True
        return self._takes_one.get(predicate, not usage.often_has_several)

    def _unique(self, name: str) -> str:
        """Databases and spreadsheets take names that differ only in case for the same."""
        unique, number = name or "_", 1
        while unique.casefold() in self._names:
            number += 1
            unique = f"{name}_{number}"
        self._names.add(unique.casefold())
        return unique


def by_subject(facts: Iterable[Fact]) -> Iterator[tuple[str, dict[str, list[Fact]]]]:
    """Each subject with its facts by predicate, from facts that come by subject."""
    for subject, own in groupby(facts, attrgetter("subject")):
        yield subject, by_predicate(own)


def by_predicate(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    """The facts of each predicate, in the order given."""
    grouped: dict[str, list[Fact]] = {}
    for fact in facts:
        grouped.setdefault(fact.predicate, []).append(fact)
    return grouped


def as_text(values: Iterable[object]) -> str:
    """A list in a format that has none."""
    return _LIST_SEPARATOR.join(map(spelt, values))


def spelt(value: object) -> str:
    """A value as text, in the way of XML and JSON."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _merit(fact: Fact) -> tuple[float, ...]:
    """A correction outranks the score, and the other figures only break ties."""
    return (
        fact.correction is not None,
        -1 if fact.score is None else fact.score,
        _VERDICT_RANKS.get(fact.verdict or "", 0),
        fact.support or 0,
        fact.confidence or 0,
    )
