"""An answer in each of the standard formats.

pyoxigraph writes these too, but cannot stop at a number of rows.
"""

import csv
import io
import json
import re
from collections.abc import Callable
from html import escape
from typing import Any

from pyoxigraph import RdfFormat, parse, serialize

from lmkb.sparql.answers import Answer, Term

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_json(answer: Answer) -> str:
    body: dict[str, Any] = {"head": {}, "boolean": answer.boolean}
    if answer.form != "ask":
        bindings = [
            {name: _json_term(term) for name, term in _bound(answer, row)} for row in answer.rows
        ]
        body = {"head": {"vars": answer.variables}, "results": {"bindings": bindings}}
    return json.dumps(body | ({"truncated": True} if answer.truncated else {}), ensure_ascii=False)


def _bound(answer: Answer, row: list[Term | None]) -> list[tuple[str, Term]]:
    return [(name, term) for name, term in zip(answer.variables, row, strict=True) if term]


def _qualifiers(term: Term) -> dict[str, str]:
    qualifiers = {"xml:lang": term.language, "datatype": term.datatype}
    return {key: value for key, value in qualifiers.items() if value}


def _json_term(term: Term) -> dict[str, str]:
    return {"type": term.type, "value": term.value, **_qualifiers(term)}


def as_xml(answer: Answer) -> str:
    head = "".join(f'<variable name="{escape(name)}"/>' for name in answer.variables)
    if answer.form == "ask":
        body = f"<boolean>{_truth(answer)}</boolean>"
    else:
        rows = ("".join(_xml_binding(*each) for each in _bound(answer, row)) for row in answer.rows)
        body = f"<results>{''.join(f'<result>{row}</result>' for row in rows)}</results>"
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<sparql xmlns="http://www.w3.org/2005/sparql-results#">'
        f"<head>{head}</head>{body}</sparql>\n"
    )


def _xml_binding(name: str, term: Term) -> str:
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in _qualifiers(term).items())
    text = _NOT_XML.sub("\ufffd", escape(term.value)).replace("\r", "&#13;")
    return f'<binding name="{escape(name)}"><{term.type}{attributes}>{text}</{term.type}></binding>'


def _truth(answer: Answer) -> str:
    return str(answer.boolean).lower()


def as_csv(answer: Answer, protect: Callable[[str], str] = str) -> str:
    if answer.form == "ask":
        return _truth(answer)
    text = io.StringIO()
    cells = ([term and protect(term.plain) for term in row] for row in answer.rows)
    csv.writer(text).writerows([answer.variables, *cells])
    return text.getvalue()


def as_tsv(answer: Answer) -> str:
    if answer.form == "ask":
        return _truth(answer)
    header = [f"?{name}" for name in answer.variables]
    return "".join("\t".join(line) + "\n" for line in [header, *map(_spelt, answer.rows)])


def _spelt(row: list[Term | None]) -> list[str]:
    return [term.ntriples.replace("\t", r"\t") if term else "" for term in row]


def as_ntriples(answer: Answer) -> str:
    return "".join(f"{' '.join(_spelt(row))} .\n" for row in answer.rows)


def _graph_writer(media_type: str) -> Callable[[Answer], str]:
    def write(answer: Answer) -> str:
        triples = parse(as_ntriples(answer), RdfFormat.N_TRIPLES, lenient=True)
        return (serialize(triples, format=RdfFormat.from_media_type(media_type)) or b"").decode()

    return write


Writers = dict[str, Callable[[Answer], str]]
TABLE_WRITERS: Writers = {
    "application/sparql-results+json": as_json,
    "application/json": as_json,
    "application/sparql-results+xml": as_xml,
    "application/xml": as_xml,
    "text/csv": as_csv,
    "text/tab-separated-values": as_tsv,
}
GRAPH_WRITERS: Writers = {
    "text/turtle": _graph_writer("text/turtle"),
    "application/n-triples": as_ntriples,
    "application/rdf+xml": _graph_writer("application/rdf+xml"),
    "application/ld+json": _graph_writer("application/ld+json"),
}
