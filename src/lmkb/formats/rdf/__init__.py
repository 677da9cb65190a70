"""A run as RDF: its IRIs, its statements, and three ways to write them."""

from lmkb.formats.rdf.statements import statements
from lmkb.formats.rdf.vocabulary import Vocabulary

__all__ = ["Vocabulary", "statements"]
