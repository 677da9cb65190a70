"""CSV and its kin: finding the separator, and splitting rows into cells."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Any

from lmkb.core.errors import InputError
from lmkb.formats.options import UnclearInput
from lmkb.formats.tables.columns import RawRow, Row, TableRequest
from lmkb.formats.tables.header import LOOKAHEAD, data_in, has_text, header_in, usual_width
from lmkb.formats.tables.text import MAX_LINE, lines_of
from lmkb.formats.tables.writing import quoted

_SEPARATORS = ("\t", ",", ";", "|")
_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_RULE = re.compile(r"\|?( *:?-{3,}:? *\|)+( *:?-{3,}:? *)?")


def read_delimited(request: TableRequest) -> Iterator[Row]:
    """The rows of data in a text file."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = lines_of(request)
    top = list(islice(lines, LOOKAHEAD * 5))
    separator = request.layout.separator
    if top and (declared := _DECLARED.fullmatch(top[0])):
        top[0], separator = "", separator or declared[1]
    filled = [line.strip() for line in top if line.strip()]
    quote = "'" if len(filled) > 1 and all(x[0] == x[-1] == "'" for x in filled) else '"'
    separator = separator or _find_separator(top, quote, request)
    with closing(lines):
        yield from data_in(_Splitter(separator, quote, request).split(chain(top, lines)), request)


def _find_separator(top: list[str], quote: str, request: TableRequest) -> str:
    """The one that reveals a header, or else the one that gives the most rows of one width."""
    scores = {}
    for separator in _SEPARATORS:
        sample = _sample(top, separator, quote, request)
        header = header_in(sample, request)
        width, regular = usual_width(sample)
        fits = len(request.required) <= width <= sum(c.positional for c in request.columns)
        named = len(header.positions) if header and header.width > 1 else 0
        scores[separator] = named, regular if width >= len(request.required) else 0, fits
    best = max(scores.values())
    if not best[0] and len(request.required) == 1 and not any(line.count("\t") for line in top):
        return _separator_of_list(top, quote, request)
    tied = [separator for separator in _SEPARATORS if scores[separator] == best]
    if not any(best) and any(map(str.strip, top)):
        present = [each for each in _SEPARATORS if any(each in line for line in top)]
        if present:
            return max(present, key=lambda each: sum(each in line for line in top))
        raise UnclearInput(
            f"{request.path} is not a table: no comma, semicolon, tab or bar separates its cells",
            "save it as CSV",
            "the right --separator",
        )
    if len(tied) > 1 and tied[0] != "\t" and best[1]:
        raise UnclearInput(
            f"Both {tied[0]!r} and {tied[1]!r} could separate the cells of {request.path}",
            "add a header row",
            "the right --separator",
        )
    return tied[0]


def _separator_of_list(top: list[str], quote: str, request: TableRequest) -> str:
    """Names such as "Washington, D.C." stay whole, but the rows of a table are not names."""
    is_named_table = request.path.suffix.lower() == ".csv"
    for separator in _SEPARATORS:
        sample = _sample(top, separator, quote, request)
        if header_in(sample, request):
            break
        # Within a name, a comma has a space after it, or a digit as in 1,3-Butadiene.
        unspaced = re.search(
            rf"{re.escape(separator)}[^\s\d]|\D{re.escape(separator)}\d", "".join(top)
        )
        if usual_width(sample)[1] * 2 > len(sample) and (unspaced or is_named_table):
            return separator
    return _NO_SEPARATOR


def _sample(top: list[str], separator: str, quote: str, request: TableRequest) -> list[RawRow]:
    """The first rows, as far as they can be split in this way."""
    sample: list[RawRow] = []
    with suppress(InputError):
        rows = filter(has_text, _Splitter(separator, quote, request).split(top))
        sample.extend(islice(rows, LOOKAHEAD))
    return sample


class _Splitter:
    """Splits lines into cells, and goes on after a row whose quoting is wrong."""

    def __init__(self, separator: str, quote: str, request: TableRequest) -> None:
        self.separator, self.quote, self.request = separator, quote, request
        self.dialect: dict[str, Any] = {
            "delimiter": separator,
            "quotechar": quote,
            "skipinitialspace": not request.layout.raw and separator != " ",
            "strict": True,
        }
        self.space_after_quote = re.compile(f"(?<={quote}) +(?={re.escape(separator)}|$)")

    def split(self, lines: Iterable[str]) -> Iterator[RawRow]:
        """The rows of these lines. A quoted cell may span several."""
        ahead: deque[str] = deque()
        rest = iter(lines)

        def take() -> str | None:
            return ahead.popleft() if ahead else next(rest, None)

        number, bare_header = 0, False
        for line in iter(take, None):
            number += 1
            line = line.removeprefix("\ufeff")  # Files that were joined repeat their mark.
            if self.quote not in line:
                bare_header = bare_header or number == 1
                if self.separator != "|" or not _RULE.fullmatch(line.strip()):
                    yield RawRow(number, line.rstrip("\r\n").split(self.separator))
                continue
            taken: list[str] = []
            try:
                source = _recorded(chain([line], iter(take, None)), taken)
                cells = next(csv.reader(source, **self.dialect))
            except csv.Error:
                cells = []
            exact = bare_header and self._is_marked(cells, "".join(taken))
            # Plain TSV knows no quoting, so there a stray quote must not swallow rows.
            if not cells or (not exact and any("\t" in x and "\n" in x for x in cells)):
                ahead.extendleft(reversed(taken[1:]))
                yield RawRow(number, self._split_loosely(line.rstrip("\r\n"), number))
                continue
            yield RawRow(number, cells, exact)
            number += len(taken) - 1

    def _is_marked(self, cells: list[str], text: str) -> bool:
        """Under a bare header, `TableWriter` quotes every cell of a row that must stay as it is."""
        whole = any(cells) and len(cells) >= len(self.request.required)
        return whole and text.rstrip("\r\n") == self.separator.join(map(quoted, cells))

    def _split_loosely(self, line: str, number: int) -> list[str]:
        """A row that breaks the rules of quoting in one of the usual ways."""
        tidied = self.space_after_quote.sub("", line)
        for escape in (None, "\\"):
            with suppress(csv.Error):
                return next(csv.reader([tidied], **self.dialect, escapechar=escape))
        if self.separator != "\t" and line.count(self.quote) % 2:
            raise InputError(
                f"Row {number} of {self.request.path} opens a quote that is never closed: "
                "close it, or double a quote that belongs to the text."
            )
        return line.split(self.separator)


def _recorded(lines: Iterable[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line
