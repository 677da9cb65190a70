"""Dates and numbers, read more strictly than for checking a fact."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Literal, NamedTuple

from lmkb.consolidation.graph import Cluster
from lmkb.consolidation.language import Language
from lmkb.consolidation.wording import words
from lmkb.text import is_value, read_dates, read_numbers

# 007 is not 7, version 3.10 is not 3.1, 10² is not 102, and a time of day is more than its date.
_MORE_THAN_A_VALUE = re.compile(r"0\d+|\d+\.\d*0|\+.*|.*\d(?::\d|[²³¹⁰-⁹¼-¾⅐-⅞]).*")


class Value(NamedTuple):
    sort: Literal["date", "number"]
    key: Hashable


def value_of(thing: Cluster) -> Value | None:
    """Equal for spellings of one date, or of one number in one unit."""
    return _read(thing.name.strip(), thing.language)


@lru_cache(1_000)
def _read(text: str, language: Language) -> Value | None:
    if not re.search(r"\d", text) and language.numbers.isdisjoint(words(text, language)):
        return None
    if _MORE_THAN_A_VALUE.fullmatch(text) or not is_value(text):
        return None
    dates, numbers = read_dates(text), read_numbers(text, language.code)
    if dates and (not numbers or numbers[0].noun or numbers[0].unit):
        # Where the topic is ancient, "19th century" is not for certain "19th century AD".
        return Value("date", (dates[0], "ad" in words(text, language))) if len(dates) == 1 else None
    if len(numbers) != 1 or ("," in text and not language.code):
        return None
    number = numbers[0]
    if number.noun and not text.islower():  # mW and MW
        return None
    key = number.amount, number.unit, number.unit_size, number.noun, number.hedge, number.margin
    return Value("number", key)


def are_equal(first: Cluster, second: Cluster) -> bool:
    return (value := value_of(first)) is not None and value == value_of(second)
