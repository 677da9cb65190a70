"""The columns that a reader wants, and how they are found among a table's names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError, suggestion
from lmkb.core.names import folded
from lmkb.core.wording import listed
from lmkb.formats.options import Layout, UnclearInput

_REMARK = re.compile(r"(?<=\w) ?\(.*\)")

Positions = dict[str, int]
"""The position of each wanted column that a table has."""

LABEL = " label"
"""After a wanted column's name, it stands for the column that names its ids."""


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

    __slots__ = ("aliases", "exact", "headings", "ids", "line")

    def __init__(
        self, cells: Mapping[str, str], line: int, exact: bool, headings: Mapping[str, str]
    ) -> None:
        self.update(cells)
        self.line, self.exact = line, exact
        """An exact row's cells are neither trimmed nor normalised."""
        self.headings = headings
        """What the file calls each column. It is empty where the table has no header."""
        self.ids: dict[str, str] = {}
        """The id behind each cell that was taken from a column of labels."""
        self.aliases: dict[str, list[str]] = {}
        """The further names of each cell that the file gives as a list of names."""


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

    def by_position(self, used: Sequence[int], names: Sequence[str]) -> Positions | None:
        """Give the columns without a known name the positions that are left, in order."""
        labels = labels_in(names)
        used = [at for at in used if at not in labels.values()]
        ids = {label: at for at, label in labels.items()}
        named = {name: ids.get(at, at) for name, at in self.positions_in(names).items()}
        columns = [column.name for column in self.columns if column.positional]
        if not len(self.required) <= len(used) <= len(columns):
            return None
        free = (at for at in used if at not in named.values())
        unnamed = (name for name in columns if name not in named)
        positions = named | dict(zip(unnamed, free, strict=False))
        # In `source, target, weight`, the column that is left over is no predicate.
        in_order = [positions[name] for name in columns if name in positions] == used
        return positions if self.is_complete(positions) and in_order else None

    def with_labels(self, names: Sequence[str], positions: Positions) -> Positions:
        """Add the column `XLabel` to each column `X`, unless the user has chosen the columns."""
        if self.layout.columns:
            return positions
        positions = dict(positions)
        for pair in labels_in(names).items():
            for column in self.required:
                if positions.get(column.name) in pair:
                    positions[column.name], positions[column.name + LABEL] = pair
        return positions

    def locate(self, names: Sequence[str]) -> Positions:
        """The columns under what is certain to be a header: by number, name or else position."""
        positions = self.numbered() or self.positions_in(names)
        if not self.is_complete(positions) and not self.layout.columns:
            positions = self.by_position(range(len(names)), names) or {}
        if not self.is_complete(positions) or max(positions.values()) >= len(names):
            raise self.not_found(names)
        return self.with_labels(names, positions)

    def choose(self, kind: str, tables: Mapping[str, bool]) -> str:
        """One of a file's tables or lists, each of which comes with whether its columns fit."""
        if asked := self.layout.table:
            for name in sorted(tables, key=lambda name: name != asked):
                if name.casefold() == asked.casefold():
                    return name
            raise InputError(f"{self.path} has no {kind} {asked!r}; {suggestion(asked, tables)}")
        fitting = [name for name, fits in tables.items() if fits] or list(tables)
        if len(fitting) > 1:
            raise UnclearInput(
                f"{self.path} has several {kind}s that could be meant ({listed(fitting)})",
                "keep only one",
                "its name as --table",
            )
        if len(tables) > 1:
            self.remark(f"Of the {kind}s in {self.path.name}, only {fitting[0]!r} is read.")
        return fitting[0]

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
        if len(wanted) == 1:
            return UnclearInput(
                f"{self.path} is a table ({shown(names)}) without a column named {wanted[0]}",
                f"write {wanted[0]} at the top of the column or list of names",
                "--columns",
            )
        flag = "their names or numbers as --columns " + ",".join(
            column.name[0].upper() for column in self.required
        )
        if "predicate" in wanted:
            flag += ", or --predicate NAME for a table of one relation"
        cause = f"Cannot find the columns {', '.join(wanted)} in {self.path}"
        cause += f", which has {shown(names)}"
        found = self.positions_in(names)
        missing = [column.name for column in self.required if column.name not in found]
        if found and missing:
            cause += f" but none for {listed(missing)}"
        return UnclearInput(cause, "name them so", flag)


def labels_in(names: Sequence[str]) -> dict[int, int]:
    """The position of each column `X` that has a column `XLabel`, with the position of that."""
    places = {key_of(name): at for at, name in enumerate(names)}
    return {
        at: places[f"{key}label"] for key, at in places.items() if key and f"{key}label" in places
    }


def headings_of(names: Sequence[str], positions: Positions) -> dict[str, str]:
    """What a header calls each of the columns that were found."""
    return {name: names[at].strip() for name, at in positions.items() if at < len(names)}


def key_of(name: str) -> str:
    """A column's name without case, accents, punctuation or a remark in brackets."""
    return "".join(filter(str.isalnum, folded(_REMARK.sub("", name[:200]))))


def shown(cells: Sequence[str]) -> str:
    """The start of a row, for a message."""
    first = ", ".join(repr(cell.strip()[:30]) for cell in cells[:8])
    return f"{first}, …" if len(cells) > 8 else first
