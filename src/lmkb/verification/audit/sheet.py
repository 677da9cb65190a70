"""The sheet of an audit. It is the audit's whole state, and only its ids and marks are trusted.

A spreadsheet may reorder rows, rewrite dates and lose accents, so a row is known by its id. That
names the size and random seed of the sample, and the triple's hash.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.names import folded
from lmkb.core.records import Triple
from lmkb.formats.tables import Column, Row, read_table, write_table
from lmkb.verification.sample import draw_key

Mark = Literal["true", "false", "unverifiable"]

WRITABLE = (".csv", ".tsv")
"""The endings of the sheets that can be written. Others can only be read."""

_HEADER = ("id", "subject", "predicate", "object", "mark", "note")
_COLUMNS = (Column("id"), Column("mark"), Column("note", required=False, positional=False))
_ID = re.compile(r"n([1-9]\d{0,14})s(\d{1,16})-([0-9a-f]{10})")
# A spreadsheet turns "true" and "false" into the words of its own language.
_SPELLINGS: dict[Mark, str] = {
    "true": "true t yes y 1 1.0 1,0 correct right ✓ ✔ wahr ja vrai oui vero verdadero si "
    "verdadeiro waar sant prawda tak doğru evet истина да",
    "false": "false f no n 0 0.0 0,0 incorrect wrong ✗ ✘ falsch nein faux non falso onwaar falskt "
    "nej fałsz nie yanlış hayır ложь нет",
    "unverifiable": "unverifiable u ? unknown unsure unclear unverified n/a na",
}
_MARKS = {word: mark for mark, words in _SPELLINGS.items() for word in folded(words).split()}


def read_mark(text: str) -> Mark | None:
    """The mark that a cell or an answer stands for, if any."""
    return _MARKS.get(folded(text).rstrip(".!"))


class RowId(NamedTuple):
    """What the id of a row says."""

    size: int
    random_seed: int
    key: str


def read_id(text: str) -> RowId | None:
    """None for a cell that holds no id of an audit."""
    found = _ID.fullmatch(text.strip().lower())
    return RowId(int(found[1]), int(found[2]), found[3]) if found else None


def key_of(triple: Triple, random_seed: int) -> str:
    """The end of the hash: its start decides the draw, and would betray the larger of two runs."""
    return draw_key(triple, random_seed).hex()[-10:]


@dataclass
class Sheet:
    """A sample's marks and notes, by the key of each fact."""

    path: Path
    size: int
    random_seed: int
    marks: dict[str, Mark | None] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def check_writable(self) -> None:
        """Refuse a sheet in a format that can only be read."""
        if self.path.suffix.lower() not in WRITABLE:
            raise InputError(f"Only a CSV or TSV sheet can be written, not {self.path}: use one.")

    def save(self, triples: Mapping[str, Triple]) -> None:
        """Write a row for each of these facts."""
        self.check_writable()
        rows = (
            (
                f"n{self.size}s{self.random_seed}-{key}",
                *triple,
                self.marks.get(key),
                self.notes.get(key),
            )
            for key, triple in triples.items()
        )
        write_table(self.path, _HEADER, rows, bom=True)


def read_sheet(path: Path) -> Sheet:
    """Read a sheet, however a spreadsheet has saved it."""
    sheet = None
    for row in _filled(read_table(path, _COLUMNS)):
        if not (found := read_id(row["id"])):
            raise _fault(path, row, f"has the id {row['id'][:40]!r}", "restore the one it had")
        size, random_seed, key = found
        sheet = sheet or Sheet(path, size, random_seed)
        if random_seed != sheet.random_seed:
            raise _fault(path, row, "is from another audit", "remove it")
        mark, earlier = mark_in(path, row), sheet.marks.get(key)
        if mark and earlier and mark != earlier:
            raise _fault(path, row, "gives a fact a second, different mark", "keep one")
        sheet.size = max(sheet.size, size)
        sheet.marks[key] = mark or earlier
        if note := row.get("note"):
            sheet.notes[key] = note
    if not sheet:
        raise InputError(f"{path} has no rows: delete it, or name another --sheet.")
    return sheet


def _filled(rows: Iterable[Row]) -> Iterable[Row]:
    return (row for row in rows if row["id"].strip() or row["mark"].strip())


def mark_in(path: Path, row: Row) -> Mark | None:
    """A row's mark, if it has one. Any other word is refused."""
    if (cell := row["mark"].strip()) and not read_mark(cell):
        raise _fault(path, row, f"has the mark {cell[:40]!r}", "write true, false or unverifiable")
    return read_mark(cell)


def _fault(path: Path, row: Row, cause: str, remedy: str) -> InputError:
    return InputError(f"Line {row.line} of {path} {cause}: {remedy}.")
