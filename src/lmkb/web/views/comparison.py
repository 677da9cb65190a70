"""One entity in several runs, side by side."""

from collections import defaultdict

from lmkb.store import browse
from lmkb.web.views.overview import starting_point
from lmkb.web.views.reader import Paging, RunReader, View

_MOST_FACTS_A_RUN = 5_000


def comparison(readers: list[RunReader], name: str | None = None, page: int = 1) -> View:
    """Each fact about an entity with the runs that hold it, the most widely held first."""
    name = starting_point(readers[0]) if name is None else name
    runs = []
    given: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    entities = set()
    for reader in readers:
        found = None if name is None else reader.resolve(name, "entity")
        count = 0 if found is None else reader.run.count_facts(subject=found)
        runs.append({"run": reader.name, "name": found, "facts": count})
        if found is not None:
            for fact in browse.facts_at(reader.run, "subject", found, _MOST_FACTS_A_RUN, 0):
                given[fact.predicate, fact.object][reader.name] = fact.id
                if fact.is_entity:
                    entities.add(fact.object)
    agreed_first = sorted(given, key=lambda pair: (-len(given[pair]), pair[0].lower(), pair))
    paging = Paging.of(page, len(given))
    return {
        "name": name,
        "runs": runs,
        "in_all": sum(len(ids) == len(readers) for ids in given.values()),
        "in_one": sum(len(ids) == 1 for ids in given.values()),
        "rows": [
            {"predicate": p, "object": o, "is_entity": o in entities, "fact_ids": given[p, o]}
            for p, o in paging.cut(agreed_first)
        ],
        "paging": paging,
    }
