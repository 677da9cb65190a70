"""Search results, best first."""

from collections.abc import Sequence

from lmkb.store import browse
from lmkb.store.browse import Match
from lmkb.store.descriptions import description_of
from lmkb.store.run import Run
from lmkb.text.searching import search_key
from lmkb.web.name_index import CANDIDATES, NameIndex
from lmkb.web.views.reader import Paging, RunReader, View

_RESULTS_PER_PAGE = 25


def search(reader: RunReader, index: NameIndex, q: str = "", page: int = 1) -> View:
    """A page of the names that match `q`."""
    return search_runs([(reader, index)], q, page)


def search_runs(runs: Sequence[tuple[RunReader, NameIndex]], q: str, page: int = 1) -> View:
    """A page of the names that match `q` in any of these runs, each from the run it fits best."""
    wanted, truncated, complete = search_key(q), False, True
    matches: list[tuple[Match, RunReader]] = []
    for reader, index in runs:
        was_complete, ids = index.complete, index.candidates(q)
        complete &= was_complete and index.complete
        truncated |= len(ids) >= CANDIDATES
        matches += ((found, reader) for found in browse.matches(reader.run, ids))
    best: dict[tuple[str, str], tuple[Match, RunReader]] = {}
    for found, reader in sorted(matches, key=lambda each: _rank(each[0], wanted)):
        best.setdefault((found.name, found.kind), (found, reader))
    paging = Paging.of(page, len(best), _RESULTS_PER_PAGE)
    return {
        "q": q,
        "runs": [reader.name for reader, _ in runs],
        "results": [_result(*each) for each in paging.cut(list(best.values()))],
        "truncated": truncated,
        "complete": complete,
        "paging": paging,
    }


def _result(found: Match, reader: RunReader) -> View:
    return {
        **found._asdict(),
        "facts": _size(reader.run, found),
        "description": description_of(reader.run, found.name) if found.kind == "entity" else None,
        "run": reader.name,
    }


def _rank(found: Match, wanted: str) -> tuple[object, ...]:
    text = search_key(found.name if found.alias is None else found.alias)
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
