"""Functions that read a value out of text, so that a run without a schema can be compared.

Where the text spells no such value they give none, and a filter then drops the row. They import
`lmkb.text` on first use, which spares every other query that time.
"""

from collections.abc import Callable
from typing import Any

from pyoxigraph import Literal, NamedNode

from lmkb.sparql.results import XSD


def _number(text: Any, language: Any = None) -> Literal | None:
    """19900000000 for "€19.9 billion (2022)". A known unit is converted to its base unit."""
    from lmkb.text.values import readings

    if not isinstance(text, Literal):
        return None
    found = readings(text.value, language.value if language else "en").numbers
    if len(found) != 1:
        return None
    amount = found[0].amount
    kind = "integer" if amount == int(amount) else "decimal"
    return Literal(f"{amount.normalize():f}", datatype=NamedNode(XSD + kind))


def _year(text: Any) -> Literal | None:
    """-1750 for "c. 1750 BC". A decade or a century gives its first year."""
    from lmkb.text.values import readings

    dates = readings(text.value).dates if isinstance(text, Literal) else ()
    years = {date.first[0] for date in dates}
    return Literal(years.pop()) if len(years) == 1 else None


FUNCTIONS: dict[NamedNode, Callable[..., Any]] = {
    NamedNode("urn:lmkb:number"): _number,
    NamedNode("urn:lmkb:year"): _year,
}
