"""The SPARQL editor, with the result of its query."""

from unicodedata import normalize

from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.hints import hints_on
from lmkb.sparql.results import BadQuery, QueryFailed, RdfResult, Term
from lmkb.sparql.tokens import limit_of
from lmkb.web.views.examples import examples
from lmkb.web.views.reader import Paging, RunReader, View


def query_editor(reader: RunReader, engine: QueryEngine, query: str | None, page: int = 1) -> View:
    """The examples and prefixes, and a page of the query's result if there is a query."""
    query = query and normalize("NFC", query.replace("\r\n", "\n"))  # As the names of a run are.
    view: View = {
        "query": query,
        "examples": [
            {"title": title, "query": text} for title, text in examples(reader, engine.vocabulary)
        ],
        "prefixes": engine.vocabulary.prefixes,
        "result": None,
        "error": None,
        "error_place": None,
        "hints": [],
        "limit": None,
    }
    if query is None:
        return view
    try:
        result = engine.query(query)
    except BadQuery as error:
        return view | {"error": str(error), "error_place": error.place}
    except QueryFailed as error:
        return view | {"error": str(error)}
    paging = Paging.of(page, len(result.rows))
    rows = [
        [term and _cell(term, engine.vocabulary) for term in row] for row in paging.cut(result.rows)
    ]
    return view | {
        "result": {**vars(result), "rows": rows, "paging": paging},
        "hints": hints_on(engine, query),
        "limit": _reached_limit(query, result),
    }


def _reached_limit(query: str, result: RdfResult) -> View | None:
    """The query's LIMIT if it may have cut the result, and the query with ten times as much."""
    limit = limit_of(query)
    if not limit or result.truncated or not 0 < int(limit.text) <= len(result.rows):
        return None
    return {"rows": int(limit.text), "wider_query": f"{query[: limit.end]}0{query[limit.end :]}"}


def _cell(term: Term, vocabulary: Vocabulary) -> View:
    """A value, with the kind and name of what it stands for in the run."""
    if term.type != "uri":
        return {"value": term.value, "kind": None, "name": term.value}
    kind, name = vocabulary.name_of(term.value) or (None, vocabulary.short(term.value))
    return {"value": term.value, "kind": kind, "name": name}
