"""`--method resolve` on the replay server's worlds, whose right result is known."""

import json
import zlib

import pytest

import lmkb
from lmkb.store.files import read_run
from lmkb.store.resolutions import all_resolutions
from tests.resolve.sky import Synthetic
from tests.support.cli import spawn
from tests.support.namesakes import accuracy, matches, resolving, world_of
from tests.support.servers import SHARED, Model, asked, replay, wait_until

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
SIZE = 100
PERFECT = (1, 1, 1, 0)


def garbling(script):
    """Every fourth reply of matches, the first among them, is cut, empty or prose."""
    count = 0

    def garbled(body):
        nonlocal count
        text = script(body)
        if not matches(body) or (count := count + 1) % 4 != 1:
            return text
        return (text[: len(text) // 2], "", "They look alike.")[count % 3]

    return garbled


def whole(path):
    with read_run(path) as run:
        facts = [fact.triple for fact in run.facts()]
        return facts, [decided[:4] for decided in all_resolutions(run)]


def test_garbled_matches_lose_nothing():
    model = Synthetic(garbling(resolving(world := world_of(SIZE))))
    info = lmkb.crawl(world.seed, "run.db", method="resolve", model=model)
    assert info.terminated
    assert accuracy("run.db", world) == PERFECT
    assert info.requests <= 1.4 * SIZE


def test_batches_with_lost_lines_give_the_whole_world():
    with replay("--synthetic", SIZE, "--faults", 0.1, script="namesakes.py") as server:
        settings = {"model": "openai/replay", "base_url": server.base_url, "poll": 0.01}
        assert lmkb.crawl(
            server.seed, "run.db", method="resolve", batch=True, **settings
        ).terminated
        assert "subjects_repeated" not in server.stats()
    assert accuracy("run.db", world_of(SIZE)) == PERFECT


def test_in_lockstep_neither_a_kill_nor_the_order_of_replies_changes_the_run():
    script = resolving(world := world_of(SIZE))

    def fickle(body):
        """Some choices depend on all the mentions in their request."""
        reply = json.loads(script(body))
        if matches(body) and zlib.crc32(asked(body).encode()) % 2:
            reply["matches"][-1]["candidate"] = 0
        return json.dumps(reply)

    settings = {"method": "resolve", "lockstep": True}
    requests = lmkb.crawl(world.seed, "whole.db", model=Synthetic(fickle), **settings).requests
    with Model(fickle) as model:
        flags = ["--method", "resolve", "--lockstep", "--concurrency", 2, *model.flags]
        crawl = spawn("crawl", world.seed, "-o", "killed.db", *flags)
        wait_until(lambda: sum(map(matches, model.bodies)) >= 8)
        crawl.kill()
        crawl.communicate()
        assert lmkb.resume("killed.db", concurrency=9, **model.settings).terminated
    assert whole("killed.db") == whole("whole.db")
    assert len(model.received) <= requests + 2
