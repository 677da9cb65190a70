"""Reading an object as a value of some type. What could be read in two ways is not read."""

import calendar
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from lmkb.schemas.outcomes import Misfit, Note
from lmkb.schemas.values import TypedValue, date_value
from lmkb.text import Date, Quantity, predicate_words, read_dates, without_brackets, words
from lmkb.text.numbers import read_numbers
from lmkb.text.predicates import stem
from lmkb.text.tokenising import plain, vocabulary
from lmkb.text.units import unit_of

_EXPECTED = {
    "integer": "a whole number",
    "number": "a plain number",
    "year": "one year",
    "date": "one day, month or year",
    "quantity": "a quantity",
    "boolean": "true or false",
}
_TRUE = vocabulary("true yes ja oui sí sì tak evet да نعم")
_FALSE = vocabulary("false no nein non nej nie hayır нет لا")
_PEOPLE = frozenset(map(stem, vocabulary("people persons inhabitants residents employees staff")))
_REMARK = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ROUGHLY = re.compile(r"\b(?:approx\w*|estimat\w*|est|circa|about|roughly)\b")
_AS_OF = re.compile(r"(?:as of |in |fy ?)?([12]\d{3})(?: estimate| est\.?| census)?")
_YEAR = unit_of("year")


class Reading(NamedTuple):
    """An object as a value, and what of it the value leaves out."""

    value: TypedValue
    notes: tuple[Note, ...] = ()


@lru_cache(20_000)
def read_typed(
    text: str, type: str, language: str = "en", nouns: frozenset[str] = frozenset()
) -> Reading | Misfit:
    """An object as a value of a type other than text.

    `nouns` are what a plain number may count, as in "12 episodes". `nouns_in` gives them.
    """
    bare = without_brackets(text).strip("\"'“”„«» ").removesuffix(".")
    remark = " ".join(_REMARK.findall(text))
    notes: tuple[Note, ...] = ()
    if _completes(bare, remark, language):
        bare = f"{bare} {remark}"
    elif remark:
        notes = ("remark",)
    values = set(_values(bare, type, language, nouns))
    if len(values) > 1:
        ways = " or ".join(sorted(value.text for value in values))
        return Misfit("ambiguous", f"the value could be {ways}")
    if not values:
        return Misfit("value", f"the value is not {_EXPECTED[type]}")
    value = values.pop()
    if type != "boolean" and not value.hedge and _ROUGHLY.search(plain(remark)):
        value = value._replace(hedge="about")
    if value.datatype in ("integer", "decimal") and (year := _AS_OF.fullmatch(plain(remark))):
        value, notes = value._replace(as_of=int(year[1])), ()
    if type == "year" and any(date.first[1] == date.last[1] for date in read_dates(bare)):
        notes += ("coarser",)
    return Reading(value, notes)


def nouns_in(said: Iterable[str]) -> frozenset[str]:
    """What a predicate's numbers may count: the stems of its wordings and its description."""
    return frozenset(stem(word) for text in said for word in words(predicate_words(text)))


def _completes(bare: str, remark: str, language: str) -> bool:
    """Whether what is in brackets is the era, scale or unit, as in "1792 (BC)" and "5 (km)"."""
    if not remark or re.search(r"\d", remark):
        return False
    whole = f"{bare} {remark}"
    if any(date.first[0] < 0 for date in read_dates(whole)):
        return True
    alone = {each.amount for each in read_numbers(bare, language)}
    return any(
        each.amount not in alone or (each.unit and not each.noun)
        for each in read_numbers(whole, language)
    )


def _values(text: str, type: str, language: str, nouns: frozenset[str]) -> list[TypedValue]:
    if type == "boolean":
        word = plain(text)
        return [TypedValue("boolean", Decimal(word in _TRUE))] if word in _TRUE | _FALSE else []
    if type in ("year", "date"):
        found = [_date(date, type) for date in read_dates(text)]
    else:
        numbers = _numbers(text, type, language)
        found = [
            _quantity(each, text) if type == "quantity" else _plain_number(each, type, nouns)
            for each in numbers
        ]
    return [value for value in found if value]


def _date(date: Date, type: str) -> TypedValue | None:
    (year, month, day), (last_year, last_month, last_day) = date.first, date.last
    if not year or year != last_year:
        return None
    if type == "year" or month != last_month:
        return date_value(year, rough=date.rough)
    if (month, day) == (2, 29) and not calendar.isleap(year + 1 if year < 0 else year):
        return None
    return date_value(year, month, day if day == last_day else 0, rough=date.rough)


def _numbers(text: str, type: str, language: str) -> list[Quantity]:
    """The readings that are left of 1.234, once the language and the type have had their say."""
    numbers = list(read_numbers(text, language))
    if len(numbers) > 1 and language == "en":
        # The point is a decimal one, but 311.000 is no way to write the whole number 311.
        return [] if type == "integer" else numbers[:1]
    if len(numbers) > 1 and type == "integer":
        return [each for each in numbers if each.step >= 1]
    return numbers


def _plain_number(number: Quantity, type: str, nouns: frozenset[str]) -> TypedValue | None:
    """An unknown word after it may be a scale or a unit, as in "5 lakh", so none is dropped."""
    if number.unit or not nouns.union(_PEOPLE).issuperset(map(stem, words(number.noun))):
        return None
    if type == "integer" and number.amount != number.amount.to_integral_value():
        return None
    hedge = number.hedge or ("about" if number.margin else "")
    return TypedValue("integer" if type == "integer" else "decimal", number.amount, hedge=hedge)


def _quantity(number: Quantity, text: str) -> TypedValue | None:
    amount, unit = number.amount, number.unit
    if unit and number.noun:
        # "$5 USD" says its unit twice, while "$5 CAD" and "€5 per share" are in another.
        if (named := unit_of(number.noun)) is None or named.base != unit:
            return None
    elif number.noun:
        unit = " ".join(text.split()[-len(number.noun.split()) :])  # As written: MW is not mW.
    elif (unit, number.unit_size) == _YEAR:
        amount, unit = amount / number.unit_size, "yr"  # Nobody counts a reign in seconds.
    return TypedValue("decimal", amount, unit, number.hedge or ("about" if number.margin else ""))
