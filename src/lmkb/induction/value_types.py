"""The type of value that the objects of a predicate have."""

import re
from collections.abc import Collection, Sequence

from lmkb.schemas.value_reading import Reading, nouns_in, read_typed
from lmkb.schemas.values import TypedValue
from lmkb.text import predicate_words
from lmkb.text.tokenising import vocabulary

_NEARLY_ALL = 0.8
_LIKELY_YEARS = range(1000, 2101)
_OF_TIME = vocabulary("year date")
_OF_AMOUNTS = vocabulary("number count total value amount size population employees pages")
_OF_CODES = vocabulary("id identifier code symbol ticker isbn issn phone telephone zip version")
_PADDED = re.compile(r"0\d+|\+[\d ]+")
"""A postcode or a telephone number, which would lose its first character as a number."""


def value_type(wordings: Collection[str], objects: Sequence[str], language: str) -> str:
    """The narrowest type that nearly all the objects fit, or else text."""
    words = {word for wording in wordings for word in predicate_words(wording).split()}
    if words & _OF_CODES or any(map(_PADDED.fullmatch, objects)):
        return "text"

    nouns = nouns_in(wordings)

    def fitting(type: str) -> list[TypedValue]:
        readings = (read_typed(text, type, language, nouns) for text in objects)
        values = [each.value for each in readings if isinstance(each, Reading)]
        return values if len(values) >= _NEARLY_ALL * len(objects) else []

    dates, integers = fitting("date"), fitting("integer")
    if dates and (not integers or _are_years(integers, words)):
        return "date" if any(date.month for date in dates) else "year"
    if numbers := fitting("number"):
        return "integer" if len(integers) == len(numbers) else "number"
    if sum(bool(each.unit) for each in fitting("quantity")) > len(objects) / 2:
        return "quantity"
    return "boolean" if fitting("boolean") else "text"


def _are_years(integers: Sequence[TypedValue], words: set[str]) -> bool:
    """Whether numbers such as 1863 are years, by the predicate's words or else by their range."""
    if words & _OF_AMOUNTS:
        return False
    likely = sum(int(each.number) in _LIKELY_YEARS for each in integers)
    return bool(words & _OF_TIME) or likely >= _NEARLY_ALL * len(integers)
