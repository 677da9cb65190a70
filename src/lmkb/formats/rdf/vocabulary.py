"""The IRIs of a run. Distinct names have distinct IRIs, and an IRI gives its name back."""

import re
from functools import lru_cache
from typing import Literal, get_args
from urllib.parse import unquote

from lmkb.core.errors import InputError
from lmkb.core.names import canonical
from lmkb.formats.options import DEFAULT_BASE

NameKind = Literal["entity", "predicate", "class"]

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
DCT = "http://purl.org/dc/terms/"
SCHEMA = "http://schema.org/"
WIKIDATA = "http://www.wikidata.org/entity/"

TYPE, LABEL, ALIAS = f"{RDF}type", f"{RDFS}label", f"{SKOS}altLabel"
SAME_AS, SUBCLASS_OF = f"{OWL}sameAs", f"{RDFS}subClassOf"
DOMAIN, RANGE, COMMENT = f"{RDFS}domain", f"{RDFS}range", f"{RDFS}comment"
LANGUAGE, DESCRIPTION = f"{DCT}language", f"{SCHEMA}description"
CONFORMS_TO, THIS_MAPPING = f"{DCT}conformsTo", "urn:lmkb:rdf:1"
"""The base IRI is said to conform to this mapping, by which import knows an export."""

_LOCAL_NAME = re.compile(r"([^/#]+)[/#]*\Z")
_ITEM = re.compile(r"https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)")
_PART = r"(?:[\w\-.~!$&'()*+,;=:@/]|%[0-9A-Fa-f]{2})"
_BASE = re.compile(rf"[A-Za-z][A-Za-z0-9+.-]*:(//[\w.-]+(:\d+)?(?![^/#])|(?!//)(?=.)){_PART}*#?")
# Letters of any script stay readable. A dot at either end would upset paths and Turtle.
_UNSAFE = re.compile(r"[^\w .-]|_|^[.-]|\.\Z")
_TURTLE_SAFE = re.compile(r"[\w%.\-\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff]+", re.ASCII)


@lru_cache(4096)
def encoded(name: str) -> str:
    """A name as the last part of an IRI."""
    safe = _UNSAFE.sub(lambda found: "%" + found[0].encode().hex("%").upper(), name)
    return safe.replace(" ", "_")


def decoded(part: str) -> str:
    """Undo `encoded`."""
    return unquote(part.replace("_", " "))


def local_name(iri: str) -> str:
    """The last part of anybody's IRI, as a name."""
    local = _LOCAL_NAME.search(iri[-2000:])
    return canonical(decoded(local[1] if local else iri)) or iri


def wikidata_item(iri: str) -> str | None:
    """The id of the item, if the IRI is that of one."""
    found = _ITEM.fullmatch(iri)
    return found[1] if found else None


class Vocabulary:
    """The IRIs and prefixes under one base IRI."""

    def __init__(self, base: str = DEFAULT_BASE) -> None:
        if not _BASE.fullmatch(base):
            raise InputError(f"--base-iri takes an address such as {DEFAULT_BASE}, not {base!r}.")
        self.base = base if base.endswith(("/", "#", ":")) else f"{base}/"
        self.prefixes = {
            **{kind[0]: f"{self.base}{kind}/" for kind in get_args(NameKind)},
            "rdf": RDF,
            "rdfs": RDFS,
            "owl": OWL,
            "skos": SKOS,
            "xsd": XSD,
            "dct": DCT,
            "schema": SCHEMA,
            "wd": WIKIDATA,
        }
        self._prefix_of = {namespace: prefix for prefix, namespace in self.prefixes.items()}

    def iri(self, kind: NameKind | Literal["fact", "term"], name: str) -> str:
        """The IRI of a name."""
        return f"{self.base}{kind}/{encoded(name)}"

    def name_of(self, iri: str) -> tuple[NameKind, str] | None:
        """The kind and name behind an IRI, if it is one of ours."""
        for kind in get_args(NameKind):
            if iri.startswith(namespace := f"{self.base}{kind}/"):
                return kind, decoded(iri.removeprefix(namespace))
        return None

    def short(self, iri: str) -> str:
        """The IRI as Turtle and SPARQL spell it, with a prefix where that is possible."""
        cut = max(iri.rfind("/"), iri.rfind("#")) + 1
        prefix = self._prefix_of.get(iri[:cut])
        return (
            f"{prefix}:{iri[cut:]}" if prefix and _TURTLE_SAFE.fullmatch(iri, cut) else f"<{iri}>"
        )
