"""A result in each of the standard formats."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results, serialize

from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.rdf_xml import as_rdf_xml, fit_for_xml
from lmkb.sparql.results import RdfResult, Term


def as_json(result: RdfResult) -> str:
    """The standard JSON, with `truncated` added where rows were cut off."""
    body: dict[str, Any] = {"head": {}, "boolean": result.boolean}
    if result.form != "ask":
        rows = (zip(result.variables, row, strict=True) for row in result.rows)
        bindings = [{name: _json_term(term) for name, term in row if term} for row in rows]
        body = {"head": {"vars": result.variables}, "results": {"bindings": bindings}}
    if result.truncated:
        body["truncated"] = True
    return json.dumps(body, ensure_ascii=False)


def _json_term(term: Term) -> dict[str, str]:
    qualifiers = {"xml:lang": term.language, "datatype": term.datatype}
    return {"type": term.type, "value": term.value} | {k: v for k, v in qualifiers.items() if v}


def as_xml(result: RdfResult) -> str:
    """The standard XML, in which a character that XML cannot hold becomes U+FFFD."""
    parsed = parse_query_results(as_json(replace(result, truncated=False)), QueryResultsFormat.JSON)
    text = (parsed.serialize(format=QueryResultsFormat.XML) or b"").decode()
    return fit_for_xml(text)


def _truth(result: RdfResult) -> str:
    return str(result.boolean).lower()


def as_csv(result: RdfResult, protect: Callable[[str], str] = str) -> str:
    """The standard CSV, with each cell passed through `protect`."""
    if result.form == "ask":
        return _truth(result)
    text = io.StringIO()
    cells = ([term and protect(term.plain) for term in row] for row in result.rows)
    csv.writer(text).writerows([result.variables, *cells])
    return text.getvalue()


def with_names(result: RdfResult, vocabulary: Vocabulary) -> RdfResult:
    """The result with names in place of IRIs, for people to read."""

    def named(term: Term | None) -> Term | None:
        if term is None or term.type != "uri":
            return term
        found = vocabulary.name_of(term.value)
        return term._replace(value=found[1] if found else vocabulary.short(term.value))

    return replace(result, rows=[list(map(named, row)) for row in result.rows])


def as_tsv(result: RdfResult) -> str:
    """The standard TSV, whose cells are written as in N-Triples."""
    if result.form == "ask":
        return _truth(result)
    header = [f"?{name}" for name in result.variables]
    return "".join("\t".join(line) + "\n" for line in [header, *map(_spelt, result.rows)])


def _spelt(row: list[Term | None]) -> list[str]:
    return [term.ntriples.replace("\t", r"\t") if term else "" for term in row]


def as_ntriples(result: RdfResult) -> str:
    """A graph, with a triple on each line."""
    return "".join(f"{' '.join(_spelt(row))} .\n" for row in result.rows)


def _graph_writer(media_type: str) -> Callable[[RdfResult], str]:
    def write(result: RdfResult) -> str:
        triples = parse(as_ntriples(result), RdfFormat.N_TRIPLES, lenient=True)
        return (serialize(triples, format=RdfFormat.from_media_type(media_type)) or b"").decode()

    return write


TABLE_WRITERS: dict[str, Callable[[RdfResult], str]] = {
    "application/sparql-results+json": as_json,
    "application/json": as_json,
    "application/sparql-results+xml": as_xml,
    "application/xml": as_xml,
    "text/csv": as_csv,
    "text/tab-separated-values": as_tsv,
}
GRAPH_WRITERS: dict[str, Callable[[RdfResult], str]] = {
    "text/turtle": _graph_writer("text/turtle"),
    "application/n-triples": as_ntriples,
    "application/rdf+xml": as_rdf_xml,
    "application/ld+json": _graph_writer("application/ld+json"),
}
