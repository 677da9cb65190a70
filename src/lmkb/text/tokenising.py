"""The words of a text: as written, or without case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from lmkb.core.names import canonical, folded

Relation = Literal["same", "broader", "narrower", "ambiguous", "unclear", "different"]
"""How one name stands to another. A year is `broader` than a day in it, and follows from it.

`ambiguous` depends on how a spelling is read; `unclear` neither follows nor conflicts.
"""

LONGEST_VALUE = 80
"""In characters. Nothing longer is read as a date or a number."""

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚`´", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\ufeff", "")
)
# Letters that Unicode does not split into a base and an accent, and apostrophes that are letters.
PLAIN_LETTERS = _TYPOGRAPHY | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ə": "a"}
    | dict.fromkeys("ʻʼʽʾʿ\u200c\u200d", "")
    | {"٫": ".", "٬": ","}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}
)
_MARKS = "".join(
    mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark)[0] == "M"
)
_UNSPACED = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_WORD_PATTERN = rf"""
    [A-Za-z]{{1,3}}+ [-−–] (?![^\s,;.)/"”])                     # a grade: AA-
  | (?: (?:[^\W\d_{_UNSPACED}]++|[{_MARKS}\u00ad])++
      | (?:(?<![^\s(])[-−])? \d+ (?:[.,]\d+)* (?i:(?:st|nd|rd|th)\b)?
    ) (?:[+\#]+(?!\w))?                                         # C++, C#
  | & """
_TOKEN = re.compile(
    rf"""{_WORD_PATTERN} | [{_UNSPACED}]+ | [^\w\s.,-]
      | (?<!\S)\.(?=\w) | \.(?=[^\W\d]{{2}})    # .5, .NET, read.csv
      | ,(?=\ ?\d)                              # a list of numbers
      | (?<=\d)-(?=\d)                          # a range
      | (?<![\w-])-(?=\S) | (?<=\w)-(?!\w)      # a sign""",
    re.VERBOSE,
)
# Scripts without spaces go by the character, so that a name is found in a sentence.
_WORD = re.compile(rf"[{_UNSPACED}][{_MARKS}]? | {_WORD_PATTERN}", re.VERBOSE)
_QUOTED = re.compile(r"""(["'])([^"']+)\1""")
_SPACED_RANGE = re.compile(r"(?<=\d) ?- ?(?=\d)")
_RAISED = re.compile(r"(?<=\d)(?=[²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞])")
_SPELT_OUT = {"&": "and", "st": "saint", "mt": "mount", "ft": "fort", "univ": "university"} | {
    "jr": "junior",
    "sr": "senior",
    "bce": "bc",
}


class Word(NamedTuple):
    """A word in its plain form, and where it stands in a text."""

    plain: str
    start: int
    end: int


@lru_cache(1_000)
def tokens(name: str) -> tuple[str, ...]:
    """Words, numbers and symbols as written. Only marks that never carry meaning are dropped."""
    text = name if name.isascii() and "`" not in name else canonical(name).translate(_TYPOGRAPHY)
    if quoted := _QUOTED.fullmatch(text.strip()):
        text = quoted[2]
    return tuple(_TOKEN.findall(_SPACED_RANGE.sub("-", text) if "-" in text else text))


def words(text: str) -> list[str]:
    """Words and numbers in their plain form. C, C++ and C- stay apart, as do 1.5 and -1.5."""
    return [word.plain for word in find_words(text)]


def find_words(text: str) -> Iterator[Word]:
    """The same words as `words` gives, each with its place."""
    for found in _WORD.finditer(text):
        if word := plain(found[0]):
            yield Word(_SPELT_OUT.get(word, word), *found.span())


def split_camel_case(name: str) -> str:
    """`birthPlace` as "birth Place", and `ISBNCode` as "ISBN Code"."""
    return "".join(
        f" {letter}" if letter.isupper() and (last.islower() or following.islower()) else letter
        for last, letter, following in zip(f" {name}", name, f"{name[1:]} ", strict=False)
    )


def plain(text: str) -> str:
    """Folded, with ASCII digits, dashes and quotes."""
    return folded(text) if text.isascii() else folded(usual_forms(text)).translate(PLAIN_LETTERS)


def usual_forms(text: str) -> str:
    """Wide letters and the like in their usual forms. 10² does not become 102, nor 1½ 11/2."""
    return unicodedata.normalize("NFKC", _RAISED.sub("^", text))


def joined(parts: Iterable[str]) -> str:
    """Words as one key. Numbers stay apart: 1 5 is not 15."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


def vocabulary(text: str) -> frozenset[str]:
    """The words of a list that is written out as text."""
    return frozenset(plain(text).split())
