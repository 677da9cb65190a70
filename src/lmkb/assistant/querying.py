"""A query's result, as the `sparql` tool gives it."""

from unicodedata import normalize

from lmkb.answering.patterns import read_query
from lmkb.answering.tracing import Tracer
from lmkb.assistant.results import PAGE_SIZE, Page, RatedFact, Table, cut, next_page
from lmkb.core.errors import InputError
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.hints import hints_on
from lmkb.store.run import Run
from lmkb.web.views.reader import Paging

MOST_COLUMNS = 20
_MOST_FACTS = 2 * PAGE_SIZE


def table_for(run: Run, engine: QueryEngine, query: str, page: int) -> Table:
    """A page of rows as plain names, with their facts, and a note on whatever is left out."""
    result, tracer = engine.query(query := normalize("NFC", query)), Tracer(run, engine)
    if len(result.variables) > MOST_COLUMNS:
        raise InputError(f"The query selects over {MOST_COLUMNS} variables: select fewer.")
    paging = Paging.of(page, len(result.rows), PAGE_SIZE)
    rows, notes = paging.cut(result.rows), list(map(cut, hints_on(engine, query)))
    if result.truncated:
        notes.append(f"The result was cut at {paging.total:,} rows: narrow the query.")
    try:
        traced = tracer.trace(read_query(query), result.variables, [[]] if result.boolean else rows)
    except InputError as error:
        traced = []
        notes.append(f"The facts behind the rows cannot be given. {error}")
    facts = list({id: fact for row in traced for id, fact in row.facts.items()}.values())
    if len(facts) > _MOST_FACTS or not all(row.is_complete for row in traced):
        notes.append("The rows rest on more facts than are given.")
    names = [[cut(tracer.spelling.name(term)) if term else None for term in row] for row in rows]
    return Table(
        variables=list(map(cut, result.variables)),
        rows=Page(names, paging.total, next_page(paging)),
        boolean=result.boolean,
        facts=list(map(RatedFact.of, facts[:_MOST_FACTS])),
        notes=notes,
    )
