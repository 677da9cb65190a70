"""Reading the wanted columns of a table as text."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.names import canonical, storable
from lmkb.formats.detect import format_of
from lmkb.formats.options import Layout
from lmkb.formats.tables.columns import Column, Line, Places, Row, Wanted
from lmkb.formats.tables.delimited import read_delimited
from lmkb.formats.tables.grid import data_in
from lmkb.formats.tables.records import data_in_records, json_records, parquet_records
from lmkb.formats.tables.workbook import read_workbook
from lmkb.formats.tables.writing import unescaped

log = logging.getLogger(__name__)


def read_table(
    path: PathLike,
    columns: Sequence[Column],
    layout: Layout | None = None,
    remark: Callable[[str], None] = log.warning,
) -> Iterator[Row]:
    """Stream the rows of a CSV, TSV, Excel, JSON Lines or Parquet file, but for empty ones.

    Cells are trimmed and in NFC, and `TableWriter`'s escaping is undone. `remark` hears of each
    assumption that the user should check.
    """
    wanted = Wanted(Path(path).expanduser(), columns, layout or Layout(), remark)
    kind = wanted.layout.format or format_of(wanted.path)
    # A workbook may have been saved from our CSV, apostrophes and all.
    escapes = kind in ("csv", "tsv", "excel") and not wanted.layout.raw
    blank = dict.fromkeys((column.name for column in wanted.required), "")
    for line, places in _data(kind, wanted):
        row = Row(blank)
        row.line, row.exact = line.number, line.exact or wanted.layout.raw
        clean = storable if row.exact else canonical
        for name, at in places.items():
            cell = clean(line.cells[at]) if at < len(line.cells) else ""
            row[name] = unescaped(cell) if escapes else cell
        yield row


def _data(kind: str, wanted: Wanted) -> Iterator[tuple[Line, Places]]:
    match kind:
        case "csv" | "tsv":
            return data_in(read_delimited(wanted), wanted)
        case "excel":
            return data_in(read_workbook(wanted), wanted)
        case "jsonl":
            return data_in_records(json_records(wanted), wanted)
        case "parquet":
            return data_in_records(parquet_records(wanted), wanted)
    raise InputError(f"{wanted.path} is not a table: give a CSV, TSV, Excel or JSON Lines file.")
