import json
import random
import time
import zlib
from pathlib import Path

import pytest

import lmkb
from tests.support.cli import spawn
from tests.support.servers import Model, asked, classifies, knowing, wait_until

_random = random.Random(1)
NAMES = sorted({"".join(_random.choices("bdfgklmnprstaeiou", k=8)).title() for _ in range(110)})
WORLD = {name: [("knows", other) for other in _random.sample(NAMES, 7)] for name in NAMES}


def fickle(body):
    """Each label depends on all the phrases in its request, and replies come in any order."""
    time.sleep(random.uniform(0, 0.02))
    if not classifies(body):
        return knowing(WORLD)(body)
    rows = [
        {"phrase": phrase, "is_ne": zlib.crc32(f"{phrase}{asked(body)}".encode()) % 5 > 0}
        for phrase in asked(body).split("\n")
    ]
    return json.dumps({"phrases": rows})


def whole(run):
    lmkb.export(run, "all.csv", force=True)
    paths = [lmkb.show(run, name).path for name in NAMES if name in Path("all.csv").read_text()]
    return Path("all.csv").read_text(), paths


@pytest.mark.parametrize("max_subjects", [None, 23])
def test_equal_replies_give_equal_runs(max_subjects):
    with Model(fickle) as model:
        for at_once in (3, 16, 40):
            limits = {"max_subjects": max_subjects, "concurrency": at_once}
            info = lmkb.crawl(NAMES[0], f"{at_once}.db", lockstep=True, **limits, **model.settings)
    assert info.answered == max_subjects or info.answered > 60
    assert whole("3.db") == whole("16.db") == whole("40.db")


def test_kills_change_nothing():
    with Model(fickle) as model:
        requests = lmkb.crawl(NAMES[0], "whole.db", lockstep=True, **model.settings).requests
        command = ["crawl", NAMES[0], "-o", "killed.db", "--lockstep", "--concurrency", 2]
        for sent in (requests + 11, requests + 45):
            crawl = spawn(*command, *model.flags)
            wait_until(lambda sent=sent: len(model.received) >= sent)
            crawl.kill()
            crawl.communicate()
            command = ["resume", "killed.db"]
        lmkb.resume("killed.db")
    assert whole("killed.db") == whole("whole.db")
    assert len(model.received) <= 2 * requests + 2 * 2
