"""Tables whose rows name their own columns: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, time
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import MAX_TEXT_BYTES
from lmkb.formats.tables.columns import Positions, Row, TableRequest, headings_of, labels_in
from lmkb.formats.tables.text import lines_of

EXACT = "lmkb_exact"
"""The key with which an export marks a JSON record, or a Parquet file, to be read as it is."""

Record = tuple[int, Any, bool]
"""Its number, its value, and whether it is exact."""

_BETWEEN = re.compile(r"([\s,\x1e\ufeff]|(#|//|```).*)*+")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


def text_of(value: object) -> str:
    """A typed value as the text of a cell."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def read_json(request: TableRequest) -> Iterator[Row]:
    """The rows of data in JSON Lines or JSON."""
    return rows_in(_json_records(request), request)


def read_parquet(request: TableRequest) -> Iterator[Row]:
    """The rows of data in a Parquet file."""
    return rows_in(_parquet_records(request), request)


def json_values(request: TableRequest) -> Iterator[tuple[int, Any]]:
    """Each value with its line. They are streamed for as long as there is one to a line."""
    lines = lines_of(request, MAX_TEXT_BYTES)
    for number, line in enumerate(lines, 1):
        try:
            values = list(_values(line, number))
        except (ValueError, RecursionError):
            values = _remaining_values(chain([line], lines), number, request)
        yield from values


def _json_records(request: TableRequest) -> Iterator[Record]:
    request = replace(request, remark=cache(request.remark))  # Each line may give the same one.
    for start, value in json_values(request):
        for offset, record in enumerate(_unwrapped(value, request)):
            yield start + offset, record, isinstance(record, dict) and EXACT in record


def _values(text: str, line: int) -> Iterator[tuple[int, Any]]:
    start = end = 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, start := gap.end())
        value, end = _DECODER.raw_decode(text, start)
        yield line, value


def _remaining_values(
    lines: Iterable[str], first: int, request: TableRequest
) -> list[tuple[int, Any]]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > MAX_TEXT_BYTES:
            raise InputError(
                f"Line {first} of {request.path} is not a whole JSON record, and the rest is over "
                f"{MAX_TEXT_BYTES >> 20} MB: give one record to a line."
            )
    try:
        return list(_values("".join(parts), first))
    except json.JSONDecodeError as error:
        # A record that was cut off is noticed only on the line after it.
        cut_off = parts[0].strip().startswith('{"') and error.lineno == 2
        where, cause = first if cut_off else first + error.lineno - 1, error.msg.removesuffix(" at")
    except RecursionError:
        where, cause = first, "nested too deeply"
    raise InputError(f"Line {where} of {request.path} is not valid JSON ({cause}): correct it.")


def _unwrapped(value: Any, request: TableRequest) -> list[Any]:
    """The records in a list, or in an object such as {"triples": [...]}; else the value itself."""
    if isinstance(value, list):
        return value if _is_table(value) or len(request.required) == 1 or not value else [value]
    if not isinstance(value, dict):
        return [value]
    lists = {name: each for name, each in value.items() if _is_table(each)}
    if not lists or (not request.layout.table and _is_record(value, request)):
        return [value]
    names = value.get("columns")  # As pandas writes with orient="split".
    fits = {name: _fits(each[0], request) for name, each in lists.items()}
    records = lists[request.choose("list", fits)]
    return [names, *records] if isinstance(names, list) else list(records)


def _is_record(value: dict[str, Any], request: TableRequest) -> bool:
    """Whether its own keys are the columns, so that a list in it is only a detail."""
    positions = request.positions_in(list(value))
    if request.is_complete(positions):
        return True
    cells = list(value.values())
    own = [cells[positions[each.name]] for each in request.required if each.name in positions]
    has_table = any(_is_table(each) and _fits(each[0], request) for each in cells)
    return sum(not _is_table(each) for each in own) > 1 and not has_table


def _fits(record: dict[str, Any] | list[Any], request: TableRequest) -> bool:
    if isinstance(record, dict):
        return request.is_complete(request.positions_in(list(record)))
    return len(record) >= len(request.required)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _parquet_records(request: TableRequest) -> Iterator[Record]:
    with needs_extra("parquet", "Reading Parquet"):
        import pyarrow
        import pyarrow.parquet
    try:
        with pyarrow.parquet.ParquetFile(request.path) as file:
            exact = EXACT.encode() in (file.schema_arrow.metadata or {})
            records = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(10_000))
            for number, record in enumerate(records, 1):
                yield number, record, exact
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"{request.path} is not a whole Parquet file: write it again.") from None


def rows_in(records: Iterable[Record], request: TableRequest) -> Iterator[Row]:
    """The rows of data in records that are each a dict, a list or a single value."""
    columns_in = lru_cache(256)(partial(_columns_in, request=request))
    order = [column.name for column in request.columns if column.positional]
    found, has_header, unmatched = False, False, None
    for number, record, exact in records:
        if not record:
            continue
        has_keys = isinstance(record, dict)
        if isinstance(record, list):
            record = _named(record, order, request)
            names = list(map(str, record.values()))
            if not found and request.is_complete(request.positions_in(names)):
                order, has_header = names, True
                continue
        elif not has_keys:
            record = _named([record], order, request)
        (positions, headings), values = columns_in(tuple(record)), list(record.values())
        if not found and not (found := request.is_complete(positions)):
            if unmatched:
                raise request.not_found(list(record))
            unmatched = list(record)  # One record may describe the file.
        if max(positions.values(), default=0) >= len(values):
            raise request.not_found(list(record))
        cells = {name: values[at] for name, at in positions.items()}
        yield from _rows_of(
            cells, Row({}, number, exact, headings if has_keys or has_header else {}), request
        )
    if unmatched and not found:
        raise request.not_found(unmatched)


def _columns_in(keys: tuple[str, ...], request: TableRequest) -> tuple[Positions, dict[str, str]]:
    positions = request.numbered() or request.positions_in(keys)
    is_pairs = request.layout.predicate or labels_in(keys)
    if is_pairs and not request.layout.columns and not request.is_complete(positions):
        positions = request.by_position(range(len(keys)), keys) or positions
    positions = request.with_labels(keys, positions)
    return positions, headings_of(keys, positions)


def _rows_of(cells: dict[str, Any], place: Row, request: TableRequest) -> Iterator[Row]:
    """A list gives a row for each of its items, and several lists go in step."""
    required = [column.name for column in request.required]
    items = {name: _items(value) for name, value in cells.items()}
    if len(lengths := {len(each) for each in items.values() if each} - {1}) > 1:
        raise InputError(
            f"Row {place.line} of {request.path} has lists of unequal length: split it."
        )
    # Beside a list of subjects, an inner list may as well hold several objects as aliases.
    in_step = sum(len(items.get(name, ())) > 1 for name in required) > 1
    for name in required:
        if name in items and (not items[name] or (in_step and max(map(len, items[name])) > 1)):
            raise InputError(
                f"In row {place.line} of {request.path} the {name} is nested: make it text."
            )
    for at in range(max(lengths, default=1)):
        row = Row(dict.fromkeys([*required, *items], ""), place.line, place.exact, place.headings)
        for name, each in items.items():
            if each:
                row[name], *aliases = each[at % len(each)]
                if aliases:
                    row.aliases[name] = aliases
        yield row


def _items(value: Any) -> list[list[str]]:
    """The names of each thing in a value. An inner list is one thing. Empty if nested further."""
    things = (value or [None]) if isinstance(value, list) else [value]
    items = [(each or [None]) if isinstance(each, list) else [each] for each in things]
    if any(isinstance(name, dict | list) for names in items for name in names):
        return []
    return [list(map(text_of, names)) for names in items]


def _named(values: list[Any], order: list[str], request: TableRequest) -> dict[str, Any]:
    if request.numbered():
        return {str(at): value for at, value in enumerate(values)}
    if not len(request.required) <= len(values) <= len(order):
        raise request.not_found(list(map(str, values)))
    return dict(zip(order, values, strict=False))
