"""A graph as RDF/XML that any XML parser loads. A predicate has to be the name of an element."""

import re
from functools import lru_cache
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from lmkb.core.names import NOT_IN_XML
from lmkb.formats.rdf.vocabulary import RDF
from lmkb.sparql.results import RdfResult, Term

_SYNTAX = re.compile(
    rf"{re.escape(RDF)}"
    "(?:RDF|Description|ID|about|aboutEach|aboutEachPrefix|bagID|datatype|li|nodeID|parseType|"
    "resource)"
)


def as_rdf_xml(result: RdfResult) -> str:
    """A description for each triple. A predicate that cannot be an element gains a final `_`."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<rdf:RDF xmlns:rdf="{RDF}">']
    for subject, predicate, value in result.rows:
        if subject and predicate and value:
            namespace, name = _element(predicate.value)
            if value.type == "literal":
                rest = f"{_qualifier(value)}>{escape(value.value)}</p:{name}>"
            else:
                rest = f" {_reference(value, 'resource')}/>"
            lines.append(
                f"<rdf:Description {_reference(subject, 'about')}>"
                f"<p:{name} xmlns:p={quoteattr(namespace)}{rest}</rdf:Description>"
            )
    return fit_for_xml("\n".join([*lines, "</rdf:RDF>\n"]))


def fit_for_xml(text: str) -> str:
    """Markup with U+FFFD for each character that XML cannot hold, and its returns kept."""
    return NOT_IN_XML.sub("\ufffd", text).replace("\r", "&#13;")


def _reference(node: Term, attribute: str) -> str:
    if node.type == "bnode":
        return f'rdf:nodeID="b{node.value.encode().hex()}"'
    return f"rdf:{attribute}={quoteattr(node.value)}"


def _qualifier(literal: Term) -> str:
    if literal.language:
        return f" xml:lang={quoteattr(literal.language)}"
    return f" rdf:datatype={quoteattr(literal.datatype)}" if literal.datatype else ""


@lru_cache(4096)
def _element(iri: str) -> tuple[str, str]:
    """The namespace, and the longest ending that is a name."""
    start = len(iri)
    while start and iri[start - 1] != ":" and _is_name(f"_{iri[start - 1]}"):
        start -= 1
    while start < len(iri) and not _is_name(iri[start]):
        start += 1
    if start == len(iri) or _SYNTAX.fullmatch(iri):
        return iri, "_"
    return iri[:start], iri[start:]


@lru_cache(4096)
def _is_name(text: str) -> bool:
    """Python's parser is asked, since it knows fewer letters than the latest XML does."""
    try:
        expat.ParserCreate().Parse(f"<{text}_/>", True)
    except expat.ExpatError:
        return False
    return True
