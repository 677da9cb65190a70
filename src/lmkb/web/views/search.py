"""Search results, best first."""

from lmkb.core.names import folded
from lmkb.store import browse
from lmkb.store.browse import Match
from lmkb.store.run import Run
from lmkb.web.name_index import CANDIDATES, NameIndex
from lmkb.web.views.reader import Paging, RunReader, View

_RESULTS_PER_PAGE = 25


def search(reader: RunReader, index: NameIndex, q: str = "", page: int = 1) -> View:
    """A page of the names that match `q`."""
    run, wanted = reader.run, folded(q)
    was_complete, ids = index.complete, index.candidates(q)
    best: dict[tuple[str, str], Match] = {}
    for found in sorted(browse.matches(run, ids), key=lambda found: _rank(found, wanted)):
        best.setdefault((found.name, found.kind), found)
    paging = Paging.of(page, len(best), _RESULTS_PER_PAGE)
    shown = paging.cut(list(best.values()))
    return {
        "q": q,
        "results": [{**found._asdict(), "facts": _size(run, found)} for found in shown],
        "truncated": len(ids) >= CANDIDATES,
        "complete": was_complete and index.complete,
        "paging": paging,
    }


def _rank(found: Match, wanted: str) -> tuple[object, ...]:
    text = folded(found.name if found.alias is None else found.alias)
    return (
        text != wanted,
        found.kind == "literal",
        not text.startswith(wanted),
        f" {wanted}" not in f" {text}",
        browse.KINDS.index(found.kind),
        -found.facts,
        found.alias is not None,
        len(text),
        found.name,
    )


def _size(run: Run, found: Match) -> int:
    match found.kind:
        case "class":
            return run.count_facts(predicate=run.class_predicate, object=found.name)
        case "predicate":
            return browse.predicate_size(run, found.name) or 0
        case "literal":
            return run.count_facts(object=found.name)
    return found.facts
