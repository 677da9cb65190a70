"""The links and values in a reply whose facts are rows without keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from lmkb.core.names import bare_name, canonical
from lmkb.methods.reading.values import ROLES, containers, fields, is_damaged, values_in

LONGEST_DESCRIPTION = 200

_WIDTHS = {"links": 3, "values": 2}
_ROLES = ROLES | {"name": "object", "entity": "object", "description": "description"}
# A model may repeat the prompt's example, or head its rows with the names of the columns.
_PLACEHOLDERS = {("...", "..."), *(("predicate", each) for each in ("name", "value", "object"))}

Cells = tuple[str | None, list[Any]]
"""The key that a row stands under, if any, and its cells."""


class Row(NamedTuple):
    """A fact about the subject that was asked."""

    predicate: str
    object: str
    description: str | None
    """None for a value, and empty for a link that came without one."""


@dataclass(frozen=True, slots=True)
class Table:
    """What could be read from a reply."""

    rows: tuple[Row, ...]
    description: str | None
    """The subject's own, where the reply gives one."""
    repaired: bool
    """Whether the reply was anything but the JSON that was asked for."""


def read_rows(text: str, *, cut_off: bool, asked: str) -> Table | None:
    """Every whole row of a reply, in order; None if the reply cannot be read."""
    values, is_exact = values_in(text)
    is_as_asked = is_exact and _is_as_asked(values[0])
    if is_as_asked:
        found = [(key, cells) for key in values[0] if key in _WIDTHS for cells in values[0][key]]
    else:
        found = [each for value in values for each in _salvaged(value, None)]
    subjects = {asked, bare_name(asked)}
    rows = tuple(row for key, cells in found for row in _rows(key, cells, subjects))
    if not rows and (cut_off or not (is_as_asked or _says_nothing(values))):
        return None
    wrappers = [each for each in values if isinstance(each, dict) and _lists_in(each)]
    own = next((x for each in wrappers if isinstance(x := each.get("description"), str)), "")
    is_repaired = cut_off or not is_as_asked or len(rows) < len(found)
    return Table(rows, _description(own) or None, is_repaired)


def _is_as_asked(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(rows := value.get(key), list)
        and all(isinstance(row, list) and list(map(type, row)) == [str] * width for row in rows)
        for key, width in _WIDTHS.items()
    )


def _salvaged(value: Any, key: str | None, depth: int = 100) -> Iterator[Cells]:
    """The rows anywhere in a value. Where a bracket is missing, one lies inside another."""
    if not depth or not isinstance(value, dict | list):
        return
    if isinstance(value, dict):
        parts = fields(value, _ROLES)
        if "predicate" in parts and "object" in parts:
            if not is_damaged(value):
                described = [parts["description"]] if "description" in parts else []
                yield key, [parts["predicate"], parts["object"], *described]
            return
        for inner_key, part in value.items():
            yield from _salvaged(part, _known(inner_key) or key, depth - 1)
        return
    cells = list(takewhile(lambda cell: not isinstance(cell, dict | list), value))
    rest = value[len(cells) :]
    if len(cells) == 1 and len(rest) == 1 and not _known(cells[0]) and not is_damaged(value):
        yield key, value  # a predicate with a list of objects
        return
    if len(cells) > 1 and (len(cells) == _WIDTHS.get(key or "") if rest else not is_damaged(value)):
        yield key, cells
    for part in value:
        key = _known(part) or key if rest else key
        yield from _salvaged(part, key, depth - 1)


def _known(key: Any) -> str | None:
    return key.lower() if isinstance(key, str) and key.lower() in _WIDTHS else None


def _rows(key: str | None, cells: list[Any], subjects: set[str]) -> Iterator[Row]:
    if len(cells) > 2 and isinstance(cells[0], str) and cells[0] in subjects:
        cells = cells[1:]
    predicate, things, *rest = cells
    if not isinstance(predicate, str) or not (predicate := canonical(predicate)):
        return
    if key is None and not any(map(str.isalpha, predicate)):
        return  # Prose has brackets too, as in "[1, 2]".
    is_link = key == "links" or (key is None and bool(rest))
    description = _description(rest[0] if rest and isinstance(rest[0], str) else "")
    for thing in things if isinstance(things, list) and not is_damaged(things) else [things]:
        name = str(thing).lower() if isinstance(thing, bool) else thing
        is_named = isinstance(name, str) and (name := canonical(name))
        if is_named and (predicate.lower(), name.lower()) not in _PLACEHOLDERS:
            yield Row(predicate, name, description if is_link else None)


def _description(text: str) -> str:
    text = " ".join(canonical(text[:LONGEST_DESCRIPTION]).split())
    return "" if text == "..." else text


def _lists_in(wrapper: dict[str, Any]) -> list[Any]:
    return [part for key, part in wrapper.items() if _known(key)]


def _says_nothing(values: list[Any]) -> bool:
    """Whether empty lists stand where the rows would."""
    wrappers = [each for each in containers(values) if isinstance(each, dict)]
    lists = [part for each in wrappers for part in _lists_in(each)]
    return bool(lists) and all(part == [] and not is_damaged(part) for part in lists)
