"""A table of a study's file, read so that each complaint says where it is."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from lmkb.core.errors import InputError, suggestion
from lmkb.core.options import Kind, read
from lmkb.studies.design import SHARED

_FLAG = re.compile(r"(?<![\w'/-])--([a-z]+(?:-[a-z]+)*)")


@dataclass(frozen=True)
class Section:
    file: Path
    place: str
    values: Mapping[str, Any]

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}{f', {self.place}' * bool(self.place)}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Locate the errors of the block, and spell their flags as keys."""
        try:
            yield
        except InputError as error:
            raise self.error(_FLAG.sub(lambda x: x[1].replace("-", "_"), str(error))) from None

    def holding(self, known: Collection[str]) -> Self:
        """The table with its keys in their usual spelling, if all are known."""
        values = {}
        for key, value in self.values.items():
            name = key.strip().lower().replace("-", "_")
            if name in values:
                raise self.error(f"{name} is given twice: keep one.")
            if name in SHARED and name not in known:
                raise self.error(f"{name} holds for the whole study: move it to [budget].")
            if name not in known:
                raise self.error(f"There is no key {key!r}; {suggestion(name, known)}")
            values[name] = value
        return replace(self, values=values)

    def get(self, key: str, kind: Kind, default: Any = None) -> Any:
        with self.blamed():
            return read(key, kind, self.values[key]) if key in self.values else default

    def among(self, keys: Collection[str]) -> dict[str, Any]:
        return {key: value for key, value in self.values.items() if key in keys}

    def path(self, given: str) -> Path:
        return self.file.parent / Path(given).expanduser()

    def table(self, key: str, known: Collection[str]) -> Self:
        return self._child(f"[{key}]", self.values.get(key, {})).holding(known)

    def named_tables(self, key: str, known: Collection[str]) -> dict[str, Self]:
        tables = self.values.get(key, {})
        if not isinstance(tables, dict) or not all(isinstance(x, dict) for x in tables.values()):
            raise self.error(f"Each of the {key} needs a name: head it [{key}.NAME].")
        return {
            name: self._child(f"[{key}.{name}]", table).holding(known)
            for name, table in tables.items()
        }

    def cases(self, known: Collection[str]) -> list[Self]:
        tables = self.values.get("cases", [{}])
        if not tables or not isinstance(tables, list):
            raise self.error('cases takes a list of tables, such as [{ language = "de" }].')
        return [
            self._child(f"case {number} of {self.place}", table).holding(known)
            if "cases" in self.values
            else self._child(self.place, table)
            for number, table in enumerate(tables, 1)
        ]

    def _child(self, place: str, values: Any) -> Self:
        child = replace(self, place=place, values=values)
        if not isinstance(values, dict):
            raise child.error(f"This must be one table of keys and values, not {values!r:.60}.")
        return child
