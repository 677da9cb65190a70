"""Whether one date lies before another, however either may be meant."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from lmkb.text import Date, read_dates, read_span
from lmkb.text.dates import may_be_date
from lmkb.text.values import readings

_NEGATIVE_YEAR = re.compile(r"[-−](\d{1,4})")
_OFTEN_BC_BELOW = 1000
_NEAR_YEARS = 200
_PRESENT = 2000
_ROUGHNESS = 0.025
"""Of a rough date's age: circa 1800 BC may be off by 95 years, and circa 1800 AD by 5."""
_LEAST_ROUGHNESS = 5


@lru_cache(10_000)
def dates_in(text: str) -> tuple[Date, ...]:
    """Each date or span of time that the whole text can mean."""
    if not may_be_date(text):
        return ()
    if negative := _NEGATIVE_YEAR.fullmatch(text):
        return read_dates(f"{negative[1]} BC")
    if dates := readings(text).dates:
        return dates
    span = read_span(text)
    return (span,) if span else ()


def is_bc(date: Date) -> bool:
    """Whether it begins before the common era."""
    return date.first[0] < 0


def in_either_era(dates: Iterable[Date], bc_years: Sequence[int], *, ancient: bool) -> list[Date]:
    """The dates, and those that were meant if a model left out "BC".

    It may have, in a run on an `ancient` topic, for an early year, and near the subject's BC years.
    """
    found = list(dates)
    for date in list(found):
        first, last = date.first[0], date.last[0]
        has_month = (date.first[1:], date.last[1:]) != ((1, 1), (12, 31))
        is_near = any(abs(year - first) <= _NEAR_YEARS for year in bc_years)
        may_be_bc = is_near or (not has_month and (ancient or first < _OFTEN_BC_BELOW))
        if may_be_bc and not (is_bc(date) or date.common_era):
            found.append(
                replace(date, first=(-last, *date.first[1:]), last=(-first, *date.last[1:]))
            )
    return found


def is_before(earlier: Iterable[Date], later: Sequence[Date], years: int = 0) -> bool:
    """Whether every reading of the first ends more than `years` before any of the second begins."""
    return all(_ends_before(first, second, years) for first in earlier for second in later)


def are_apart(ours: Iterable[Date], theirs: Sequence[Date]) -> bool:
    """Whether no reading of the first can be one of the second."""
    return all(
        _ends_before(our, their, 0) or _ends_before(their, our, 0)
        for our in ours
        for their in theirs
    )


def _ends_before(first: Date, second: Date, years: int) -> bool:
    if first.rough or second.rough:
        years += max(_LEAST_ROUGHNESS, int((_PRESENT - first.last[0]) * _ROUGHNESS))
    return (first.last[0] + years, *first.last[1:]) < second.first
