"""An entity's neighbours, for the graph to draw."""

from itertools import chain, zip_longest

from lmkb.core.records import Fact
from lmkb.store import browse
from lmkb.web.views.entity import by_predicate, find
from lmkb.web.views.overview import starting_point
from lmkb.web.views.source import Source, View

_MOST_EACH_WAY = 150


def graph(source: Source, name: str | None = None) -> View:
    run = source.run
    name = starting_point(source) if name is None else find(source, name)
    if name is None:
        return {"name": None, "edges": [], "total": 0}
    outgoing = _varied(browse.facts_at(run, "subject", name, _MOST_EACH_WAY, 0))
    incoming = _varied(browse.facts_at(run, "object", name, _MOST_EACH_WAY, 0))
    facts = {fact.id: fact for fact in chain(*zip_longest(outgoing, incoming)) if fact}
    loops = run.count_facts(subject=name, object=name)
    return {
        "name": name,
        "edges": [
            {**fact.triple._asdict(), "is_entity": fact.is_entity} for fact in facts.values()
        ],
        "total": run.count_facts(subject=name) + run.count_facts(object=name) - loops,
    }


def _varied(facts: list[Fact]) -> list[Fact]:
    """One fact of each predicate before a second of any, since only the first few are drawn."""
    groups = sorted((group["facts"] for group in by_predicate(facts)), key=len, reverse=True)
    return [fact for fact in chain(*zip_longest(*groups)) if fact]
