"""What a query gives back. These records pass between the engine and its workers."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lmkb.core.errors import InputError

XSD = "http://www.w3.org/2001/XMLSchema#"
NO_UPDATES = "The knowledge base is read-only: use SELECT, ASK, CONSTRUCT or DESCRIBE."


@dataclass(frozen=True)
class Place:
    """A stretch of one line of a query. Lines and columns count from 1, in characters."""

    line: int
    column: int
    length: int


class BadQuery(InputError):
    """The text is not a SPARQL query."""

    place: Place | None = None


class QueryFailed(InputError):
    """A valid query was refused, or ran past a limit."""


class Term(NamedTuple):
    """An RDF term, in the words of the W3C's result formats."""

    type: Literal["uri", "literal", "bnode"]
    value: str
    ntriples: str
    language: str | None = None
    datatype: str | None = None

    @property
    def plain(self) -> str:
        """The term as a cell of a table has it."""
        return self.ntriples if self.type == "bnode" else self.value


@dataclass(frozen=True)
class RdfResult:
    """The result of a query, as RDF terms."""

    form: Literal["select", "ask", "graph"]
    variables: list[str] = field(default_factory=list)
    """For a graph: subject, predicate and object."""
    rows: list[list[Term | None]] = field(default_factory=list)
    boolean: bool | None = None
    truncated: bool = False
