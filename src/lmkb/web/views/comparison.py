"""One entity in several runs, side by side."""

from lmkb.store import browse
from lmkb.web.views.namesakes import Label, Namesakes
from lmkb.web.views.overview import starting_point
from lmkb.web.views.reader import Paging, RunReader, View

_MOST_FACTS_A_RUN = 5_000


def comparison(
    readers: list[RunReader], shown: str, name: str | None = None, page: int = 1
) -> View:
    """Each fact about an entity with the runs that hold it, the most widely held first.

    Of several namesakes, it is the one that has this name in the run that is `shown`.
    """
    name = starting_point(readers[0]) if name is None else name
    namesakes = Namesakes(readers)
    known = {x.name: None if name is None else x.resolve(name, "entity") for x in readers}
    found = {run: own for run, own in known.items() if own is not None}
    description = None
    if found:
        first = shown if shown in found else next(iter(found))
        description = namesakes.label(first, found[first]).description
        found = namesakes.counterparts(first, found[first]) or found
    runs = []
    given: dict[tuple[str, Label], dict[str, int]] = {}
    entities = set()
    for reader in readers:
        own = found.get(reader.name)
        count = 0 if own is None else reader.run.count_facts(subject=own)
        runs.append({"run": reader.name, "name": own, "facts": count})
        if own is not None:
            for fact in browse.facts_at(reader.run, "subject", own, _MOST_FACTS_A_RUN, 0):
                label = Label(fact.object)
                if fact.is_entity:
                    entities.add(label := namesakes.label(reader.name, fact.object))
                given.setdefault((fact.predicate, label), {})[reader.name] = fact.id
    agreed_first = sorted(given, key=lambda x: (-len(given[x]), x[0].lower(), x[0], x[1].name))
    paging = Paging.of(page, len(given))
    return {
        "name": name,
        "description": description,
        "runs": runs,
        "in_all": sum(len(ids) == len(readers) for ids in given.values()),
        "in_one": sum(len(ids) == 1 for ids in given.values()),
        "rows": [
            {
                "predicate": predicate,
                "object": label.name,
                "is_entity": label in entities,
                "named_in": label.run,
                "description": label.description,
                "fact_ids": given[predicate, label],
            }
            for predicate, label in paging.cut(agreed_first)
        ],
        "paging": paging,
    }
