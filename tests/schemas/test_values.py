import pytest

from lmkb.schemas.outcomes import Misfit
from lmkb.schemas.value_reading import read_typed
from lmkb.schemas.values import typed_value


@pytest.mark.parametrize(
    ("type", "given", "stored", "number", "unit"),
    [
        ("year", "1863", "1863", 1863, ""),
        ("year", "539 BCE", "539 BC", -539, ""),
        ("year", "circa 1792 B.C.", "c. 1792 BC", -1792, ""),
        ("year", "1792 (BC)", "1792 BC", -1792, ""),
        ("year", "AD 70", "70 AD", 70, ""),
        ("year", "01/02/1988", "1988", 1988, ""),
        ("year", "1847 (as Siemens & Halske)", "1847", 1847, ""),
        ("date", "December 30, 1987", "1987-12-30", 1987, ""),
        ("date", "15 March 44 BC", "0044-03-15 BC", -44, ""),
        ("date", "July 1988", "1988-07", 1988, ""),
        ("date", "1988", "1988", 1988, ""),
        ("integer", "~190,000 (2023)", "about 190000 (2023)", 190_000, ""),
        ("integer", "Over 100,000 employees", "over 100000", 100_000, ""),
        ("integer", "1.5 million", "1500000", 1_500_000, ""),
        ("integer", "5 (million)", "5000000", 5_000_000, ""),
        ("integer", "forty", "40", 40, ""),
        ("number", "-2.50", "-2.5", -2.5, ""),
        ("number", "3.125", "3.125", 3.125, ""),
        ("quantity", "€62.3 billion", "62300000000 EUR", 62_300_000_000, "EUR"),
        ("quantity", "€60 billion (approximate)", "about 60000000000 EUR", 6e10, "EUR"),
        ("quantity", "over 250 billion euros", "over 250000000000 EUR", 25e10, "EUR"),
        ("quantity", "$5 million USD", "5000000 USD", 5e6, "USD"),
        ("quantity", "€4 million (as of 2022)", "4000000 EUR (2022)", 4e6, "EUR"),
        ("quantity", "2.5 km", "2500 m", 2500, "m"),
        ("quantity", "43 years", "43 yr", 43, "yr"),
        ("quantity", "100 MW", "100 MW", 100, "MW"),
        ("quantity", "12.5%", "12.5 %", 12.5, "%"),
        ("boolean", "Yes", "true", 1, ""),
    ],
)
def test_a_value_has_one_text_that_gives_its_number_back(type, given, stored, number, unit):
    value = read_typed(given, type).value
    assert (value.text, value.number, value.unit) == (stored, number, unit)
    assert typed_value(stored, type) == value
    assert read_typed(stored, type).value == value


@pytest.mark.parametrize(
    ("type", "given", "cause"),
    [
        ("year", "Berlin", "value"),
        ("year", "1930s", "value"),
        ("year", "1792–1750 BC", "value"),
        ("year", "after 539 BC", "value"),
        ("date", "14th century BCE", "value"),
        ("date", "29 February 2023", "value"),
        ("date", "01/02/2024", "ambiguous"),
        ("integer", "2.5", "value"),
        ("integer", "311.000", "value"),
        ("integer", "5 lakh", "value"),
        ("number", "€5", "value"),
        ("quantity", "$5 billion CAD", "value"),
        ("quantity", "Large Cap", "value"),
        ("boolean", "maybe", "value"),
    ],
)
def test_nothing_is_guessed(type, given, cause):
    read = read_typed(given, type)
    assert isinstance(read, Misfit)
    assert read.cause == cause


def test_the_language_settles_what_a_point_means():
    assert read_typed("311.000", "integer", "de").value.text == "311000"
    assert read_typed("62,3 Milliarden Euro", "quantity", "de").value.text == "62300000000 EUR"
    assert read_typed("1.234", "number", "de").cause == "ambiguous"


def test_iso_dates_count_a_year_zero():
    assert typed_value("0044-03-15 BC", "date").iso == "-0043-03-15"
    assert typed_value("70 AD", "year").iso == "0070"
    assert typed_value("in 1863", "year") is None
