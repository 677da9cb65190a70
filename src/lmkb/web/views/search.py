"""Search results, best first."""

from collections.abc import Iterator
from dataclasses import dataclass

from lmkb.core.names import folded
from lmkb.store import browse, notes
from lmkb.store.run import Run
from lmkb.web.name_index import NameIndex
from lmkb.web.views.source import Paging, Source, View

_RESULTS_PER_PAGE = 25
_KINDS: tuple[browse.Kind, ...] = ("entity", "class", "predicate", "literal")


@dataclass(frozen=True)
class Hit:
    name: str
    kind: browse.Kind
    alias: str | None = None
    """The other name by which it was found."""


def search(source: Source, index: NameIndex, q: str = "", page: int = 1) -> View:
    run, wanted = source.run, folded(q)
    texts = browse.texts_of(run, index.candidates(q)).values()
    hits = [hit for text in texts for hit in _hits(run, text)]
    best: dict[tuple[str, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: _rank(hit, wanted)):
        best.setdefault((hit.name, hit.kind), hit)
    paging = Paging.of(page, len(best), _RESULTS_PER_PAGE)
    return {
        "q": q,
        "results": [
            {**vars(hit), "facts": _size(run, hit)} for hit in paging.cut(list(best.values()))
        ],
        "complete": index.complete,
        "paging": paging,
    }


def _hits(run: Run, text: str) -> Iterator[Hit]:
    for kind in browse.kinds_of(run, text):
        yield Hit(text, kind)
    for name in notes.names_with_alias(run, text):
        for kind in browse.kinds_of(run, name):
            yield Hit(name, kind, text)


def _rank(hit: Hit, wanted: str) -> tuple[object, ...]:
    text = folded(hit.name if hit.alias is None else hit.alias)
    return (
        text != wanted,
        hit.kind == "literal",
        not text.startswith(wanted),
        f" {wanted}" not in f" {text}",
        _KINDS.index(hit.kind),
        len(text),
        hit.alias is not None,
        hit.name,
    )


def _size(run: Run, hit: Hit) -> int:
    match hit.kind:
        case "entity":
            return run.count_facts(subject=hit.name)
        case "class":
            return run.count_facts(predicate=run.class_predicate, object=hit.name)
        case "predicate":
            return browse.predicate_size(run, hit.name) or 0
    return run.count_facts(object=hit.name)
