"""The guards on published runs. benchmarks/guards.py covers all of them."""

import json
import sqlite3
from contextlib import closing

import pytest

from lmkb.core.records import Entity
from lmkb.crawler.guards import Guards
from lmkb.methods.settings import CrawlSettings
from lmkb.store.files import read_run
from tests.support.cli import cli
from tests.support.servers import replay


def crawl(server, *flags):
    cli("crawl", server.seed, "--topic", "a topic", "-o", "out.db", *server.flags, *flags)
    return cli("info", "out.db", "--json").json


@pytest.mark.parametrize("kind", ["identifiers", "syllables", "numerals", "synonyms"])
def test_a_runaway_replay_finishes_with_its_real_triples(shared, kind):
    source = shared / "data/minigptkb/dax40/run01.db"
    with replay("--run", source, "--runaway", kind) as server:
        info = crawl(server)
        assert server.stats()["subjects"] <= 2 * 239
    assert info["ending"] == "finished"
    with closing(sqlite3.connect(f"file:{source}?immutable=1", uri=True)) as db:
        real = set(db.execute("SELECT subject, predicate, object FROM triple"))
    with read_run("out.db") as run:
        assert sum(fact.triple in real for fact in run.facts()) == 1504


def test_a_healthy_run_has_nothing_held_back(shared):
    with replay("--run", shared / "data/minigptkb/dax40/run01.db") as server:
        assert crawl(server)["terminated"]


def test_the_deepest_published_run_keeps_its_triples(shared):
    with replay("--run", shared / "data/minigptkb/local/llama3.3") as server:
        assert crawl(server, "--lockstep")["triples"] >= 0.97 * server.expected["triples"]


def test_most_of_llama_4s_queue_is_held_back_by_name(shared, run):
    queue = json.loads((shared / "data/minigptkb/local/llama4/subjectQueue.json").read_bytes())
    sample = [Entity(name.strip(), depth=1) for name in queue[::10]]
    with read_run(run) as opened:
        reasons = list(map(Guards(opened, CrawlSettings()).on_found, sample))
    assert reasons.count(None) <= 0.12 * len(sample)
