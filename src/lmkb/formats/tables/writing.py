"""Writing CSV and TSV that a spreadsheet can open safely and `read_table` reads back exactly."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO
from unicodedata import is_normalized

from lmkb.core.files import whole_file
from lmkb.core.iterables import batched
from lmkb.core.names import canonical

COMMENT = "# "
_ROWS_AT_ONCE = 500
_FORMULA = re.compile(r"'*(\s*[-+=@－＋＝＠]|[\t\r])")
_HARMLESS = re.compile(r"'*[-+](\d[\d.,]*(e[-+]?\d+)?%?|\.\d+)?", re.IGNORECASE | re.ASCII)


def escaped(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, and before what looks escaped."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    """Undo `escaped`."""
    return cell[1:] if cell.startswith("'") and escaped(cell[1:]) == cell else cell


def quoted(cell: str) -> str:
    """A cell in CSV's quotes."""
    return '"' + cell.replace('"', '""') + '"'


def needs_protection(names: Iterable[str]) -> bool:
    """Whether reading would trim or normalise one of these names, or take it for missing."""
    return not all(
        name and name == (name.strip() if name.isascii() else canonical(name)) for name in names
    )


class TableWriter:
    """Writes rows to a file that was opened with `newline=""`. None becomes an empty cell.

    A row that `read_table` would tidy or skip has all its cells quoted, which tells it not to.
    """

    def __init__(
        self, file: TextIO, header: Sequence[str], *, separator: str = ",", raw: bool = False
    ) -> None:
        self._file, self._separator, self._raw = file, separator, raw
        self._header = list(header)
        # Spreadsheets in many locales split at a semicolon, and would run what follows it.
        self._special = re.compile(f'[{separator}"\r\n\t]|;\\s*[-+=@]|^\ufeff')
        plain = f'\\w(?:[^{separator}"\r\n\t;]*+(?<!\\s))'
        self._plain_row = re.compile(separator.join([plain] * len(header)))
        names = header if raw else map(escaped, header)
        file.write(separator.join(map(self._quoted_if_needed, names)) + "\n")

    def write(self, row: Sequence[object]) -> None:
        """Write one row."""
        self._file.write(self._line(row) + "\n")

    def write_texts(self, rows: Iterable[Sequence[str]]) -> None:
        """Write many rows whose cells are all text, which is much quicker."""
        header, is_plain = self._separator.join(self._header), self._plain_row.fullmatch
        for batch in batched(rows, _ROWS_AT_ONCE):
            lines = [
                line if line.isascii() and is_plain(line) and line != header else self._line(row)
                for row, line in zip(batch, map(self._separator.join, batch), strict=True)
            ]
            self._file.write("\n".join(lines) + "\n")

    def _line(self, row: Sequence[object]) -> str:
        cells = ["" if value is None else str(value) for value in row]
        line = self._separator.join(cells)
        if self._plain_row.fullmatch(line) and is_normalized("NFC", line) and cells != self._header:
            return line
        if not self._raw:
            cells = list(map(escaped, cells))
        exact = (
            needs_protection(value for value in row if isinstance(value, str))
            or cells == self._header
            or line.startswith(COMMENT)
            or "\n" in line
        )
        return self._separator.join(map(quoted if exact else self._quoted_if_needed, cells))

    def _quoted_if_needed(self, cell: str) -> str:
        return quoted(cell) if self._special.search(cell) else cell


def write_table(
    target: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = False
) -> None:
    """Write a whole file, as TSV if it is so named. Excel needs `bom` to recognise UTF-8."""
    separator = "\t" if target.suffix.lower() == ".tsv" else ","
    encoding = "utf-8-sig" if bom else "utf-8"
    with whole_file(target) as draft, draft.open("w", encoding=encoding, newline="") as file:
        writer = TableWriter(file, header, separator=separator)
        for row in rows:
            writer.write(row)
