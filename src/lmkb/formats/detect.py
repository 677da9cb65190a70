"""Telling a file's format, by its content where that is certain and by its name otherwise."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from lmkb.core.encodings import encoding_of
from lmkb.core.errors import InputError
from lmkb.formats.registry import DEFAULT_FORMAT, FORMATS, READERS, TableReader, format_by_suffix

_SAMPLE_BYTES = 2**16
_GZIP = b"\x1f\x8b"
_COMMENTS = re.compile(r"(\s*(#|//|```).*\n)*+\s*")
_MARKUP = re.compile(r"<(\?xml|!doctype|html|svg)\b", re.IGNORECASE)


@contextmanager
def readable(path: Path) -> Iterator[IO[bytes]]:
    """Open a user's file, unpacking it if it is gzipped, and explain what goes wrong."""
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2).startswith(_GZIP)
            yield cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if is_packed else file
    except FileNotFoundError:
        raise InputError(f"There is no file {path}: check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged gzip file: restore it from a copy.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}): check the path.") from None


def format_of(path: Path) -> str:
    """The name of the format in which a file is to be read."""
    with readable(path) as file:
        start, is_packed = file.read(_SAMPLE_BYTES), isinstance(file, gzip.GzipFile)
    named = format_by_suffix(Path(path.name.lower().removesuffix(".gz")).suffix)
    if named in READERS and READERS[named].plugin:  # Its files may be ZIP archives or databases.
        return named
    for name, format in FORMATS.items():
        if start.startswith(format.signatures):
            if is_packed:
                raise InputError(f"{path} is gzipped, which only text may be: unpack it first.")
            return name
    if named not in READERS or (FORMATS[named].signatures and FORMATS[named].content_decides):
        named = DEFAULT_FORMAT
    if FORMATS[named].signatures:
        raise InputError(
            f"{path} is not a run, nor a {named} file: check that it is the right one."
        )
    if not FORMATS[named].content_decides:
        return named
    text = _COMMENTS.sub("", start.decode(encoding_of(start), "replace"), count=1)
    for name, format in reversed(FORMATS.items()):
        if format.opening and re.match(format.opening, text, re.DOTALL):
            return name
    if _MARKUP.match(text) and isinstance(READERS[named], TableReader):
        raise InputError(
            f"{path} is HTML, or XML other than GraphML and RDF/XML: convert it to CSV or Turtle."
        )
    return named
