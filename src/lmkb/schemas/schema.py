"""The record of a schema, and how a run keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from lmkb.store.run import Run

VALUE_TYPES = ("text", "integer", "number", "year", "date", "quantity", "boolean")
"""Any other type is the name of a class."""


@dataclass(frozen=True)
class Class:
    """A kind of entity."""

    name: str
    description: str | None = None
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Predicate:
    """A relation, with the wordings that stand for it."""

    name: str
    description: str | None = None
    of: str | None = None
    """The class of its subjects."""
    type: str = "text"
    """One of `VALUE_TYPES`, or the class of its objects."""
    one: bool | None = None
    """Whether a subject has at most one value. None where the schema does not say."""
    synonyms: tuple[str, ...] = ()
    inverse: tuple[str, ...] = ()
    """Wordings that have the subject and the object the other way round."""

    @property
    def object_class(self) -> str | None:
        """The class of its objects. None where they are values or any text."""
        return None if self.type in VALUE_TYPES else self.type

    @property
    def takes_several(self) -> bool:
        """Whether a subject's values are a list. Figures are not, unless `one` says so."""
        if self.one is None:
            return self.type == "text" or self.object_class is not None
        return not self.one

    @property
    def wordings(self) -> tuple[str, ...]:
        """Its name and its synonyms."""
        return self.name, *self.synonyms


@dataclass(frozen=True)
class Schema:
    """Classes and predicates by name, in the order of their file."""

    classes: Mapping[str, Class]
    predicates: Mapping[str, Predicate]

    def as_tables(self) -> dict[str, Any]:
        """The schema in the shape of its file, which is how `Metadata.schema` holds it."""
        return {
            "classes": {name: table_of(each) for name, each in self.classes.items()},
            "predicates": {name: table_of(each) for name, each in self.predicates.items()},
        }

    @classmethod
    def of_tables(cls, tables: Mapping[str, Any]) -> Self:
        """The schema that `as_tables` gave. A user's file is checked by `read_schema` instead."""
        return cls(
            {name: Class(name, **_fields(x)) for name, x in tables["classes"].items()},
            {name: Predicate(name, **_fields(x)) for name, x in tables["predicates"].items()},
        )


def schema_of(run: Run) -> Schema | None:
    """The schema that a run conforms to, if it has one."""
    return Schema.of_tables(run.meta.schema) if run.meta.schema else None


def table_of(entry: Class | Predicate) -> dict[str, Any]:
    """The keys that a class or predicate sets in the file."""
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in vars(entry).items()
        if key != "name" and value not in (None, ())
    }


def _fields(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}
