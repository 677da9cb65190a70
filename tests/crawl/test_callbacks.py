"""Following and steering a crawl from Python."""

from pathlib import Path

import pytest

import lmkb
from tests.support.runs import CURIE
from tests.support.servers import Model, knowing


@pytest.fixture
def model():
    with Model(knowing(CURIE)) as model:
        yield model


def test_progress_begins_at_nothing_and_ends_with_the_runs_figures(model):
    seen = []
    info = lmkb.crawl("Marie Curie", "run.db", on_progress=seen.append, **model.settings)
    assert (seen[0].asked, seen[0].waiting) == (0, 1)
    assert (seen[-1].asked, seen[-1].waiting, seen[-1].triples) == (info.entities, 0, info.triples)


@pytest.mark.parametrize(
    ("lockstep", "objection", "reason"), [(False, True, "callback"), (True, "a city", "a city")]
)
def test_an_entity_is_held_back_until_it_is_released(model, lockstep, objection, reason):
    seen = []

    def hold_back(entity):
        seen.append(entity)
        return entity.name == "Warsaw" and objection

    info = lmkb.crawl(
        "Marie Curie", "run.db", hold_back=hold_back, lockstep=lockstep, **model.settings
    )
    assert [(x.reason, x.examples) for x in info.held_back_by_reason] == [(reason, ["Warsaw"])]
    assert sorted(x.name for x in seen) == sorted([*model.subjects[1:], "Warsaw"])
    assert [(x.depth, x.parent) for x in seen if x.name == "Warsaw"] == [(1, "Marie Curie")]

    info = lmkb.resume("run.db", release=reason, hold_back=hold_back, **model.settings)
    assert info.terminated
    assert model.subjects.count("Warsaw") == 1


@pytest.mark.parametrize("callback", ["on_progress", "hold_back"])
def test_an_error_in_a_callback_reaches_the_caller_and_loses_nothing(model, callback):
    with pytest.raises(ZeroDivisionError):
        lmkb.crawl("Marie Curie", "run.db", **{callback: lambda _: 1 / 0}, **model.settings)
    assert lmkb.info("run.db").ending == "interrupted"
    assert lmkb.resume("run.db", **model.settings).terminated
    assert sorted(model.subjects) == sorted(CURIE)


def test_what_is_no_plain_function_is_refused_before_a_file_is_made(model):
    async def later(entity):
        return False

    for given in (["Warsaw"], later):
        with pytest.raises(lmkb.InputError, match="hold_back takes a plain function"):
            lmkb.crawl("Marie Curie", "run.db", hold_back=given, **model.settings)
    assert not Path("run.db").exists()
