"""The child process that answers queries. It trades pickles with `engine` over its pipes."""

import faulthandler
import os
import pickle
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

import pyoxigraph as ox

from lmkb.core.errors import LmkbError
from lmkb.sparql.functions import FUNCTIONS
from lmkb.sparql.results import XSD, QueryFailed, RdfResult, Term
from lmkb.sparql.settings import QuerySettings
from lmkb.sparql.validation import check_query

MAX_RESULT_CHARACTERS = 2**28
_LONGEST_ALARM = 10**6
_PROJECTION = re.compile(r"\bSELECT\s*(?:(?:DISTINCT|REDUCED)\s*)?([*?$(])", re.IGNORECASE)


def main() -> None:
    """Load the run, with a number for each gain of facts. Then answer until the parent goes."""
    dataset, folder, settings = pickle.load(sys.stdin.buffer)
    try:
        store = dataset.load(folder, advance=_reply)
    except LmkbError as error:
        return _reply(error)
    _limit_memory()
    _reply(None)
    while True:
        query = pickle.load(sys.stdin.buffer)
        # This timer needs neither the interpreter's lock nor a parent that is still alive.
        faulthandler.dump_traceback_later(min(settings.timeout, _LONGEST_ALARM), exit=True)
        try:
            outcome: object = _answer(store, query, dataset.vocabulary.prefixes, settings)
        except LmkbError as error:
            outcome = error
        except (OSError, RuntimeError, SyntaxError, ValueError) as error:
            outcome = QueryFailed(f"The query failed ({error}): rewrite that part.")
        faulthandler.cancel_dump_traceback_later()
        _reply(outcome)


def _reply(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _limit_memory() -> None:
    """Where the system allows, a query that would take a quarter of the memory ends instead."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        most = max(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4, 2**31)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _answer(
    store: ox.Store, query: str, prefixes: dict[str, str], settings: QuerySettings
) -> RdfResult:
    check_query(query, prefixes)
    result = store.query(query, prefixes=prefixes, custom_functions=FUNCTIONS)
    if isinstance(result, ox.QueryBoolean):
        return RdfResult("ask", boolean=bool(result))
    if isinstance(result, ox.QueryTriples):
        return _capped("graph", ["subject", "predicate", "object"], result, settings.max_rows)
    variables = _as_written([each.value for each in result.variables], query)
    rows = ([solution[name] for name in variables] for solution in result)
    return _capped("select", variables, rows, settings.max_rows)


def _as_written(variables: list[str], query: str) -> list[str]:
    """For `SELECT *` pyoxigraph sorts the columns by name, and so gives `?s ?p ?o` backwards."""
    if not (projection := _PROJECTION.search(query)) or projection[1] != "*":
        return variables
    written = re.findall(r"[?$](\w+)", query[projection.end() :])
    return [name for name in dict.fromkeys([*written, *variables]) if name in variables]


def _capped(
    form: Literal["select", "graph"], variables: list[str], found: Iterable[Any], max_rows: int
) -> RdfResult:
    rows: list[list[Term | None]] = []
    size = 0
    for row in found:
        if len(rows) == max_rows or size > MAX_RESULT_CHARACTERS:
            return RdfResult(form, variables, rows, truncated=True)
        rows.append(terms := [None if node is None else _term(node) for node in row])
        size += sum(len(term.value) for term in terms if term)
    return RdfResult(form, variables, rows)


def _term(node: ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple) -> Term:
    if isinstance(node, ox.Triple):
        raise QueryFailed("A triple cannot be a value in SPARQL 1.1: select its parts instead.")
    if isinstance(node, ox.Literal):
        is_plain = node.language or node.datatype.value == f"{XSD}string"
        datatype = None if is_plain else node.datatype.value
        return Term("literal", node.value, str(node), node.language, datatype)
    return Term("uri" if isinstance(node, ox.NamedNode) else "bnode", node.value, str(node))


if __name__ == "__main__":
    main()
