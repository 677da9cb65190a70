"""Asking a run a SPARQL query."""

import logging
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack
from unicodedata import normalize

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike
from lmkb.core.wording import counted
from lmkb.jobs.keywords import QueryKeywords
from lmkb.sparql.results import XSD, Term
from lmkb.sparql.settings import QuerySettings

Value = str | int | float | bool | None

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class QueryResult:
    """What `lmkb query` reports. The fields are its JSON keys."""

    variables: list[str]
    """For CONSTRUCT and DESCRIBE: subject, predicate and object."""
    rows: list[dict[str, Value]]
    """IRIs and text as strings, numbers and truth values as such, and None where unbound."""
    boolean: bool | None
    """The answer to ASK."""
    ntriples: str | None
    """The answer to CONSTRUCT or DESCRIBE, as RDF."""
    truncated: bool


def query(run: PathLike, sparql: str, **settings: Unpack[QueryKeywords]) -> QueryResult:
    """Answer a SPARQL 1.1 query. `settings` are `timeout`, `max_rows` and `base_iri`."""
    chosen = QuerySettings.of(settings)
    if not isinstance(sparql, str):
        raise InputError(f"A query is text, not {type(sparql).__name__}: give it as a string.")
    with needs_extra("rdf", "SPARQL"):
        from lmkb.sparql.engine import open_engine
        from lmkb.sparql.hints import hints_on
        from lmkb.sparql.writers import as_ntriples

    with open_engine(run, chosen) as engine:
        sparql = normalize("NFC", sparql)  # As the names of a run are.
        result = engine.query(sparql)
        for hint in hints_on(engine, sparql):
            log.warning(hint)
    if result.truncated:
        kept = counted(len(result.rows), "row")
        log.warning(f"The result was cut at {kept}: raise --max-rows for more.")
    return QueryResult(
        variables=result.variables,
        rows=[dict(zip(result.variables, map(_value, row), strict=True)) for row in result.rows],
        boolean=result.boolean,
        ntriples=as_ntriples(result) if result.form == "graph" else None,
        truncated=result.truncated,
    )


def _value(term: Term | None) -> Value:
    if term is None:
        return None
    with suppress(ValueError):
        match (term.datatype or "").removeprefix(XSD):
            case "integer":
                return int(term.value)
            case "decimal" | "double" | "float" if math.isfinite(float(term.value)):
                return float(term.value)
            case "boolean":
                return term.value in ("true", "1")
    return term.plain
