"""A small world of namesakes and second names, and a function that is its model."""

import asyncio
import json
import zlib

from lmkb.core.names import bare_name
from lmkb.core.plugin_types import Completion
from lmkb.store.files import read_run

SKY = {
    "star": [
        ["orbitedBy", "Mercury", "innermost planet"],
        ["orbitedBy", "Earth", "our world"],
        ["deity", "Sol", "solar god of Rome"],
    ],
    "planet": [
        ["namedAfter", "Mercury", "a Roman messenger, son of Jupiter"],
        ["orbits", "Sun", "nearest star"],
        ["visitedBy", "Mariner 10", "probe of NASA"],
    ],
    "world": [["neighbour", "Mercury", "Innermost planet."], ["orbits", "the Sun", "yellow star"]],
    "solar": [["kin", "Mercury", "winged messenger of the gods"]],
    "messenger": [["gaveNameTo", "Mercury", "smallest planet"]],
    "probe": [["builtOn", "Planet Earth", "third world from the Sun"]],
}
"""The links of each thing, by a word that all its descriptions hold."""
GOD = "Mercury (Roman messenger)"
LINKS = {
    ("Sun", "orbitedBy", "Mercury"),
    ("Sun", "orbitedBy", "Earth"),
    ("Sun", "deity", "Sol"),
    ("Mercury", "namedAfter", GOD),
    ("Mercury", "orbits", "Sun"),
    ("Mercury", "visitedBy", "Mariner 10"),
    ("Earth", "neighbour", "Mercury"),
    ("Earth", "orbits", "Sun"),
    ("Sol", "kin", GOD),
    (GOD, "gaveNameTo", "Mercury"),
    ("Mariner 10", "builtOn", "Earth"),
}


def thing(name, description):
    best_known = {"Sun": "star", "Mercury": "planet", "Earth": "world"}.get(bare_name(name))
    return next((word for word in SKY if word in description), best_known)


class Sky:
    """Answers from SKY. `tamper(task, asked, reply)` may change a reply before it goes out."""

    def __init__(self, tamper=lambda task, asked, reply: reply):
        self.tamper = tamper
        self.subjects, self.doubts, self.instructions = [], [], set()

    async def __call__(self, messages, schema):
        asked = messages[-1]["content"]
        self.instructions.add(messages[0]["content"])
        await asyncio.sleep(0)
        task = "match" if "matches" in schema["properties"] else "elicit"
        reply = self.tamper(task, asked, getattr(self, task)(asked))
        return reply if isinstance(reply, str | Completion) else json.dumps(reply)

    def elicit(self, asked):
        self.subjects.append(asked)
        name, _, description = asked.partition("\n")
        word = thing(name, description)
        return {"links": SKY.get(word, []), "values": [["instanceOf", word]] if word else []}

    def match(self, asked):
        rows = [json.loads(line) for line in asked.splitlines()]
        self.doubts += rows
        return {"matches": [{"id": row["id"], "candidate": _place(row)} for row in rows]}


def _place(row):
    things = [thing(**candidate) for candidate in row["candidates"]]
    meant = thing(row["name"], row["description"])
    return things.index(meant) + 1 if meant in things else 0


class Synthetic:
    """Answers from the replay server's world, each reply after its own number of turns."""

    def __init__(self, script):
        self.script = script

    async def __call__(self, messages, schema):
        for _ in range(zlib.crc32(messages[-1]["content"].encode()) % 20):
            await asyncio.sleep(0)
        wanted = {"json_schema": {"schema": schema}}
        return self.script({"messages": messages, "response_format": wanted})


def links(path):
    with read_run(path) as run:
        return {tuple(fact.triple) for fact in run.facts() if fact.is_entity}
