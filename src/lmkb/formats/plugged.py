"""The formats of plug-ins, as tables with a row for each fact."""

from collections.abc import Iterator
from pathlib import Path

from lmkb.core.registry import Plugin
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.tables.columns import Row, TableRequest
from lmkb.formats.tables.records import Record, rows_in


def read(plugin: Plugin, request: TableRequest) -> Iterator[Row]:
    """The rows of data that the plug-in's `read` finds in a file."""

    def records() -> Iterator[Record]:
        with plugin.explained(f"cannot read {request.path}", "check the file"):
            for number, row in enumerate(plugin.load().read(request.path), 1):
                yield number, list(row) if isinstance(row, tuple) else row, False

    return rows_in(records(), request)


def write(plugin: Plugin, selection: Selection, path: Path) -> None:
    """Hand the rows to the plug-in's `write`, each as a dict."""
    rows = (dict(zip(selection.columns, row, strict=True)) for row in selection.rows(flat=False))
    with plugin.explained("cannot write these facts", "choose another format"):
        plugin.load().write(rows, path)
