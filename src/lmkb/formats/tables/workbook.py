"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from datetime import time
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from lmkb.core.errors import InputError, needs_extra, suggestion
from lmkb.formats.detect import readable
from lmkb.formats.options import UnclearInput
from lmkb.formats.tables.columns import RawRow, Row, TableRequest
from lmkb.formats.tables.header import LOOKAHEAD, data_in, has_text, header_in, usual_width
from lmkb.formats.tables.records import text_of

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MAX_UNPACKED_BYTES = 2**30
_LOST_DATE = "\0"


def read_workbook(request: TableRequest) -> Iterator[Row]:
    """The rows of data in one sheet."""
    with needs_extra("excel", "Reading a workbook"):
        from python_calamine import CalamineError, CalamineWorkbook
    try:
        _check_size(request)
        with readable(request.path) as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet := _choose_sheet(book, request):
                yield from data_in(_without_lost_dates(_lines(sheet), request), request)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{request.path} is not a workbook that can be opened ({error}): save it as CSV, or "
            "unpack it if it is an archive."
        ) from None


def _without_lost_dates(lines: Iterator[RawRow], request: TableRequest) -> Iterator[RawRow]:
    """Excel's calendar begins in 1900, and calamine reads every earlier date as midnight."""
    told = False
    for line in lines:
        if _LOST_DATE in line.cells and not told:
            told = True
            request.remark(
                f"Row {line.number} of {request.path.name} seems to hold a date before 1900. Such "
                "cells cannot be read, and count as empty: save the sheet as CSV."
            )
        yield line._replace(cells=["" if cell == _LOST_DATE else cell for cell in line.cells])


def _check_size(request: TableRequest) -> None:
    if zipfile.is_zipfile(request.path):
        with zipfile.ZipFile(request.path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{request.path} unpacks to over 1 GB: save it as CSV.")


def _choose_sheet(book: "CalamineWorkbook", request: TableRequest) -> "CalamineSheet | None":
    """The one that is asked for, or else the only visible one that holds such a table."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if asked := request.layout.sheet:
        for name in book.sheet_names:
            if name.strip().casefold() == asked.casefold():
                return book.get_sheet_by_name(name)
        raise InputError(
            f"{request.path} has no sheet {asked!r}; {suggestion(asked, book.sheet_names)}"
        )
    scores = {
        sheet.name: _table_score(book.get_sheet_by_name(sheet.name), request)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }
    best = [name for name, score in scores.items() if any(score) and score == max(scores.values())]
    if len(best) > 1:
        raise UnclearInput(
            f"{request.path} has several sheets that could be meant ({', '.join(best)})",
            "keep only one",
            "its name as --sheet",
        )
    return book.get_sheet_by_name(best[0]) if best else None


def _table_score(sheet: "CalamineSheet", request: TableRequest) -> tuple[bool, bool, bool]:
    top = list(islice(filter(has_text, _lines(sheet)), LOOKAHEAD))
    return bool(header_in(top, request)), usual_width(top)[0] >= len(request.required), bool(top)


def _lines(sheet: "CalamineSheet") -> Iterator[RawRow]:
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        # A cell that is merged downwards speaks for each of its rows.
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for number, row in enumerate(rows, 1):
        yield RawRow(number, list(map(_text, row)))


def _text(value: object) -> str:
    if isinstance(value, float):  # A workbook keeps 1867 as 1867.0, and shows 15 digits.
        return format(Decimal(f"{value:.15g}"), "f" if 1e-9 < abs(value) < 1e21 else "g")
    return _LOST_DATE if value == time() else text_of(value)
