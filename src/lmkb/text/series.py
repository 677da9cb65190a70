"""The numerals in names: Ptolemy XIII, Apollo 11, 3rd Dynasty, ラムセス2世."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

_ROMAN = re.compile("M*+(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_NUMERAL = re.compile(
    rf"(?<![A-Za-z\d])(\d{{1,18}}+)(?:st|nd|rd|th)?|\b(?=[IVXLCDM]++\b)({_ROMAN.pattern})(?<=\w)\b"
)
_SIGNS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


class Numbered(NamedTuple):
    """A name as one of a series."""

    series: tuple[str, ...]
    """The text around the numbers, which all members of a series share."""
    number: int
    """The last of its numbers."""


def numbered(name: str) -> Numbered | None:
    """The series and number of a name, if it has a numeral."""
    if len(parts := _NUMERAL.split(name)) == 1:
        return None
    arabic, roman = parts[-3:-1]
    return Numbered(tuple(parts[::3]), int(arabic) if arabic else roman_value(roman))


def in_one_series(name: str, other: str) -> bool:
    """Whether two names differ in nothing but their numerals."""
    first, second = numbered(name), numbered(other)
    return first is not None and second is not None and first.series == second.series


def numerals(words: Iterable[str], largest_roman: int = 89) -> list[str]:
    """The numerals among words in lower case, where a larger Roman one is a word: mix, di, c."""
    return [
        word
        for word in words
        if word.lstrip("-")[:1].isnumeric() or 0 < roman_value(word.upper()) <= largest_roman
    ]


def roman_value(word: str) -> int:
    """The worth of a Roman numeral in capitals, or 0 for any other word."""
    if not _ROMAN.fullmatch(word):
        return 0
    values = [_SIGNS[sign] for sign in word]
    pairs = zip_longest(values, values[1:], fillvalue=0)
    return sum(-value if value < following else value for value, following in pairs)
