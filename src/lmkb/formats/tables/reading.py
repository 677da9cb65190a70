"""Reading the wanted columns of a table as text."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.names import canonical, storable
from lmkb.formats.detect import format_of
from lmkb.formats.options import Layout
from lmkb.formats.registry import READERS, TableReader
from lmkb.formats.tables.columns import LABEL, Column, Row, TableRequest
from lmkb.formats.tables.writing import unescaped

log = logging.getLogger(__name__)


def read_table(
    path: PathLike,
    columns: Sequence[Column],
    layout: Layout | None = None,
    remark: Callable[[str], None] = log.warning,
    reader: TableReader | None = None,
) -> Iterator[Row]:
    """Stream the rows of a table in any format, but for empty ones.

    Cells are trimmed and in NFC, and `TableWriter`'s escaping is undone. `remark` hears of each
    assumption that the user should check.
    """
    request = TableRequest(Path(path).expanduser(), columns, layout or Layout(), remark)
    reader = reader or _reader_of(request)
    raw = request.layout.raw
    escapes = reader.escaped and not raw
    labels = {column.name + LABEL: column.name for column in request.required}
    for row in reader.load()(request):
        row.exact = row.exact or raw
        clean = storable if row.exact else canonical
        for name, cell in row.items():
            is_plain = cell.isascii() and cell.isprintable() and cell == cell.strip(" '")
            if not is_plain:
                row[name] = unescaped(clean(cell)) if escapes else clean(cell)
        if row.aliases:
            row.aliases = {name: list(map(clean, names)) for name, names in row.aliases.items()}
        for key in labels:
            if key in row and (label := row.pop(key)) and label != row[name := labels[key]]:
                row.ids[name], row[name] = row[name], label
        yield row


def _reader_of(request: TableRequest) -> TableReader:
    reader = READERS[request.layout.format or format_of(request.path)]
    if not isinstance(reader, TableReader):
        raise InputError(
            f"{request.path} is not a table: give a CSV, TSV, Excel or JSON Lines file."
        )
    return reader
