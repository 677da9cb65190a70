"""The results of a SELECT query, in SPARQL's JSON format."""

from collections.abc import Iterator
from typing import Any

from lmkb.core.errors import InputError
from lmkb.formats.rdf.vocabulary import local_name
from lmkb.formats.tables.columns import LABEL, Row, TableRequest, headings_of
from lmkb.formats.tables.records import json_values, text_of


def read_results(request: TableRequest) -> Iterator[Row]:
    """A row for each solution. An IRI without a label is named by its last part."""
    for _, document in json_values(request):
        try:
            yield from _solutions(document, request)
        except (KeyError, TypeError, AttributeError):
            raise InputError(
                f"{request.path} is not the result of a SELECT query, with head.vars and "
                "results.bindings: save it again, or give lmkb import the right --format."
            ) from None


def _solutions(document: Any, request: TableRequest) -> Iterator[Row]:
    variables = document["head"]["vars"]
    headings = headings_of(variables, request.locate(variables))
    for number, solution in enumerate(document["results"]["bindings"], 1):
        terms = {name: solution.get(variable, {}) for name, variable in headings.items()}
        row = Row({name: _text(term) for name, term in terms.items()}, number, False, headings)
        for name in (column.name for column in request.required):
            kind = terms[name].get("type")
            if kind == "uri" and not row.get(name + LABEL):
                row[name + LABEL] = local_name(row[name])
            row.setdefault(f"{name}_type", "entity" if kind in ("uri", "bnode") else "literal")
        yield row


def _text(term: dict[str, Any]) -> str:
    if term.get("type") == "triple":
        return ""  # A statement has no name.
    value = text_of(term.get("value"))
    return f"_:{value}" if term.get("type") == "bnode" else value
