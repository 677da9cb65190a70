"""Which view answers at which address, and with which parameters."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.names import storable
from lmkb.web.server.exhibit import Exhibit
from lmkb.web.server.links import OVERVIEW
from lmkb.web.views import entity, graph, overview, provenance, vocabulary
from lmkb.web.views.comparison import comparison
from lmkb.web.views.editor import editor
from lmkb.web.views.search import search
from lmkb.web.views.source import Source, View

_LONGEST_NUMBER = 15


@dataclass(frozen=True)
class Visit:
    """One request for a page."""

    source: Source
    exhibit: Exhibit
    exhibits: list[Exhibit]
    parameters: Mapping[str, str]

    def text(self, key: str) -> str | None:
        return storable(self.parameters[key]) if key in self.parameters else None

    def number(self, key: str, default: str = "") -> int:
        digits = self.parameters.get(key, default)
        if not (digits.isdecimal() and len(digits) <= _LONGEST_NUMBER and int(digits)):
            raise InputError(f"This address needs {key}= with a whole number from 1: add one.")
        return int(digits)

    @property
    def name(self) -> str:
        if (name := self.text("name")) is None:
            raise InputError("This address needs name=: add one, or search.")
        return name

    @property
    def page(self) -> int:
        return self.number("page", "1")


def _compare(visit: Visit) -> View:
    with ExitStack() as stack:
        sources = [stack.enter_context(exhibit.run.open()) for exhibit in visit.exhibits]
        return comparison(sources, visit.text("name"), visit.page)


VIEWS: dict[str, Callable[[Visit], View]] = {
    OVERVIEW: lambda v: overview.overview(v.source),
    "search": lambda v: search(v.source, v.exhibit.index, v.text("q") or "", v.page),
    "entities": lambda v: overview.entities(v.source, v.text("state"), v.text("reason"), v.page),
    "entity": lambda v: entity.entity(v.source, v.name, v.page),
    "incoming": lambda v: entity.incoming(v.source, v.name, v.page),
    "fact": lambda v: provenance.fact(v.source, v.number("id")),
    "reply": lambda v: provenance.reply(v.source, v.number("id")),
    "graph": lambda v: graph.graph(v.source, v.text("name")),
    "classes": lambda v: vocabulary.classes(v.source, v.page),
    "class": lambda v: vocabulary.one_class(v.source, v.name, v.page),
    "taxonomy": lambda v: vocabulary.taxonomy(v.source, v.text("name"), v.page),
    "predicates": lambda v: vocabulary.predicates(v.source, v.page),
    "predicate": lambda v: vocabulary.predicate(v.source, v.name, v.page),
    "compare": _compare,
    "query": lambda v: editor(v.source, v.exhibit.engine, v.text("query"), v.page),
}
