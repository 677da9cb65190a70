"""Comparing two spellings of anything: a date, a number or a name."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from lmkb.text.dates import Date, read_dates
from lmkb.text.numbers import Quantity, read_numbers
from lmkb.text.things import read_name, without_brackets
from lmkb.text.words import Agreement, plain

Reading = TypeVar("Reading", Date, Quantity)

_RANGE = re.compile(r"\s*(?:[-–—]|\bto\b)\s*")
_AS_OF = re.compile(r"\b((?:19|20)\d\d)\)")
_ADDRESS = re.compile(r"(?i)(?:https?://(?:www\.)?|www\.)(\S+?)/?")


class Readings(NamedTuple):
    dates: tuple[Date, ...]
    numbers: tuple[Quantity, ...]


@lru_cache(50_000)
def readings(text: str, language: str = "en") -> Readings:
    """A remark in brackets, as in "311,000 (2022)", is no part of a value."""
    text = without_brackets(text).strip("\"'“”„«» ").removesuffix(".")
    return Readings(read_dates(text), read_numbers(text, language))


def is_value(text: str) -> bool:
    """Whether this is a date, a number or a range of them, rather than a name."""
    # "Seven" is a film, and "3M" a company.
    if (text.istitle() and not re.search(r"\d", text)) or re.fullmatch(r"\d+[A-Z]", text):
        return False
    ends = _RANGE.split(text.strip())
    return any(readings(text)) or (len(ends) == 2 and all(map(is_value, ends)))


def value_key(text: str, language: str = "en") -> Hashable | None:
    """Equal for spellings of exactly one date or number. None for other or ambiguous text."""
    dates, numbers = read_dates(text), read_numbers(text, language)
    if len(dates) == 1:
        return dates[0]
    if dates or len(numbers) != 1:
        return None
    number = numbers[0]
    return number.amount, number.unit, number.noun, number.hedge, number.margin


def agreement(claim: str, truth: str, language: str = "en") -> Agreement:
    if plain(claim) == plain(truth):
        return "same"
    ours, theirs = readings(claim, language), readings(truth, language)
    if ours.numbers and theirs.numbers and _are_for_other_years(claim, truth):
        return "unclear"
    if ours.numbers and theirs.numbers and not (ours.dates and theirs.dates):
        return _in_all_readings(ours.numbers, theirs.numbers)
    if ours.dates and theirs.dates:
        as_dates = _in_all_readings(ours.dates, theirs.dates)
        # "about 300" may be a year or a count, and as a count it allows 296.
        if as_dates == "unclear" and ours.numbers and theirs.numbers and len(truth) < 4:
            return _in_all_readings(ours.numbers, theirs.numbers)
        return as_dates
    claim, truth = (_ADDRESS.sub(r"\1", x) if _ADDRESS.fullmatch(x) else x for x in (claim, truth))
    as_names = read_name(claim, language).against(read_name(truth, language))
    return "unclear" if as_names == "different" and (any(ours) or any(theirs)) else as_names


def supports(truth: str, claim: str, language: str = "en") -> bool:
    """Whether the claim is the truth in another spelling, or follows from it."""
    return agreement(claim, truth, language) in ("same", "vaguer")


def _are_for_other_years(claim: str, truth: str) -> bool:
    """True for "311,000 (2019)" and "311,000 (as of 2022)"."""
    ours, theirs = (set(_AS_OF.findall(each)) for each in (claim, truth))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _in_all_readings(claims: Sequence[Reading], truths: Sequence[Reading]) -> Agreement:
    # Two spellings that are ambiguous in the same way, and equal either way, are the same.
    if len(claims) == len(truths) and all(
        claim.against(truth) == "same" for claim, truth in zip(claims, truths, strict=True)
    ):
        return "same"
    found = {claim.against(truth) for claim in claims for truth in truths}
    if len(found) == 1:
        return found.pop()
    return "ambiguous" if found & {"same", "vaguer"} else "unclear"
