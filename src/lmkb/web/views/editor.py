"""The SPARQL editor, with the result of its query."""

from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.results import BadQuery, QueryFailed, Term
from lmkb.web.views.examples import examples
from lmkb.web.views.reader import Paging, RunReader, View


def editor(reader: RunReader, engine: QueryEngine, query: str | None, page: int = 1) -> View:
    """The examples and prefixes, and a page of the query's result if there is a query."""
    view: View = {
        "query": query and query.replace("\r\n", "\n"),
        "examples": [
            {"title": title, "query": text} for title, text in examples(reader, engine.vocabulary)
        ],
        "prefixes": engine.vocabulary.prefixes,
        "result": None,
        "error": None,
    }
    if query is None:
        return view
    try:
        result = engine.query(query)
    except (BadQuery, QueryFailed) as error:
        return view | {"error": str(error)}
    paging = Paging.of(page, len(result.rows))
    rows = [
        [term and _cell(term, engine.vocabulary) for term in row] for row in paging.cut(result.rows)
    ]
    return view | {"result": {**vars(result), "rows": rows, "paging": paging}}


def _cell(term: Term, vocabulary: Vocabulary) -> View:
    """A value, with the kind and name of what it stands for in the run."""
    if term.type != "uri":
        return {"value": term.value, "kind": None, "name": term.value}
    kind, name = vocabulary.name_of(term.value) or (None, vocabulary.short(term.value))
    return {"value": term.value, "kind": kind, "name": name}
