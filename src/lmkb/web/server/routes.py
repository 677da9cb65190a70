"""Which view answers at which address, and with which parameters."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.names import storable
from lmkb.web.server.links import OVERVIEW
from lmkb.web.server.runs import ServedRun
from lmkb.web.views import entity, graph, overview, provenance, vocabulary
from lmkb.web.views.comparison import comparison
from lmkb.web.views.editor import editor
from lmkb.web.views.reader import RunReader, View
from lmkb.web.views.search import search

_LONGEST_NUMBER = 15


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
    with ExitStack() as stack:
        readers = [stack.enter_context(run.open()) for run in request.all_runs]
        return comparison(readers, request.text("name"), request.page)


VIEWS: dict[str, Callable[[PageRequest], View]] = {
    OVERVIEW: lambda r: overview.overview(r.reader),
    "search": lambda r: search(r.reader, r.run.index, r.text("q") or "", r.page),
    "entities": lambda r: overview.entities(r.reader, r.text("state"), r.text("reason"), r.page),
    "entity": lambda r: entity.entity(r.reader, r.name, r.page),
    "incoming": lambda r: entity.incoming(r.reader, r.name, r.page),
    "fact": lambda r: provenance.fact(r.reader, r.number("id")),
    "reply": lambda r: provenance.reply(r.reader, r.number("id")),
    "graph": lambda r: graph.graph(r.reader, r.text("name")),
    "classes": lambda r: vocabulary.classes(r.reader, r.page),
    "class": lambda r: vocabulary.one_class(r.reader, r.name, r.page),
    "taxonomy": lambda r: vocabulary.taxonomy(r.reader, r.text("name"), r.page),
    "predicates": lambda r: vocabulary.predicates(r.reader, r.page),
    "predicate": lambda r: vocabulary.predicate(r.reader, r.name, r.page),
    "compare": _compare,
    "query": lambda r: editor(r.reader, r.run.engine, r.text("query"), r.page),
}
