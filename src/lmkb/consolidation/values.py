"""Dates and numbers, read more strictly than for checking a fact."""

import re
from collections.abc import Hashable, Iterable

from lmkb.consolidation.graph import Cluster
from lmkb.core.spelling import Date, is_value, read_dates, read_numbers

# 007 is not 7, version 3.10 is not 3.1, and a time of day is more than its date.
_MORE_THAN_A_VALUE = re.compile(r"0\d+|\d+\.\d*0|\+.*|.*\d:\d.*")


def value_of(thing: Cluster) -> Hashable | None:
    """Equal for spellings of one date, or of one number in one unit."""
    text, language = thing.name.strip(), thing.language
    if not re.search(r"\d", text) and language.numbers.isdisjoint(thing.words()):
        return None
    if _MORE_THAN_A_VALUE.fullmatch(text) or not is_value(text):
        return None
    dates, numbers = read_dates(text), read_numbers(text, language.code)
    if dates and not (numbers and not numbers[0].noun):
        return dates[0] if len(dates) == 1 else None
    if len(numbers) != 1 or ("," in text and not language.code):
        return None
    number = numbers[0]
    if number.noun and not text.islower():  # mW and MW
        return None
    return number.amount, number.unit, number.unit_size, number.noun, number.hedge, number.margin


def are_equal(first: Cluster, second: Cluster) -> bool:
    return (value := value_of(first)) is not None and value == value_of(second)


def years_conflict(ours: Iterable[Cluster], theirs: Iterable[Cluster]) -> bool:
    """Whether both hold dates, and none of one can be one of the other."""
    our_dates, their_dates = _dates(ours), _dates(theirs)
    return bool(our_dates and their_dates) and all(
        date.against(other) == "different" for date in our_dates for other in their_dates
    )


def _dates(things: Iterable[Cluster]) -> list[Date]:
    return [date for thing in things for date in read_dates(thing.name)]
