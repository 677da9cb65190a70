"""The columns that a reader wants, and how they are found among a table's names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lmkb.core.names import folded
from lmkb.formats.options import Layout, UnclearInput

_REMARK = re.compile(r"(?<=\w) ?\(.*\)")

Positions = dict[str, int]
"""The position of each wanted column that a table has."""


class Column:
    """A wanted column with its usual names, best first. Case, accents and punctuation aside."""

    def __init__(
        self, name: str, *aliases: str, required: bool = True, positional: bool = True
    ) -> None:
        self.name = name
        self.keys = [key_of(each) for each in (name, *aliases, f"{name}s")]
        self.required = required
        self.positional = positional
        """Whether a table without a header can have it, in the order of the wanted columns."""


class Row(dict[str, str]):
    """Text by column name. An optional column that the table lacks has no key."""

    def __init__(self, cells: dict[str, str], line: int, exact: bool) -> None:
        super().__init__(cells)
        self.line, self.exact = line, exact
        """An exact row's cells are neither trimmed nor normalised."""


class RawRow(NamedTuple):
    """All the cells of a row, before it is known which column is which."""

    number: int
    cells: list[str]
    exact: bool = False


@dataclass(frozen=True)
class TableRequest:
    """What is to be read, from where."""

    path: Path
    columns: Sequence[Column]
    layout: Layout
    remark: Callable[[str], None]

    @cached_property
    def required(self) -> list[Column]:
        """The columns that the table must have."""
        return [column for column in self.columns if column.required]

    def positions_in(self, names: Sequence[str]) -> Positions:
        """Those of the columns that these names hold."""
        keys = [key_of(name) for name in names]
        chosen = dict(zip(self.required, self.layout.columns or (), strict=False))
        positions: Positions = {}
        for column in self.columns:
            for key in [key_of(chosen[column])] if column in chosen else column.keys:
                if key in keys and keys.index(key) not in positions.values():
                    positions[column.name] = keys.index(key)
                    break
        return positions

    def is_complete(self, positions: Positions) -> bool:
        """Whether every required column was found."""
        return all(column.name in positions for column in self.required)

    def numbered(self) -> Positions | None:
        """The positions that the user gave by number."""
        given = self.layout.columns
        if not given or not all(each.isdecimal() and int(each[:9]) > 0 for each in given):
            return None
        return {c.name: int(each[:9]) - 1 for c, each in zip(self.required, given, strict=True)}

    def check_unique(self, names: Sequence[str], positions: Positions) -> None:
        """Refuse a header that names a required column twice."""
        keys = [key_of(name) for name in names]
        for column in self.required:
            if keys.count(keys[place := positions[column.name]]) > 1:
                raise UnclearInput(
                    f"{self.path} has two columns named {names[place].strip()!r}",
                    "rename one",
                    "their numbers as --columns S,P,O",
                )

    def not_found(self, names: Sequence[str]) -> UnclearInput:
        """The error for a table whose columns have these other names."""
        wanted = self.layout.columns or [column.name for column in self.required]
        return UnclearInput(
            f"Cannot find the columns {', '.join(wanted)} in {self.path}, which has {shown(names)}",
            "name them so",
            "their names or numbers as --columns S,P,O",
        )


def key_of(name: str) -> str:
    """A column's name without case, accents, punctuation or a remark in brackets."""
    return "".join(filter(str.isalnum, folded(_REMARK.sub("", name[:200]))))


def shown(cells: Sequence[str]) -> str:
    """The start of a row, for a message."""
    first = ", ".join(repr(cell.strip()[:30]) for cell in cells[:8])
    return f"{first}, …" if len(cells) > 8 else first
