"""The lines of a text file of any size, in whatever encoding it was saved."""

import io
import re
from collections.abc import Callable, Generator
from functools import partial
from itertools import islice
from pathlib import Path

from lmkb.core.encodings import encoding_of, guess_note
from lmkb.core.errors import InputError
from lmkb.formats.detect import readable
from lmkb.formats.options import UnclearInput
from lmkb.formats.tables.columns import TableRequest

MAX_LINE = 2**24
"""Characters in one row."""

_SAMPLE_BYTES = 2**14
_UNDECODED = re.compile("[\udc80-\udcff]")
_END_OF_FILE = "\x1a"


def encoding_of_file(path: Path, remark: Callable[[str], None]) -> str:
    """The encoding of a file of any size, which only its lines that are not ASCII can tell."""
    with readable(path) as file:
        lines = iter(partial(file.readline, 256), b"")
        non_ascii = (line for line in lines if not line.isascii() or 0 in line)
        sample = b"".join(islice(non_ascii, _SAMPLE_BYTES))[:_SAMPLE_BYTES]
    encoding = encoding_of(sample)
    if note := guess_note(path.name, encoding, sample.decode(encoding, "replace")):
        remark(f"{note}, or give lmkb import the right --encoding.")
    return encoding


def lines_of(request: TableRequest, longest: int = MAX_LINE) -> Generator[str, None, None]:
    """Lines with their endings as they are."""
    path = request.path
    encoding = request.layout.encoding or encoding_of_file(path, request.remark)
    errors = "strict" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
    number = 0
    with readable(path) as file, io.TextIOWrapper(file, encoding, errors, newline="") as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    raise InputError(
                        f"Line {number} of {path} has over {longest:,} characters: "
                        "give one record to a line."
                    )
                if "\0" in line:
                    raise InputError(
                        f"Line {number} of {path} has a NUL byte, and so is not text: "
                        "remove it, or save the table as CSV."
                    )
                if not line.isascii() and _UNDECODED.search(line):
                    raise _not_text(path, encoding, number)
                if line != _END_OF_FILE:
                    yield line
        except UnicodeError:
            raise _not_text(path, encoding, number + 1) from None


def _not_text(path: Path, encoding: str, line: int) -> UnclearInput:
    return UnclearInput(
        f"Line {line} of {path} is not text in {encoding.removesuffix('-sig')}",
        "save the table as UTF-8",
        "the right --encoding",
    )
