"""A table of a TOML file, read so that each complaint says where it is."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from lmkb.core.errors import InputError, suggestion
from lmkb.core.options import Kind, Options, read

T = TypeVar("T", bound=Options)

_FLAG = re.compile(r"(?<![\w'/-])--([a-z]+(?:-[a-z]+)*)")


@dataclass(frozen=True)
class TomlTable:
    """The values of one table, with its place in the file."""

    file: Path
    place: str
    values: Mapping[str, Any]

    def error(self, message: str) -> InputError:
        """An error that names the file and the table."""
        where = f"{self.file}, {self.place}" if self.place else self.file
        return InputError(f"{where}: {message}")

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Locate the errors of the block, and spell their flags as keys."""
        try:
            yield
        except InputError as error:
            raise self.error(_FLAG.sub(lambda x: x[1].replace("-", "_"), str(error))) from None

    def with_known_keys(self, known: Collection[str]) -> Self:
        """The table with its keys in their usual spelling, if all are known."""
        values = {}
        for key, value in self.values.items():
            name = key.strip().lower().replace("-", "_")
            if name in values:
                raise self.error(f"{name} is given twice: keep one.")
            if name not in known:
                raise self._unknown(key, name, known)
            values[name] = value
        return replace(self, values=values)

    def get(self, key: str, kind: Kind, default: Any = None) -> Any:
        """One value, checked."""
        with self.locating_errors():
            return read(key, kind, self.values[key]) if key in self.values else default

    def read_as(self, kind: type[T]) -> T:
        """The table as settings of one class."""
        with self.locating_errors():
            return kind.of(self.values)

    def among(self, keys: Collection[str]) -> dict[str, Any]:
        """The values of those keys that the table has."""
        return {key: value for key, value in self.values.items() if key in keys}

    def path(self, given: str) -> Path:
        """A path that is relative to the file."""
        return self.file.parent / Path(given).expanduser()

    def table(self, key: str, known: Collection[str]) -> Self:
        """The table [key], which is empty if the file has none."""
        return self._child(f"[{key}]", self.values.get(key, {})).with_known_keys(known)

    def named_tables(self, key: str, known: Collection[str]) -> dict[str, Self]:
        """The tables [key.NAME], by name."""
        tables = self.values.get(key, {})
        if not isinstance(tables, dict) or not all(isinstance(x, dict) for x in tables.values()):
            raise self.error(f"Each of the {key} needs a name: head it [{key}.NAME].")
        return {
            name: self._child(f"[{key}.{name}]", table).with_known_keys(known)
            for name, table in tables.items()
        }

    def _unknown(self, key: str, name: str, known: Collection[str]) -> InputError:
        return self.error(f"There is no key {key!r}; {suggestion(name, known)}")

    def _child(self, place: str, values: Any) -> Self:
        child = replace(self, place=place, values=values)
        if not isinstance(values, dict):
            raise child.error(f"This must be one table of keys and values, not {values!r:.60}.")
        return child
