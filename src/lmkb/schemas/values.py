"""Typed values: the one text in which a run stores each, and what that text holds.

| Type | Canonical texts |
|---|---|
| year | `1863`, `70 AD`, `539 BC`, `c. 1792 BC` |
| date | `1988-07-01`, `1988-07`, `0044-03-15 BC`, and those of a year |
| integer, number | `311000`, `-2.5`, `about 84000`, `over 200000`, `under 5` |
| quantity | `62300000000 EUR`, `about 5000 m`, `1000 points`, `4000000 EUR (2022)` |
| boolean | `true`, `false` |
"""

import re
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from lmkb.text.numbers import Hedge

Datatype = Literal["integer", "decimal", "year", "month", "date", "boolean"]

_DATE = re.compile(r"(c\. )?(\d{1,16})(?:-(\d\d)(?:-(\d\d))?)?(?: (BC|AD))?", re.ASCII)
_NUMBER = re.compile(
    r"(?:(about|over|under) )?(-?\d{1,200}(?:\.\d+)?)(?: ([^()]+))?(?: \((\d{4})\))?", re.ASCII
)
_FIRST_PLAIN_YEAR = 100


class TypedValue(NamedTuple):
    """What a canonical text holds."""

    datatype: Datatype
    """For a date, how exact it is: `year`, `month` or `date`."""
    number: Decimal
    """The amount, or the year, or 1 for true. There is no year 0: 44 BC is -44."""
    unit: str = ""
    hedge: Hedge = ""
    month: int | None = None
    day: int | None = None
    as_of: int | None = None
    """The year for which an amount was given."""

    @property
    def text(self) -> str:
        """Its canonical text."""
        if self.datatype == "boolean":
            return "true" if self.number else "false"
        if self.datatype in ("integer", "decimal"):
            amount = f"{self.hedge} {self.digits} {self.unit}".strip()
            return f"{amount} ({self.as_of})" if self.as_of else amount
        year = int(self.number)
        era = " BC" if year < 0 else ""
        if self.month:
            date = f"{abs(year):04}{self._month_and_day}{era}"
        else:
            date = f"{year} AD" if 0 < year < _FIRST_PLAIN_YEAR else f"{abs(year)}{era}"
        return f"c. {date}" if self.hedge else date

    @property
    def digits(self) -> str:
        """The number without an exponent, and without zeros at the end of a fraction."""
        digits = f"{self.number or Decimal(0):f}"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits

    @property
    def iso(self) -> str:
        """A date as ISO 8601 and XML Schema write it. They have a year 0, so 44 BC is -0043."""
        year = int(self.number) + 1 if self.number < 0 else int(self.number)
        return f"{'-' if year < 0 else ''}{abs(year):04}{self._month_and_day}"

    @property
    def _month_and_day(self) -> str:
        return "".join(f"-{part:02}" for part in (self.month, self.day) if part)


def typed_value(text: str, type: str) -> TypedValue | None:
    """What an object holds under a predicate of this type.

    None for text and classes, and for an object that is not in the canonical form of its type.
    """
    if type == "boolean" and text in ("true", "false"):
        return TypedValue("boolean", Decimal(text == "true"))
    if type in ("year", "date") and (found := _DATE.fullmatch(text)):
        rough, digits, month, day, era = found.groups()
        if month and type == "year":
            return None
        year = -int(digits) if era == "BC" else int(digits)
        return date_value(year, int(month or 0), int(day or 0), rough=bool(rough))
    if type in ("integer", "number", "quantity") and (found := _NUMBER.fullmatch(text)):
        hedge, digits, unit, as_of = found.groups(default="")
        if (unit and type != "quantity") or ("." in digits and type == "integer"):
            return None
        datatype: Datatype = "integer" if type == "integer" else "decimal"
        value = TypedValue(datatype, Decimal(digits), unit, cast(Hedge, hedge))
        return value._replace(as_of=int(as_of)) if as_of else value
    return None


def date_value(year: int, month: int = 0, day: int = 0, *, rough: bool) -> TypedValue:
    """A year, a month or a day. What is left open is 0."""
    hedge: Hedge = "about" if rough else ""
    if day:
        return TypedValue("date", Decimal(year), hedge=hedge, month=month, day=day)
    return TypedValue("month" if month else "year", Decimal(year), hedge=hedge, month=month or None)
