"""Noticing a query that would silently leave out the dates that are only a year or a month."""

import re

from lmkb.sparql.engine import QueryEngine

_DATE_LITERAL = re.compile(r"\^\^\s*(xsd:date|<[^>]*#date>)")
_WITH_COARSE_DATES = """
    SELECT ?predicate {
        VALUES ?range { rdfs:Literal xsd:gYear xsd:gYearMonth }
        ?predicate rdfs:range ?range
        FILTER EXISTS {
            ?subject ?predicate ?value FILTER (DATATYPE(?value) IN (xsd:gYear, xsd:gYearMonth))
        }
    } ORDER BY ?predicate"""


def predicates_with_coarse_dates(engine: QueryEngine, query: str) -> list[str]:
    """Those of a query's predicates that have such dates, if it compares with a full date."""
    if not _DATE_LITERAL.search(query):
        return []
    iris = (term.value for (term,) in engine.query(_WITH_COARSE_DATES).rows if term)
    spellings = {engine.vocabulary.short(iri): f"<{iri}>" for iri in iris}
    return [
        short
        for short, full in spellings.items()
        if full in query or re.search(rf"{re.escape(short)}(?!\w)", query)
    ]
