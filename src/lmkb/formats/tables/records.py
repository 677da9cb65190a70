"""Tables whose rows name their own columns: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from functools import lru_cache
from itertools import chain
from typing import Any

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import MAX_TEXT_BYTES
from lmkb.formats.tables.columns import Row, TableRequest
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
    return _data_in(_json_records(request), request)


def read_parquet(request: TableRequest) -> Iterator[Row]:
    """The rows of data in a Parquet file."""
    return _data_in(_parquet_records(request), request)


def _json_records(request: TableRequest) -> Iterator[Record]:
    """One value to a line is streamed. From where that ends, the rest is read as a whole."""
    lines = lines_of(request, MAX_TEXT_BYTES)
    for number, line in enumerate(lines, 1):
        try:
            values = list(_values(line, number))
        except (ValueError, RecursionError):
            values = _remaining_values(chain([line], lines), number, request)
        for start, value in values:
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
    if isinstance(value, dict):
        tables = [each for each in value.values() if _is_table(each)]
        if len(tables) == 1 and not request.is_complete(request.positions_in(list(value))):
            names = value.get("columns")  # As pandas writes with orient="split".
            return [names, *tables[0]] if isinstance(names, list) else list(tables[0])
    return [value]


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


def _data_in(records: Iterable[Record], request: TableRequest) -> Iterator[Row]:
    """A list in a wanted column gives a row for each of its items. Several lists go in step."""
    positions_in = lru_cache(256)(lambda names: request.numbered() or request.positions_in(names))
    order = [column.name for column in request.columns if column.positional]
    blank = {column.name: "" for column in request.required}
    found, unmatched = False, None
    for number, record, exact in records:
        if not record:
            continue
        if not isinstance(record, dict):
            record = _named(record if isinstance(record, list) else [record], order, request)
            names = list(map(str, record.values()))
            if not found and request.is_complete(request.positions_in(names)):
                order = names
                continue
        positions, values = positions_in(tuple(record)), list(record.values())
        if not found and not (found := request.is_complete(positions)):
            if unmatched:
                raise request.not_found(list(record))
            unmatched = list(record)  # One record may describe the file.
        if max(positions.values(), default=0) >= len(values):
            raise request.not_found(list(record))
        cells = {name: _texts(values[at], name, number, request) for name, at in positions.items()}
        if len(lengths := set(map(len, cells.values())) - {1}) > 1:
            raise InputError(
                f"Row {number} of {request.path} has lists of unequal length: split it."
            )
        for at in range(max(lengths, default=1)):
            items = {name: texts[at % len(texts)] for name, texts in cells.items()}
            yield Row(blank | items, number, exact)
    if unmatched and not found:
        raise request.not_found(unmatched)


def _named(values: list[Any], order: list[str], request: TableRequest) -> dict[str, Any]:
    if request.numbered():
        return {str(at): value for at, value in enumerate(values)}
    if not len(request.required) <= len(values) <= len(order):
        raise request.not_found(list(map(str, values)))
    return dict(zip(order, values, strict=False))


def _texts(value: Any, name: str, number: int, request: TableRequest) -> list[str]:
    items = (value or [None]) if isinstance(value, list) else [value]
    if not any(isinstance(item, dict | list) for item in items):
        return list(map(text_of, items))
    if name not in (column.name for column in request.required):
        return [""]
    raise InputError(f"In row {number} of {request.path} the {name} is nested: make it text.")
