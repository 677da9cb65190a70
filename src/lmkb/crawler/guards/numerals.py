"""The numbers in names: Ptolemy XIII, Apollo 11, 3rd Dynasty, ラムセス2世."""

import re
from dataclasses import dataclass
from itertools import zip_longest

_NUMERAL = re.compile(
    r"""(?<![A-Za-z\d]) (?P<arabic>\d{1,18}+) (?:st|nd|rd|th)?
      | \b (?=[IVXLCDM]++\b)
        (?P<roman> M*+ (?:CM|CD|D?C{0,3}) (?:XC|XL|L?X{0,3}) (?:IX|IV|V?I{0,3}) ) (?<=\w) \b""",
    re.VERBOSE,
)
_SIGNS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_LONGEST_SERIES = 25
"""Pope John XXIII and Super Bowl LX are real, but few series pass this with nothing to say."""
_ABSURD = range(81, 1000)
"""The highest regnal number is Heinrich LXXIV's. From 1000 on, a numeral is a year."""


@dataclass(frozen=True, slots=True)
class Numbered:
    series: tuple[str, ...]
    """The text around the numbers, which all members of a series share."""
    number: int
    """The last of its numbers."""

    @property
    def is_early(self) -> bool:
        return self.number <= _LONGEST_SERIES


def numbered(name: str) -> Numbered | None:
    found = list(_NUMERAL.finditer(name))
    if not found:
        return None
    last = found[-1]
    number = int(last["arabic"]) if last["arabic"] else _roman(last["roman"])
    return Numbered(tuple(_NUMERAL.split(name)[::3]), number)


def in_one_series(name: str, other: str) -> bool:
    first, second = numbered(name), numbered(other)
    return first is not None and second is not None and first.series == second.series


def follows_early_in_series(name: str, other: str) -> bool:
    first, second = numbered(name), numbered(other)
    if not first or not second or first.series != second.series:
        return False
    return first.is_early and abs(first.number - second.number) == 1


def counts_absurdly(name: str) -> bool:
    """King Darius CXLII. Shorter numerals are left alone: Washington DC, Citroën CX."""
    start, _, last = name.rpartition(" ")
    found = _NUMERAL.fullmatch(last) if start and len(last) > 3 else None
    return bool(found and found["roman"] and _roman(last) in _ABSURD)


def _roman(numeral: str) -> int:
    values = [_SIGNS[sign] for sign in numeral]
    pairs = zip_longest(values, values[1:], fillvalue=0)
    return sum(-value if value < following else value for value, following in pairs)
