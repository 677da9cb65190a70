"""The SPARQL editor, with the result of its query."""

from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.answers import BadQuery, QueryFailed, Term
from lmkb.sparql.engine import Engine
from lmkb.web.views.examples import examples
from lmkb.web.views.source import Paging, Source, View


def editor(source: Source, engine: Engine, query: str | None, page: int = 1) -> View:
    view: View = {
        "query": query and query.replace("\r\n", "\n"),
        "examples": [
            {"title": title, "query": text} for title, text in examples(source, engine.vocabulary)
        ],
        "prefixes": engine.vocabulary.prefixes,
        "result": None,
        "error": None,
    }
    if query is None:
        return view
    try:
        answer = engine.ask(query)
    except (BadQuery, QueryFailed) as error:
        return view | {"error": str(error)}
    paging = Paging.of(page, len(answer.rows))
    rows = [
        [term and _cell(term, engine.vocabulary) for term in row] for row in paging.cut(answer.rows)
    ]
    return view | {"result": {**vars(answer), "rows": rows, "paging": paging}}


def _cell(term: Term, vocabulary: Vocabulary) -> View:
    """A value, with the kind and name of what it stands for in the run."""
    if term.type != "uri":
        return {"value": term.value, "kind": None, "name": term.value}
    kind, name = vocabulary.name_of(term.value) or (None, vocabulary.short(term.value))
    return {"value": term.value, "kind": kind, "name": name}
