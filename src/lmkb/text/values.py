"""What a value is: a date, a number, a quantity, or a range of them."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from lmkb.text.dates import DATE_WORDS, Date, is_vague_date, may_be_date, read_dates
from lmkb.text.names import without_brackets
from lmkb.text.numbers import Quantity, read_numbers
from lmkb.text.tokenising import LONGEST_VALUE, plain, tokens

_RANGE = re.compile(r"\s*(?:[-–—/]|\b(?:to|bis)\b)\s*")
_ORDINAL = re.compile(r"(?:\D{0,12} )?\d+(?:st|nd|rd|th)")
_FIGURES = re.compile(r"[\d\s.,/:+%°~–—-]+")
# 007 is not 7, version 3.10 is not 3.1, 10² is not 102, and a time of day is more than its date.
_MORE_THAN_A_VALUE = re.compile(r"0\d+|\d+\.\d*0|\+.*|.*\d(?::\d|[²³¹⁰-⁹¼-¾⅐-⅞]).*")


class Readings(NamedTuple):
    """All that a spelling can mean. 1867 is a date and a number."""

    dates: tuple[Date, ...]
    numbers: tuple[Quantity, ...]


@lru_cache(50_000)
def readings(text: str, language: str = "en") -> Readings:
    """A remark in brackets, as in "311,000 (2022)", is no part of a value."""
    text = without_brackets(text).strip("\"'“”„«» ").removesuffix(".")
    return Readings(read_dates(text), read_numbers(text, language))


def is_value(text: str) -> bool:
    """Whether this is a date, a number or a range of them, rather than a name."""
    if _is_one_value(text := text.strip()):
        return True
    ranges = ((text[: mark.start()], text[mark.end() :]) for mark in _RANGE.finditer(text))
    return len(text) <= LONGEST_VALUE and any(
        (_is_one_value(start) or _ORDINAL.fullmatch(start))
        and (end == "present" or _is_one_value(end))
        for start, end in ranges
    )


def _is_one_value(text: str) -> bool:
    # "Seven" is a film, and "3M" a company.
    if (text.istitle() and not re.search(r"\d", text)) or re.fullmatch(r"\d+[A-Z]", text):
        return False
    return any(readings(text)) or is_vague_date(text)


def is_only_value(text: str, language: str = "en") -> bool:
    """A value that is no title too, as "60 Minutes", "300 (film)" and "2008 bank crisis" are."""
    if not may_be_date(text) or "(" in text:
        return False
    if _FIGURES.fullmatch(text):
        return True
    capitalised = (plain(word) for word in tokens(text) if len(word) > 2 and word.istitle())
    if not DATE_WORDS.issuperset(capitalised):
        # German gives every noun a capital: 3 Milliarden Euro.
        return language == "de" and bool(readings(text).numbers)
    dates, numbers = readings(text)
    return is_value(text) and bool(dates or all(" " not in each.noun for each in numbers))


def read_value(text: str, language: str = "en") -> Date | Quantity | None:
    """The one date or quantity that the text spells, if any. A bare 1867 is read as a year."""
    found = read_dates(text) or read_numbers(text, language)
    return found[0] if len(found) == 1 else None


def read_span(text: str) -> Date | None:
    """The days from one date to another, as in "c. 1792–1750 BC". None for other text."""
    if len(text) > LONGEST_VALUE:
        return None
    for mark in _RANGE.finditer(text):
        start, ends = text[: mark.start()], read_dates(text[mark.end() :])
        is_bc = bool(ends) and ends[0].first[0] < 0
        starts = (is_bc and read_dates(f"{start} BC")) or read_dates(start)
        if starts and ends:
            dates = (*starts, *ends)
            return Date(
                min(date.first for date in dates),
                max(date.last for date in dates),
                rough=any(date.rough for date in dates),
                common_era=ends[0].common_era,
            )
    return None


def value_key(text: str, language: str = "en") -> Hashable | None:
    """Equal for spellings of exactly one date or number. None for other or ambiguous text."""
    value = read_value(text, language)
    return value.key if value else None


@lru_cache(1_000)
def exact_value(text: str, language: str) -> Date | tuple[Hashable, ...] | None:
    """A stricter key, equal only where one spelling can replace the other. Units stay apart.

    An empty language stands for several, in which a comma may mean either thing.
    """
    text = text.strip()
    dates, numbers = read_dates(text), read_numbers(text, language)
    if not (dates or numbers) or _MORE_THAN_A_VALUE.fullmatch(text) or not is_value(text):
        return None
    if dates and (not numbers or numbers[0].noun or numbers[0].unit):
        return dates[0] if len(dates) == 1 else None
    if len(numbers) != 1 or ("," in text and not language):
        return None
    if numbers[0].noun and not text.islower():  # mW and MW
        return None
    return numbers[0].key, numbers[0].unit_size
