"""Units of measure and money, each as a multiple of a base unit."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    """A multiple of a base unit."""

    base: str
    size: Decimal


_LENGTHS = {
    "mm|millimetre": "0.001",
    "cm|centimetre": "0.01",
    "m|metre": "1",
    "km|kilometre": "1000",
    "in|inch|inches": "0.0254",
    "ft|foot|feet": "0.3048",
    "yd|yard": "0.9144",
    "mi|mile": "1609.344",
}
_SIZES = {
    "m": _LENGTHS,
    "m2": {"ha|hectare": "10000", "acre": "4046.8564224"},
    "kg": {
        "mg|milligram": "0.000001",
        "g|gram": "0.001",
        "kg|kilogram|kilo": "1",
        "t|tonne|metric ton": "1000",
        "oz|ounce": "0.028349523125",
        "lb|pound": "0.45359237",
    },
    "s": {
        "s|sec|second": "1",
        "min|minute": "60",
        "h|hr|hour": "3600",
        "day": "86400",
        "week": "604800",
        "yr|year|annum|years old": "31557600",
    },
    "m3": {"ml|millilitre": "0.000001", "l|litre": "0.001", "m3|cubic metre": "1"},
    "km/h": {"km/h|kph|kilometre per hour": "1", "mph|mile per hour|miles per hour": "1.609344"},
    "°C": {"°c|degree celsius|degrees celsius": "1"},
    "°F": {"°f|degree fahrenheit|degrees fahrenheit": "1"},
    "%": {"%|percent|per cent": "1"},
    "USD": {"$|us$|usd|dollar|us dollar|united states dollar": "1"},
    "EUR": {"€|eur|euro": "1"},
    "GBP": {"£|gbp|pound sterling|pounds sterling": "1"},
    "JPY": {"¥|jpy|yen|japanese yen": "1"},
    "CHF": {"chf|swiss franc": "1"},
    "INR": {"₹|inr|indian rupee": "1"},
}
_UNITS = {
    name: Unit(base, Decimal(size))
    for base, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split("|")
} | {
    square.format(name): Unit("m2", Decimal(size) ** 2)
    for names, size in _LENGTHS.items()
    for name in names.split("|")
    for square in ("{}2", "{}^2", "sq {}", "square {}")
}


def unit_of(name: str) -> Unit | None:
    """The unit with this folded name or symbol."""
    name = name.replace("meter", "metre").replace("liter", "litre").replace(".", "")
    return _UNITS.get(name) or (_UNITS.get(name.removesuffix("s")) if len(name) > 2 else None)
