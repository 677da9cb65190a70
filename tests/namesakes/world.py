"""A world with two things called Mercury, which a model describes in either of two wordings."""

import json

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.runs import small_run

DESCRIPTIONS = {
    "Sun": ("nearest star", "centre of the Solar System"),
    "Mercury/planet": ("innermost planet", "small rocky world"),
    "Mercury/god": ("Roman god", "messenger deity"),
    "Maia": ("nymph", "eldest Pleiad"),
    "Mariner 10": ("space probe", "NASA spacecraft"),
}
FACTS = {
    "Sun": [("instanceOf", "star"), ("orbitedBy", "Mercury/planet")],
    "Mercury/planet": [
        ("instanceOf", "planet"),
        ("orbits", "Sun"),
        ("namedAfter", "Mercury/god"),
        ("visitedBy", "Mariner 10"),
        ("birthDate", "4500000000 BC"),
    ],
    "Mercury/god": [
        ("instanceOf", "deity"),
        ("mother", "Maia"),
        ("symbol", "caduceus"),
        ("eponymOf", "Mercury/planet"),
        ("birthDate", "495 BC"),
    ],
    "Maia": [("instanceOf", "nymph"), ("child", "Mercury/god")],
    "Mariner 10": [("instanceOf", "probe"), ("target", "Mercury/planet")],
}
SIZE = sum(map(len, FACTS.values()))
PLANET, GOD = "Mercury (small rocky world)", "Mercury (Roman god)"
"""The titles that the runs give."""


def model_for(wording):
    def thing(name, description):
        return next((x for x in DESCRIPTIONS if description in DESCRIPTIONS[x]), name)

    def choice(row):
        things = [thing(**each) for each in row["candidates"]]
        meant = thing(row["name"], row["description"])
        return things.index(meant) + 1 if meant in things else 0

    def model(messages, schema):
        asked = messages[-1]["content"]
        if "matches" in schema["properties"]:
            rows = map(json.loads, asked.splitlines())
            return json.dumps({"matches": [{"id": x["id"], "candidate": choice(x)} for x in rows]})
        facts = FACTS[subject := thing(*asked.partition("\n")[::2])]
        links = [[p, o.split("/")[0], DESCRIPTIONS[o][wording]] for p, o in facts if o in FACTS]
        values = [[p, o] for p, o in facts if o not in FACTS]
        described = {"description": DESCRIPTIONS[subject][wording]}
        return json.dumps({**described, "links": links, "values": values})

    return model


def crawl(path, seed, wording):
    lmkb.crawl(seed, path, model=model_for(wording), method="resolve", lockstep=True)
    return path


def described_run(path, world, **meta):
    """A run from keys such as "Paris: capital of France", each with its facts."""
    small_run(path, {key.partition(": ")[0]: facts for key, facts in world.items()}, **meta)
    with write_run(path) as run:
        for name, _, description in (key.partition(": ") for key in world):
            if description:
                Writer(run).add_description(name, description)
    return path
