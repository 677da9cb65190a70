"""An Excel workbook with one sheet. Text stays text, whatever it looks like."""

import logging
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.wording import counted
from lmkb.formats.exporting.selection import Selection

with needs_extra("excel", "Writing a workbook"):
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

log = logging.getLogger(__name__)

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_FIRST_DATE = date(1900, 3, 1)  # Spreadsheets disagree on the days before it, or have none.
_LARGEST_EXACT = 10**15 - 1
_FIRST_WIDTH, _WIDTH = 32, 20


def write_workbook(selection: Selection, path: Path) -> None:
    """Write a header that stays in view, and then the rows one at a time."""
    if len(selection.columns) > MAX_COLUMNS:
        raise _too_many(MAX_COLUMNS, "columns")
    with TemporaryDirectory() as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book, list(selection.columns))
        try:
            for row in selection.rows():
                sheet.add(row)
            sheet.finish()
        finally:
            _close(book)
    if sheet.cut:
        log.warning(
            f"Cut {counted(sheet.cut, 'cell')} at Excel's limit of {MAX_CHARACTERS:,} characters: "
            "CSV and Parquet have no such limit."
        )


class _Sheet:
    """A sheet that is filled from the top."""

    def __init__(self, book: Any, header: list[str]) -> None:
        self._sheet = book.add_worksheet("Facts")
        self._date = book.add_format({"num_format": "yyyy-mm-dd"})
        self._rows, self._last_column = 0, len(header) - 1
        self.cut = 0
        """The cells that were too long."""
        self._sheet.set_column(0, self._last_column, _WIDTH)
        self._sheet.set_column(0, 0, _FIRST_WIDTH)
        self._sheet.set_row(0, None, book.add_format({"bold": True}))
        self._sheet.freeze_panes(1, 1)
        self.add(header)

    def add(self, row: Sequence[Any]) -> None:
        """Write the next row."""
        if self._rows == MAX_ROWS:
            raise _too_many(MAX_ROWS, "rows")
        for column, value in enumerate(row):
            if value is not None:
                self._write(column, value)
        self._rows += 1

    def finish(self) -> None:
        """Give the header its buttons for sorting and filtering."""
        self._sheet.autofilter(0, 0, self._rows - 1, self._last_column)

    def _write(self, column: int, value: object) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._rows, column, value)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) <= _LARGEST_EXACT):
            self._sheet.write_number(self._rows, column, value)
        elif isinstance(value, date) and value >= _FIRST_DATE:
            self._sheet.write_datetime(self._rows, column, value, self._date)
        else:
            self._write_text(column, str(value))

    def _write_text(self, column: int, text: str) -> None:
        units = text.encode("utf-16-le")  # As Excel counts.
        if len(units) > 2 * MAX_CHARACTERS:
            self.cut += 1
            text = units[: 2 * MAX_CHARACTERS].decode("utf-16-le", "ignore")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take it for its own markup, and write it unescaped.
            self._sheet.write_rich_string(self._rows, column, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._rows, column, text)


def _close(book: Any) -> None:
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # Such as a full disk: whole_file explains it.


def _too_many(most: int, what: str) -> InputError:
    return InputError(
        f"A sheet holds at most {most:,} {what}: add a filter such as --class, or write CSV or "
        "Parquet."
    )
