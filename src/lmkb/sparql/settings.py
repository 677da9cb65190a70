"""What a user can say about queries."""

from dataclasses import dataclass

from lmkb.core.options import DURATION, Options, option, text, whole
from lmkb.formats.options import DEFAULT_BASE


@dataclass(frozen=True, kw_only=True)
class QuerySettings(Options):
    """The limits of a query, and the IRIs that it sees."""

    timeout: float = option(30.0, DURATION, "Stop a query after this long.", "SPARQL")
    max_rows: int = option(10_000, whole(1), "Cut a result at this many rows.", "SPARQL")
    base_iri: str = option(DEFAULT_BASE, text("IRI"), "How all IRIs begin.", "SPARQL")
