"""The datatypes of typed values, chosen so that SPARQL compares them as a user expects."""

from lmkb.formats.rdf.vocabulary import XSD
from lmkb.schemas.values import TypedValue

USUAL = {
    "text": f"{XSD}string",
    "integer": f"{XSD}integer",
    # An xsd:gYear cannot be compared with 1900, or with anything else in standard SPARQL.
    "year": f"{XSD}integer",
    "number": f"{XSD}decimal",
    "quantity": f"{XSD}decimal",
    "date": f"{XSD}date",
    "boolean": f"{XSD}boolean",
}
"""The datatype of each type of a schema."""

_COARSE_DATES = {"year": f"{XSD}gYear", "month": f"{XSD}gYearMonth"}
_MOST_DIGITS = 18
"""On either side of the point. XML Schema asks no more of an engine, and ours has no more."""


def lexical_form(value: TypedValue, type: str) -> tuple[str, str]:
    """A value under a predicate of this type, as its text in RDF and its datatype."""
    if type == "boolean":
        return value.text, USUAL[type]
    if type == "date":
        return value.iso, _COARSE_DATES.get(value.datatype, USUAL[type])
    if any(len(part) > _MOST_DIGITS for part in value.digits.removeprefix("-").split(".")):
        return value.digits, f"{XSD}double"
    return value.digits, USUAL[type]
