"""The objects of a conformed run as the values of a table or a graph."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from lmkb.core.records import Fact
from lmkb.schemas.schema import schema_of
from lmkb.schemas.stored import StoredValues
from lmkb.schemas.values import TypedValue
from lmkb.store.run import Run

_LARGEST_INTEGER = 2**63 - 1


class Cell(NamedTuple):
    """A value, and what its text said beside it."""

    value: str | int | float | bool | date
    unit: str | None = None
    qualifier: str | None = None
    """`about`, `over` or `under`."""


class CellReader:
    """Gives each object the type of its predicate. Without a schema, all are text."""

    def __init__(self, run: Run) -> None:
        schema = schema_of(run)
        self.predicates = schema.predicates if schema else {}
        self._values, self._class_predicate = StoredValues(run), run.class_predicate

    def cell(self, fact: Fact) -> Cell:
        """The fact's object as a value, or else as the text that it is."""
        typed = self._values.of(fact)
        if typed is None or (value := _value(typed, self.predicates[fact.predicate].type)) is None:
            return Cell(fact.object)
        return Cell(value, typed.unit or None, typed.hedge or None)

    def takes_one(self, predicate: str) -> bool | None:
        """Whether a subject has at most one value. None where the run does not say."""
        if predicate == self._class_predicate:
            return False
        declared = self.predicates.get(predicate)
        return not declared.takes_several if declared else None


def _value(typed: TypedValue, type: str) -> int | float | bool | date | None:
    """None for a date that is no day of the years 1 to 9999, since few programs have such dates."""
    if type == "boolean":
        return bool(typed.number)
    if type == "date":
        with suppress(ValueError, OverflowError):
            return date(int(typed.number), typed.month or 0, typed.day or 0)
        return None
    if type in ("integer", "year") and abs(typed.number) <= _LARGEST_INTEGER:
        return int(typed.number)
    return float(typed.number)
