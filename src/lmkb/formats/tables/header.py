"""Finding the header and the data in rows of cells, be they from text or from a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from lmkb.formats.options import UnclearInput
from lmkb.formats.tables.columns import (
    Positions,
    RawRow,
    Row,
    TableRequest,
    headings_of,
    key_of,
    labels_in,
    shown,
)
from lmkb.formats.tables.writing import COMMENT

LOOKAHEAD = 200
"""The header must be among this many rows that are not empty."""

_MOST_WIDE_TITLES = 3
_FENCE = re.compile(r"\s*```\w*\s*")  # Around a table that was copied from a chat.
_NAMELESS = re.compile(r"(col|column|field|var|v|x|unnamed)?\d")


class _TableStart(NamedTuple):
    """Where the data of a table begins, and which columns it has."""

    first: int
    """The position of the header or, without one, of the first row of data."""
    positions: Positions
    width: int
    header: list[str] | None = None


def has_text(line: RawRow) -> bool:
    """Whether a row is more than empty cells."""
    return line.exact or any(map(str.strip, line.cells))


def header_in(lines: Sequence[RawRow], request: TableRequest) -> _TableStart | None:
    """The first row that names all required columns, if there is one."""
    if request.layout.header is False:
        return None
    for index, line in enumerate(lines):
        if request.is_complete(positions := request.positions_in(line.cells)):
            if len(request.required) == 1 and not _heads_list(lines, index, request):
                return None
            return _TableStart(index, positions, _width(line), line.cells)
    return None


def _heads_list(lines: Sequence[RawRow], index: int, request: TableRequest) -> bool:
    """A list of names may well hold one, such as Seed, that reads like a header."""
    if index > _MOST_WIDE_TITLES:
        return False
    line = lines[index]
    is_set_off = index == 0 or lines[index - 1].number < line.number - 1
    if _filled(line) > 1:
        return is_set_off or all(_filled(title) < _filled(line) for title in lines[:index])
    if not is_set_off:
        return False
    if request.path.suffix.lower() not in ("", ".txt"):
        return True
    # A plain list has no header, unless that is the only line in lower case.
    return [each for each in lines if "".join(each.cells).islower()] == [line]


def usual_width(lines: Sequence[RawRow]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it. Titles have no say."""
    widths = Counter(_width(line) for line in lines if _filled(line) > 1) or Counter({1: 0})
    return max(widths.items(), key=lambda item: (item[1], item[0]))


def data_in(lines: Iterable[RawRow], request: TableRequest) -> Iterator[Row]:
    """The rows without header, titles and comments."""
    rest = _with_content(lines, request)
    if not (top := list(islice(rest, LOOKAHEAD))):
        return
    named = None if request.numbered() else header_in(top, request)
    if named and named.header:
        if len(request.required) == 1 and named.header[0][:1].isupper() and named.width == 1:
            request.remark(f"{shown(named.header)} in {request.path.name} is read as its header.")
        request.check_unique(named.header, named.positions)
    start = named or _without_known_names(top, request)
    _check_titles(top[: start.first], start, request)
    positions = request.with_labels(start.header or (), start.positions)
    headings = headings_of(start.header or (), positions)
    header, width, needed = start.header, start.width, max(positions.values()) + 1
    for line in chain(top[start.first + 1 if header else start.first :], rest):
        number, cells, exact = line
        if cells == header and not exact:
            continue  # Files that were joined repeat their header.
        if len(cells) > width and _width(line) > width and len(request.columns) > 1:
            raise UnclearInput(
                f"Row {number} of {request.path} has {_width(line)} cells where "
                f"{width} are expected ({shown(cells)})",
                "put quotes around a cell that holds the separator",
                "the right --separator",
            )
        if len(cells) < needed:
            cells = cells + [""] * (needed - len(cells))
        row = Row({}, number, exact, headings)
        for name, at in positions.items():
            row[name] = cells[at]
        yield row


def _with_content(lines: Iterable[RawRow], request: TableRequest) -> Iterator[RawRow]:
    """The rows that are neither empty nor comments."""
    for line in lines:
        begins_with_word = line.cells and line.cells[0][:1].isalnum()  # A quick test for most rows.
        if begins_with_word or (has_text(line) and not _is_comment(line, request)):
            yield line


def _is_comment(line: RawRow, request: TableRequest) -> bool:
    is_fence = _FENCE.fullmatch(line.cells[0]) and _filled(line) == 1
    if not (is_fence or line.cells[0].startswith(COMMENT)) or line.exact or request.layout.raw:
        return False
    if _filled(line) >= max(len(request.required), 2):
        request.remark(f"Row {line.number} of {request.path.name} is left out as a comment.")
    return True


def _check_titles(above: Sequence[RawRow], start: _TableStart, request: TableRequest) -> None:
    """What stands above the table is left out. That needs a word where it looks like data."""
    lost = [line for line in above if _filled(line) >= start.width]
    if len(lost) > _MOST_WIDE_TITLES:
        raise UnclearInput(
            f"{request.path} has {len(lost)} rows of data above what reads like its header",
            "move the header to the top",
            "--no-header",
        )
    for line in lost:
        request.remark(
            f"Row {line.number} of {request.path.name} ({shown(line.cells)}) "
            "is left out as a title."
        )


def _without_known_names(top: Sequence[RawRow], request: TableRequest) -> _TableStart:
    """The table has no header, or one in unusual words."""
    layout, needed = request.layout, len(request.required)
    width = usual_width(top)[0]
    full = (i for i, line in enumerate(top) if _filled(line) >= needed and _width(line) <= width)
    first = next(full, 0)
    cells = top[first].cells
    used = [at for at in range(width) if any(_cell(line, at).strip() for line in top[first:])]
    is_header = layout.header
    if is_header is None:
        is_header = _looks_like_header(top[first], used, request)
    if is_header:
        # pandas' index has no name.
        used = [at for at in used if _cell(top[first], at).strip()] or used
    positions = request.numbered()
    if positions:
        width = max(map(_width, top[first:]))
    elif not layout.columns:
        positions = request.by_position(used, cells if is_header else ())
    if not positions or max(positions.values()) >= width:
        raise request.not_found(cells)
    if not is_header and layout.header is None and needed > 1:
        request.remark(
            f"{request.path.name} seems to have no header, so its first row ({shown(cells)}) "
            f"is read as {', '.join(positions)}: if it is one, give the columns those names, "
            "or give lmkb import --header."
        )
    return _TableStart(first, positions, width, cells if is_header else None)


def _looks_like_header(line: RawRow, used: list[int], request: TableRequest) -> bool:
    keys = [key_of(line.cells[at]) for at in used if _cell(line, at).strip()]
    if len(keys) > 1 and all(map(_NAMELESS.fullmatch, keys)) and _count_up(keys):
        return True
    known = [column for column in request.required if set(column.keys) & set(keys)]
    if len(known) > 1 or labels_in(line.cells):
        return True
    if (relation := request.layout.predicate) and key_of(relation) in keys:
        return True  # As in `country, capital`.
    # A triple's own predicate may be "type" or "label", but hardly "predicate".
    if known and known[0].keys[0] in keys and len(keys) > 1 and not request.numbered():
        raise UnclearInput(
            f"Cannot tell whether row {line.number} of {request.path} ({shown(line.cells)}) "
            "is a header",
            f"name the columns {', '.join(column.name for column in request.required)}",
            "--header or --no-header",
        )
    return False


def _count_up(keys: list[str]) -> bool:
    """As in 0, 1, 2 or V1, V2, V3."""
    stems, ends = {key[:-1] for key in keys}, "".join(key[-1] for key in keys)
    return len(stems) == 1 and ("0123456789".startswith(ends) or "123456789".startswith(ends))


def _cell(line: RawRow, at: int) -> str:
    return line.cells[at] if at < len(line.cells) else ""


def _filled(line: RawRow) -> int:
    return sum(bool(cell.strip()) for cell in line.cells)


def _width(line: RawRow) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((at + 1 for at, cell in enumerate(line.cells) if cell.strip()), default=0)
