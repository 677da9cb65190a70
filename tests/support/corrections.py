"""What tests of corrections share."""

import sqlite3
from contextlib import closing
from pathlib import Path

from lmkb.store.files import read_run
from tests.support.runs import triples

UR = {
    "Ur": [("instanceOf", "city"), ("king", "Shulgi"), ("river", "Euphrates"), ("near", "Mars")],
    "Shulgi": [("father", "Ur-Nammu"), ("born", "2094 BC")],
    "Euphrates": [("passes", "Babylon")],
    "Mars": [("instanceOf", "planet"), ("moon", "Phobos"), ("seenFrom", "Nippur")],
    "Phobos": [("twin", "Deimos"), ("orbits", "Mars")],
    "Deimos": [("twin", "Phobos"), ("radius", "6 km")],
    "Ur-Nammu": [],
    "Babylon": [("near", "Nippur")],
    "Nippur": [("god", "Enlil")],
    "Enlil": [],
}
"""Only Mars leads to its moons, which lead to each other. Nippur has a longer way too."""


def table(*rows, name="fixes.csv"):
    lines = ["action,subject,predicate,object,note", *(",".join(filter(None, r)) for r in rows)]
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return name


def knowledge(path):
    """All that a reader of the run sees of its graph."""
    with read_run(path) as run:
        names = {kind: list(run.names(kind)) for kind in ("literals", "predicates", "classes")}
        return {
            "facts": list(run.facts()),
            "entities": sorted(run.entities(), key=lambda entity: entity.name),
            "triples": run.count("triples"),
            **names,
        }


def depths(path):
    return {entity.name: entity.depth for entity in knowledge(path)["entities"]}


def sql(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def random_world(chance):
    names = [f"Town {letter}" for letter in "ABCDEFGHIJKL"]
    return {
        name: [("road", each) for each in chance.sample(names, chance.randint(1, 3))]
        + [("colour", chance.choice(["red", "green", "blue"]))]
        for name in names
    }


def random_corrections(chance, world, path):
    facts, found = sorted(triples(path)), sorted(depths(path))
    banned = chance.sample(found[1:], min(len(found) - 1, chance.randint(0, 2)))
    removed = chance.sample(facts, min(len(facts), chance.randint(1, 3)))
    subjects, objects = ([x for x in names if x not in banned] for names in (found, world))
    added = [
        (chance.choice(subjects), chance.choice(["road", "ferry"]), chance.choice(objects))
        for _ in range(chance.randint(0, 2))
    ]
    return [
        *(("ban", name) for name in banned),
        *(("remove", *fact) for fact in removed),
        *(("add", *fact) for fact in added if fact not in removed),
    ]
