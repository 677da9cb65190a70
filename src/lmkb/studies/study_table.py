"""A table of a study's file."""

from collections.abc import Collection
from typing import Self

from lmkb.core.errors import InputError
from lmkb.core.toml_table import TomlTable
from lmkb.studies.design import SHARED


class StudyTable(TomlTable):
    """A table that may list cases, and that knows where a misplaced key belongs."""

    def cases(self, known: Collection[str]) -> list[Self]:
        """The tables in the list `cases`, or else one that is empty."""
        tables = self.values.get("cases", [{}])
        if not tables or not isinstance(tables, list):
            raise self.error('cases takes a list of tables, such as [{ language = "de" }].')
        return [
            self._child(f"case {number} of {self.place}", table).with_known_keys(known)
            if "cases" in self.values
            else self._child(self.place, table)
            for number, table in enumerate(tables, 1)
        ]

    def _unknown(self, key: str, name: str, known: Collection[str]) -> InputError:
        if name in SHARED:
            return self.error(f"{name} holds for the whole study: move it to [budget].")
        return super()._unknown(key, name, known)
