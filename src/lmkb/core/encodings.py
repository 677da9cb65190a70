"""Telling the encoding of a text from its bytes."""

import re

_FOREIGN_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
# Each further code page is taken for some short Western text: Windows-1250 reads Irène as Irčne.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1254", "cp932", "gb18030"),
)


def encoding_of(data: bytes) -> str:
    """The name of the codec that most likely reads these bytes; UTF-8 if they are not text."""
    import chardet

    guess = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False
    )
    return guess["encoding"] or "utf-8"


def guess_note(name: str, encoding: str, text: str) -> str | None:
    """What to tell the user of a text that was not in Unicode, with a word to judge it by."""
    if encoding.startswith("utf") or not (word := _FOREIGN_WORD.search(text)):
        return None
    return (
        f"{name} is not UTF-8, and is read as {encoding}, as in {word[0]!r}: "
        "if that is wrong, save it as UTF-8"
    )
