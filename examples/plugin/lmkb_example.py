"""One plug-in of each kind. `pyproject.toml` gives them their names."""

import json

from lmkb import InputError
from lmkb.plugins import Evidence
from lmkb.testing import FakeModel

ATLASES = {
    "europe": [
        ("Poland", "capital", "Warsaw"),
        ("Poland", "neighbour", "Germany"),
        ("Germany", "capital", "Bonn"),
        ("Warsaw", "river", "Vistula"),
    ]
}
CAPITALS = {"Poland": "Warsaw", "Germany": "Berlin"}
FACT = {
    "type": "object",
    "properties": {"predicate": {"type": "string"}, "object": {"type": "string"}},
    "required": ["predicate", "object"],
    "additionalProperties": False,
}
FACTS = {
    "type": "object",
    "properties": {"facts": {"type": "array", "items": FACT}},
    "required": ["facts"],
    "additionalProperties": False,
}


def provider(name):
    """--model atlas/europe. A real one would return a function that calls its service."""
    if name not in ATLASES:
        raise InputError(f"There is no atlas {name!r}: choose from {', '.join(ATLASES)}.")
    return FakeModel(ATLASES[name])


async def method(subject, ask):
    """--method brief asks for the three facts that matter most."""
    instructions = "Give the three most important facts about the user's subject, in JSON."
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": subject}]
    reply = await ask(messages, FACTS)
    return [(fact["predicate"], fact["object"]) for fact in json.loads(reply.text)["facts"][:3]]


def source(subject, facts):
    """--against capitals knows the capitals of two countries."""
    capital = CAPITALS.get(subject)
    for fact in facts:
        if capital and fact.predicate == "capital":
            verdict = "supported" if fact.object == capital else "contradicted"
            yield Evidence(verdict, f"The capital of {subject} is {capital}.")
        else:
            yield Evidence("unknown")


def read(path):
    """A file named *.arrows has lines such as "Poland -> capital -> Warsaw"."""
    with path.open(encoding="utf-8") as lines:
        for line in filter(str.strip, lines):
            subject, predicate, value = line.split(" -> ", 2)
            yield {"subject": subject, "predicate": predicate, "object": value}


def write(rows, path):
    """Write such a file."""
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            print(*row.values(), sep=" -> ", file=file)
