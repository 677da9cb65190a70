"""Which view answers at which address, and with which parameters."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.names import storable
from lmkb.core.options import number
from lmkb.store.reviewing import FactChoice
from lmkb.web.server.links import OVERVIEW
from lmkb.web.server.runs import ServedRun
from lmkb.web.views import entity, graph, overview, provenance, vocabulary
from lmkb.web.views.audit import audit
from lmkb.web.views.comparison import comparison
from lmkb.web.views.conflicts import conflicts
from lmkb.web.views.corrections import corrections
from lmkb.web.views.facts import facts
from lmkb.web.views.query_editor import query_editor
from lmkb.web.views.reader import RunReader, View
from lmkb.web.views.search import search, search_runs

_LONGEST_NUMBER = 15
_SCORE = number(0, 1)


@dataclass(frozen=True)
class PageRequest:
    """One request for a page."""

    reader: RunReader
    run: ServedRun
    all_runs: list[ServedRun]
    parameters: Mapping[str, str]

    def text(self, key: str) -> str | None:
        """A parameter, if it is given."""
        return storable(self.parameters[key]) if key in self.parameters else None

    def number(self, key: str, default: str = "") -> int:
        """A parameter that must be a whole number from 1."""
        digits = self.parameters.get(key, default)
        if not (digits.isdecimal() and len(digits) <= _LONGEST_NUMBER and int(digits)):
            raise InputError(f"This address needs {key}= with a whole number from 1: add one.")
        return int(digits)

    def score(self, key: str) -> float | None:
        """A parameter that may be empty, and is otherwise a number from 0 to 1."""
        try:
            return _SCORE.read(given) if (given := self.parameters.get(key)) else None
        except ValueError:
            raise InputError(f"This address needs {key}= from 0 to 1: correct it.") from None

    @contextmanager
    def open_all(self) -> Iterator[list[RunReader]]:
        """Open every run that is served."""
        with ExitStack() as stack:
            yield [stack.enter_context(run.open()) for run in self.all_runs]

    @property
    def name(self) -> str:
        """The name that the page is about."""
        if (name := self.text("name")) is None:
            raise InputError("This address needs name=: add one, or search.")
        return name

    @property
    def page(self) -> int:
        """Which page of a long list is wanted."""
        return self.number("page", "1")


def _compare(request: PageRequest) -> View:
    with request.open_all() as readers:
        return comparison(readers, request.run.name, request.text("name"), request.page)


def _search(request: PageRequest) -> View:
    q = request.text("q") or ""
    if request.text("runs") != "all":
        return search(request.reader, request.run.index, q, request.page)
    with request.open_all() as readers:
        indexes = [run.index for run in request.all_runs]
        return search_runs(list(zip(readers, indexes, strict=True)), q, request.page)


def _facts(request: PageRequest) -> View:
    choice = FactChoice(
        request.text("verdict") or None,
        request.text("predicate") or None,
        request.score("min_score"),
        request.score("score_below"),
    )
    return facts(request.reader, choice, request.text("order"), request.page)


def _conflicts(request: PageRequest) -> View:
    kind, is_asked = request.text("kind"), "search" in request.parameters
    with request.open_all() as readers:
        return conflicts(request.reader, readers, kind, request.page, at_any_size=is_asked)


def _audit(request: PageRequest) -> View:
    at = request.number("at") if "at" in request.parameters else None
    # While a crawl adds facts, each look would draw another sample.
    return audit(request.reader, None if request.reader.why_in_use() else request.run.sheet, at)


VIEWS: dict[str, Callable[[PageRequest], View]] = {
    OVERVIEW: lambda r: overview.overview(r.reader),
    "search": _search,
    "entities": lambda r: overview.entities(r.reader, r.text("state"), r.text("reason"), r.page),
    "entity": lambda r: entity.entity(r.reader, r.name, r.page),
    "incoming": lambda r: entity.incoming(r.reader, r.name, r.page),
    "mentions": lambda r: entity.mentions(r.reader, r.name, r.page),
    "fact": lambda r: provenance.fact(r.reader, r.number("id")),
    "reply": lambda r: provenance.reply(r.reader, r.number("id")),
    "graph": lambda r: graph.graph(r.reader, r.text("name")),
    "classes": lambda r: vocabulary.classes(r.reader, r.page),
    "class": lambda r: vocabulary.one_class(r.reader, r.name, r.page),
    "taxonomy": lambda r: vocabulary.taxonomy(r.reader, r.text("name"), r.page),
    "predicates": lambda r: vocabulary.predicates(r.reader, r.page),
    "predicate": lambda r: vocabulary.predicate(r.reader, r.name, r.page),
    "facts": _facts,
    "conflicts": _conflicts,
    "audit": _audit,
    "corrections": lambda r: corrections(r.reader, r.page),
    "compare": _compare,
    "query": lambda r: query_editor(r.reader, r.run.engine, r.text("query"), r.page),
}
