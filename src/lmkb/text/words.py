"""Text as words without case, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lmkb.core.names import folded

Agreement = Literal["same", "vaguer", "ambiguous", "unclear", "different"]
"""How a claim stands to the truth. `vaguer` follows from it, as a year does from a day.

`ambiguous` depends on how a spelling is read; `unclear` neither follows nor conflicts.
"""

LONGEST_VALUE = 80
"""In characters. Nothing longer is read as a date or a number."""

# Letters that Unicode does not split into a base and an accent, and apostrophes that are letters.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ə": "a"}
    | dict.fromkeys("ʻʼʽʾʿ\u00ad\u200b\u200c\u200d\u200e\u200f", "")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"’": "'", "٫": ".", "٬": ","}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}
)
_MARKS = "".join(
    mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark)[0] == "M"
)
# Scripts without spaces go by the character. A trailing + or # tells C from C++ and C#.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"[{_UNSPACED}][{_MARKS}]?|&|(?:[^\W_{_UNSPACED}]|[{_MARKS}\u00ad])+(?:[+#]+(?!\w))?"
)
_RAISED = re.compile(r"(?<=\d)(?=[²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞])")
_SPELT_OUT = {"&": "and", "st": "saint", "mt": "mount", "ft": "fort", "univ": "university"} | {
    "jr": "junior",
    "sr": "senior",
    "bce": "bc",
}


class Word(NamedTuple):
    plain: str
    start: int
    end: int


def plain(text: str) -> str:
    """Folded, with ASCII digits and dashes."""
    return folded(text) if text.isascii() else folded(usual_forms(text)).translate(_PLAIN)


def usual_forms(text: str) -> str:
    """Wide letters and the like in their usual forms. 10² does not become 102, nor 1½ 11/2."""
    return unicodedata.normalize("NFKC", _RAISED.sub("^", text))


def find_words(text: str) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        if word := plain(found[0]):
            yield Word(_SPELT_OUT.get(word, word), *found.span())


def words(text: str) -> list[str]:
    return [word.plain for word in find_words(text)]


def joined(parts: list[str]) -> str:
    """Words as one key. Digits stay apart, so that 1.5 is not 15."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


def vocabulary(text: str) -> frozenset[str]:
    """The words of a list that is written out as text."""
    return frozenset(plain(text).split())
