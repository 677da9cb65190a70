"""An entity's neighbours, for the graph to draw."""

from lmkb.store import browse
from lmkb.web.views.entity import find
from lmkb.web.views.overview import starting_point
from lmkb.web.views.reader import RunReader, View

_MOST_TO_ENTITIES = 400
_MOST_TO_LITERALS = 100


def graph(reader: RunReader, name: str | None = None) -> View:
    """The closest facts around an entity, or around the run's starting point."""
    run = reader.run
    name = starting_point(reader) if name is None else find(reader, name)
    if name is None:
        return {"name": None, "edges": [], "total": 0}
    facts = [
        *browse.closest_facts(run, name, _MOST_TO_ENTITIES, literals=False),
        *browse.closest_facts(run, name, _MOST_TO_LITERALS, literals=True),
    ]
    loops = run.count_facts(subject=name, object=name)
    return {
        "name": name,
        "edges": [{**fact.triple._asdict(), "is_entity": fact.is_entity} for fact in facts],
        "total": run.count_facts(subject=name) + run.count_facts(object=name) - loops,
    }
