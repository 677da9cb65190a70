"""The parts of a statement."""

from typing import NamedTuple


class RdfLiteral(NamedTuple):
    """A literal. An IRI is a plain string."""

    value: str
    datatype: str | None = None


Statement = tuple[str, str, str | RdfLiteral]
