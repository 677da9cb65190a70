"""How two spellings of anything relate: dates, numbers or names."""

import re
from collections.abc import Sequence
from typing import TypeVar

from lmkb.text.dates import Date
from lmkb.text.names import Name, read_name
from lmkb.text.numbers import Quantity
from lmkb.text.predicates import object_noun
from lmkb.text.tokenising import Relation, plain, vocabulary
from lmkb.text.values import readings

Reading = TypeVar("Reading", Date, Quantity)

_AS_OF = re.compile(r"\b((?:19|20)\d\d)\)")
_ADDRESS = re.compile(r"(?i)^(?:https?://(?:www\.)?|www\.)(\S+?)/?$")
_DECIMAL = re.compile(r"\d+\.\d*[1-9]0*")
_LABELS = vocabulary("version release build code postcode id identifier section")
"""Under such a predicate, digits are a name: version 3.1 is neither 3.10 nor 3.12 rounded."""
_MEASURES = vocabulary(
    "height length width depth weight mass area elevation price cost rate rating score average"
)


def relate(first: str, second: str, language: str = "en", predicate: str = "") -> Relation:
    """How the first stands to the second. Where both are objects, their predicate tells more."""
    found = _relate_one_way(first, second, language, predicate)
    if found == "unclear" and supports(first, second, language, predicate):
        return "narrower"
    return found


def supports(truth: str, claim: str, language: str = "en", predicate: str = "") -> bool:
    """Whether the claim is the truth in another spelling, or follows from it."""
    return _relate_one_way(claim, truth, language, predicate) in ("same", "broader")


def _relate_one_way(claim: str, truth: str, language: str, predicate: str) -> Relation:
    if plain(claim) == plain(truth):
        return "same"
    noun = object_noun(predicate)
    ours, theirs = readings(claim, language), readings(truth, language)
    are_numbers = ours.numbers and theirs.numbers and noun not in _LABELS
    if are_numbers and _are_for_other_years(claim, truth):
        return "unclear"
    if ours.dates and theirs.dates:
        as_dates = _in_all_readings(ours.dates, theirs.dates)
        # "about 300" may be a year or a count, and as a count it allows 296.
        if not (as_dates == "unclear" and are_numbers and len(truth) < 4):
            return as_dates
    if are_numbers:
        if noun not in _MEASURES and _differ_in_final_zeros(claim, truth):
            return "ambiguous"
        return _in_all_readings(ours.numbers, theirs.numbers)
    as_names = as_name(claim, language, noun).against(as_name(truth, language, noun))
    return "unclear" if as_names == "different" and (any(ours) or any(theirs)) else as_names


def as_name(text: str, language: str, noun: str) -> Name:
    """A text read as a name, in which the start of a web address is no part."""
    return read_name(_ADDRESS.sub(r"\1", text), language, noun)


def _are_for_other_years(claim: str, truth: str) -> bool:
    """True for "311,000 (2019)" and "311,000 (as of 2022)"."""
    ours, theirs = (set(_AS_OF.findall(each)) for each in (claim, truth))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _differ_in_final_zeros(claim: str, truth: str) -> bool:
    """3.1 and 3.10 are one number, but two versions."""
    return bool(_DECIMAL.fullmatch(claim)) and claim.rstrip("0") == truth.rstrip("0")


def _in_all_readings(claims: Sequence[Reading], truths: Sequence[Reading]) -> Relation:
    # Two spellings that are ambiguous in the same way, and equal either way, are the same.
    if len(claims) == len(truths) and all(
        claim.against(truth) == "same" for claim, truth in zip(claims, truths, strict=True)
    ):
        return "same"
    found = {claim.against(truth) for claim in claims for truth in truths}
    if len(found) == 1:
        return found.pop()
    return "ambiguous" if found & {"same", "broader"} else "unclear"
