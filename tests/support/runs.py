"""Small run files, made without a model."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from lmkb.core.exchange import Message, Reply, Request, Usage
from lmkb.core.records import Claim, Entity
from lmkb.store.files import build_run
from lmkb.store.journal import Entry, Journal
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer
from lmkb.testing import FakeModel

CURIE = {
    "Marie Curie": [
        ("instanceOf", "scientist"),
        ("birthPlace", "Warsaw"),
        ("birthDate", "7 November 1867"),
        ("spouse", "Pierre Curie"),
        ("discovered", "Polonium"),
    ],
    "Pierre Curie": [
        ("instanceOf", "scientist"),
        ("spouse", "Marie Curie"),
        ("birthPlace", "Paris"),
    ],
    "Warsaw": [("instanceOf", "city"), ("country", "Poland")],
    "Polonium": [("instanceOf", "chemical element"), ("namedAfter", "Poland")],
    "Paris": [("instanceOf", "city"), ("river", "Seine")],
    "Poland": [("instanceOf", "country"), ("capital", "Warsaw")],
    "Seine": [],
}


def small_run(path: Path, world=CURIE, **meta) -> Path:
    """A run in which each key of `world` is an entity with those facts. The first is the seed."""
    with build_run(path, Metadata(**{"language": "en", **meta}), force=False) as run:
        writer, journal = Writer(run), Journal(run)
        for subject, facts in world.items():
            request = Request(
                "elicit", (Message("system", "Give facts."), Message("user", subject))
            )
            text = json.dumps({"facts": [{"predicate": p, "object": o} for p, o in facts]})
            reply = Reply(text, model="scripted", usage=Usage(10, 20))
            number = journal.record(Entry.of(request, "openai/scripted", {}), reply)
            state = "answered" if facts else "empty"
            writer.add_entity(Entity(subject, None, state=state, reply=number))
            for predicate, value in facts:
                writer.add_fact(Claim(subject, predicate, value, reply=number))
                if value not in world:
                    writer.add_literal(value)
        writer.trace_depths(list(world)[:1])
    return path


def fake_model(world) -> FakeModel:
    """A model that knows such a world, for a test that needs no server."""
    return FakeModel(((s, p, o) for s, facts in world.items() for p, o in facts), entities=world)


def triples(path) -> set[tuple[str, str, str]]:
    """A run's triples, through the view that plain SQL users read."""
    with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as db:
        return set(db.execute("SELECT subject, predicate, object FROM triples"))


def triples_of(world) -> set[tuple[str, str, str]]:
    return {(subject, p, o) for subject, facts in world.items() for p, o in facts}
