"""The replay server's world of namesakes, and how well a crawl of it came out."""

import json
import sys
from collections import Counter
from importlib import import_module
from typing import NamedTuple

from lmkb.store.files import read_run
from tests.support.servers import SHARED, asked, classifies


def world_of(size):
    """The world that `namesakes.py --synthetic SIZE` serves."""
    path, writes = list(sys.path), sys.dont_write_bytecode
    sys.path.insert(0, str(SHARED / "replay"))
    sys.dont_write_bytecode = True
    try:
        return import_module("namesakes").Namesakes(size)
    finally:
        sys.path[:], sys.dont_write_bytecode = path, writes


def matches(body) -> bool:
    return "matches" in body["response_format"]["json_schema"]["schema"]["properties"]


def doubts_in(body):
    return [json.loads(line) for line in asked(body).splitlines()]


def resolving(world):
    """A script that answers `--method resolve` from a world with `about` and `same`."""

    def choice(row):
        return next((at for at, x in enumerate(row["candidates"], 1) if world.same(row, x)), 0)

    def script(body):
        if not matches(body):
            return json.dumps(world.about(asked(body)))
        rows = [{"id": row["id"], "candidate": choice(row)} for row in doubts_in(body)]
        return json.dumps({"matches": rows})

    return script


def by_name_alone(world):
    """A script that answers GPTKB from the same world. A name gives its first bearer's facts."""

    def script(body):
        if classifies(body):
            phrases = asked(body).split("\n")
            rows = [{"phrase": x, "is_ne": world.number(x, "") is not None} for x in phrases]
            return json.dumps({"phrases": rows})
        subject, known = asked(body), world.about(asked(body))
        rows = (*known["links"], *known["values"])
        facts = [{"subject": subject, "predicate": row[0], "object": row[1]} for row in rows]
        return json.dumps({"facts": facts})

    return script


class Accuracy(NamedTuple):
    right_links: float
    """The share of the run's links that join the right two entities."""
    links_found: float
    """The share of the world's links that the run has right."""
    found: float
    """The share of the world's entities that the run has."""
    split: float
    """The share of the world's entities that the run has more than once."""


def accuracy(path, world) -> Accuracy:
    """Each entity states its own code, whatever the crawl has named it."""
    with read_run(path) as run:
        code = {x.subject: int(x.object.split()[1]) for x in run.facts(predicate="code")}
        links = (fact for fact in run.facts() if fact.predicate.startswith("link"))
        stated = Counter((code[x.subject], x.predicate, code.get(x.object)) for x in links)
    true = {(n, predicate, m) for n, links in enumerate(world.links) for predicate, m in links}
    copies, size = Counter(code.values()), len(world.links)
    return Accuracy(
        sum(count for link, count in stated.items() if link in true) / stated.total(),
        len(stated.keys() & true) / len(true),
        len(copies) / size,
        sum(count > 1 for count in copies.values()) / size,
    )
