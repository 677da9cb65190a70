"""When a crawl as a whole counts as a runaway."""

from itertools import count

import pytest

from lmkb.core.records import Entity
from lmkb.crawler.guards import Guards
from lmkb.methods.settings import CrawlSettings
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer


def evidence(tmp_path, asked_by_layer, waiting, **settings):
    names = map(str, count())
    with build_run(tmp_path / "run.db", Metadata(), force=True) as run:
        writer = Writer(run)
        for depth, size in enumerate([*asked_by_layer, waiting]):
            state = "answered" if depth < len(asked_by_layer) else "waiting"
            for _ in range(size):
                writer.add_entity(Entity(next(names), depth, state=state))
        return Guards(run, CrawlSettings(topic="a topic", **settings)).runaway()


def test_a_large_crawl_that_still_grows_is_reported_with_figures(tmp_path):
    sentence = evidence(tmp_path, [1, 60, 2000, 4000], 8000)
    assert "6,061 subjects in 4 layers, 8,000 more are waiting" in sentence
    assert "2.0 new entities each" in sentence


def test_a_narrow_crawl_that_never_shrinks_is_reported(tmp_path):
    assert "61 layers" in evidence(tmp_path, [1, *[100] * 60], 100)


@pytest.mark.parametrize(
    ("asked_by_layer", "waiting", "settings"),
    [
        ([1, 8, 64, 512], 4096, {}),
        ([1, 60, 2000, 4000], 3000, {}),
        ([1, 60, 3000, 2000, 900, 200, 7], 9, {}),
        ([7000], 14_000, {}),
        ([1, 60, 2000, 4000], 8000, {"max_depth": 4}),
    ],
    ids=["young", "closing", "a flicker at the end", "many seeds", "in its last layer"],
)
def test_other_crawls_go_on(tmp_path, asked_by_layer, waiting, settings):
    assert evidence(tmp_path, asked_by_layer, waiting, **settings) is None


def test_a_vast_frontier_is_reported_before_it_is_paid_for(tmp_path):
    assert "30,000 more are waiting" in evidence(tmp_path, [1, 40, 900], 30_000)
