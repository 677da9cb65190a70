"""The values of Wikidata's statements, spelt out as text that `lmkb.text` reads."""

import calendar
import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypedDict

_NOT_KNOWLEDGE = ("commonsMedia", "geo-shape", "tabular-data")
_CIRCUMSTANCES = "P1480"
_GREGORIAN = "Q1985727"
_DAY, _MONTH, _YEAR, _DECADE, _CENTURY, _MILLENNIUM = 11, 10, 9, 8, 7, 6


class Snak(TypedDict):
    """Wikidata's word for a statement's property and value."""

    property: str
    deprecated: bool
    denied: bool
    """The statement says that there is no value."""
    texts: list[str]
    item: str | None
    """The value, or the unit of the texts."""


def read_snaks(claims: Any) -> Iterator[Snak]:
    """An item's statements, the preferred ones first, without those that name media."""
    for property, statements in claims.items():
        for statement in sorted(statements, key=lambda each: each["rank"] != "preferred"):
            snak = statement["mainsnak"]
            if snak.get("datatype") not in _NOT_KNOWLEDGE:
                doubted = _CIRCUMSTANCES in (statement.get("qualifiers") or {})
                texts, item = _value(snak.get("datavalue"), doubted)
                yield Snak(
                    property=property,
                    deprecated=statement["rank"] == "deprecated",
                    denied=snak["snaktype"] == "novalue",
                    texts=texts,
                    item=item,
                )


def _value(datavalue: Any, doubted: bool) -> tuple[list[str], str | None]:
    match datavalue:
        case {"type": "wikibase-entityid", "value": value}:
            letter = "P" if value.get("entity-type") == "property" else "Q"
            return [], value.get("id") or f"{letter}{value['numeric-id']}"
        case {"type": "string", "value": text} | {"value": {"text": text}}:
            return [text], None
        case {"type": "time", "value": value}:
            return [f"circa {date}" if doubted else date for date in _dates(value)], None
        case {"type": "quantity", "value": value}:
            unit = value["unit"].rpartition("/")[2]
            return [_amount(value)], None if unit == "1" else unit
        case {"type": "globecoordinate", "value": value}:
            return [f"{value['latitude']:.4f}, {value['longitude']:.4f}"], None
    return [], None


def _amount(value: Any) -> str:
    amount = Decimal(value["amount"])
    margin = Decimal(value.get("upperBound") or amount) - amount
    return f"{amount:f} ± {margin:f}" if margin > 0 else f"{amount:f}"


def _dates(value: Any) -> list[str]:
    """No finer than the precision. A Julian day is given in both calendars."""
    year, month, day = map(int, re.split(r"(?<=\d)-", value["time"].partition("T")[0]))
    # Here, unlike in RDF, there is no year 0.
    era, precision = " BCE" if year < 0 else " CE" if year < 1000 else "", value["precision"]
    if precision >= _DAY and month and day:
        dates = [f"{day} {calendar.month_name[month]} {abs(year)}{era}"]
        if not value["calendarmodel"].endswith(_GREGORIAN) and 1 < year < 9999:
            dates.append(_from_julian(year, month, day).isoformat())
        return dates
    if precision >= _MONTH and month:
        return [f"{calendar.month_name[month]} {abs(year)}{era}"]
    if precision >= _YEAR:
        return [f"{abs(year)}{era}"]
    if precision == _DECADE:
        return [f"{abs(year) // 10 * 10}s{era}"]
    if precision in (_CENTURY, _MILLENNIUM):
        length, name = (100, "century") if precision == _CENTURY else (1000, "millennium")
        return [f"{_ordinal((abs(year) - 1) // length + 1)} {name}{era}"]
    return [f"in the order of {abs(year)} years{era}"]


def _from_julian(year: int, month: int, day: int) -> datetime.date:
    since_march = year - 1 if month < 3 else year  # The calendars drift at the end of February.
    drift = since_march // 100 - since_march // 400 - 2
    return datetime.date(year, month, 1) + datetime.timedelta(day - 1 + drift)


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
