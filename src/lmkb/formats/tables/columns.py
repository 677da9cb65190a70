"""The columns that a reader wants, and how they are found among a table's names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lmkb.core.names import folded
from lmkb.formats.options import Layout, Unclear

_REMARK = re.compile(r"(?<=\w) ?\(.*\)")

Places = dict[str, int]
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

    line: int
    exact: bool
    """Its cells were neither trimmed nor normalised."""


class Line(NamedTuple):
    """A row as a file has it."""

    number: int
    cells: list[str]
    exact: bool = False


@dataclass(frozen=True)
class Wanted:
    """What is to be read, from where."""

    path: Path
    columns: Sequence[Column]
    layout: Layout
    remark: Callable[[str], None]

    @property
    def required(self) -> list[Column]:
        return [column for column in self.columns if column.required]

    def places_in(self, names: Sequence[str]) -> Places:
        """Those of the columns that these names hold."""
        keys = [key_of(name) for name in names]
        chosen = dict(zip(self.required, self.layout.columns or (), strict=False))
        places: Places = {}
        for column in self.columns:
            for key in [key_of(chosen[column])] if column in chosen else column.keys:
                if key in keys and keys.index(key) not in places.values():
                    places[column.name] = keys.index(key)
                    break
        return places

    def is_complete(self, places: Places) -> bool:
        return all(column.name in places for column in self.required)

    def numbered(self) -> Places | None:
        """The places that the user gave by number."""
        given = self.layout.columns
        if not given or not all(each.isdecimal() and int(each[:9]) > 0 for each in given):
            return None
        return {c.name: int(each[:9]) - 1 for c, each in zip(self.required, given, strict=True)}

    def check_unique(self, names: Sequence[str], places: Places) -> None:
        keys = [key_of(name) for name in names]
        for column in self.required:
            if keys.count(keys[place := places[column.name]]) > 1:
                raise Unclear(
                    f"{self.path} has two columns named {names[place].strip()!r}",
                    "rename one",
                    "their numbers as --columns S,P,O",
                )

    def not_found(self, names: Sequence[str]) -> Unclear:
        wanted = self.layout.columns or [column.name for column in self.required]
        return Unclear(
            f"Cannot find the columns {', '.join(wanted)} in {self.path}, which has {shown(names)}",
            "name them so",
            "their names or numbers as --columns S,P,O",
        )


def key_of(name: str) -> str:
    return "".join(filter(str.isalnum, folded(_REMARK.sub("", name[:200]))))


def shown(cells: Sequence[str]) -> str:
    return ", ".join(repr(cell.strip()[:30]) for cell in cells[:8]) + ", …" * (len(cells) > 8)
