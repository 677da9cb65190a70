"""RDF/XML, which is also what most .owl files hold."""

import tempfile
from pathlib import Path
from xml.sax.saxutils import XMLGenerator

from lmkb.core.errors import InputError, needs_extra
from lmkb.formats.importing.rdf import read_statements
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.xml import check_xml

with needs_extra("rdf", "Reading RDF"):
    from pyoxigraph import RdfFormat


def read_rdfxml(file: Path, target: ImportTarget) -> None:
    """The RDF parser reads a copy, since it knows only UTF-8 and expands entities without limit."""
    with tempfile.TemporaryFile() as copy:
        if check_xml(file, XMLGenerator(copy, "utf-8")) in ("Ontology", "html"):
            raise InputError(f"{target.source} is OWL/XML or HTML: save it as RDF/XML or Turtle.")
        copy.seek(0)
        read_statements(copy, target, RdfFormat.RDF_XML)
