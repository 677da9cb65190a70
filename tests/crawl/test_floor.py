import json
import math
from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.servers import Model, Response, asked, classifies, completion, knowing

WORLD = {
    "Ada": [("born", "Paris", 0.1), ("country", "England", 0.7), ("teacher", "Morgan", 0.9)],
    "England": [("river", "Thames", 1.0)],
    "Morgan": [("pupil", "Ada", 0.8), ("college", "Trinity", 0.6), ("hobby", "chess", 0.3)],
    "Paris": [("river", "Seine", 0.9)],
    "Seine": [],
    "Thames": [],
    "Trinity": [],
    "Nobody": [("born", "Paris", 0.2)],
}
PLAIN = knowing({name: [fact[:2] for fact in facts] for name, facts in WORLD.items()})


def with_confidences(body):
    text = PLAIN(body)
    if classifies(body) or not body.get("logprobs"):
        return text
    tokens, rest = [], text
    for _, name, chance in WORLD[asked(body)]:
        before, _, rest = rest.partition(name)
        tokens += [{"token": before, "logprob": 0}, {"token": name, "logprob": math.log(chance)}]
    return completion(text, logprobs={"content": [*tokens, {"token": rest, "logprob": 0}]})


@pytest.fixture
def model():
    with Model(with_confidences) as server:
        yield server


def facts(run):
    lmkb.export(run, "facts.jsonl", provenance=True, force=True)
    lines = Path("facts.jsonl").read_text().splitlines()
    return sorted((json.loads(line) | {"reply": None} for line in lines), key=str)


@pytest.mark.parametrize("replies", ["json", "lean"])
def test_a_guess_is_rejected_with_its_reason_and_not_followed(model, replies):
    lmkb.crawl("Ada", "run.db", min_confidence=0.5, replies=replies, **model.settings)
    ada = lmkb.show("run.db", "Ada")
    assert [fact.object for fact in ada.facts] == ["England", "Morgan"]
    (guess,) = ada.rejected
    assert (guess.object, guess.confidence) == ("Paris", pytest.approx(0.1))
    assert guess.reason == "its confidence of 0.10 is under --min-confidence"
    assert "Paris" not in "\n".join(map(asked, model.bodies))


@pytest.mark.parametrize("options", [{}, {"lockstep": True}, {"replies": "lean"}])
def test_lowering_the_floor_gives_the_run_of_that_floor_without_asking_again(model, options):
    lmkb.crawl("Ada", "run.db", min_confidence=0.85, **options, **model.settings)
    assert lmkb.resume("run.db", min_confidence=0.25).triples == 6
    assert [each.object for each in lmkb.show("run.db", "Ada").rejected] == ["Paris"]
    lmkb.resume("run.db", min_confidence=0)
    assert sorted(model.subjects) == sorted(set(WORLD) - {"Nobody"})
    lmkb.crawl("Ada", "whole.db", logprobs=True, **options, **model.settings)
    assert facts("run.db") == facts("whole.db")
    assert not lmkb.show("run.db", "Ada").rejected


def test_a_lower_floor_does_not_take_in_what_the_scope_rejected(model):
    lmkb.crawl("Ada", "run.db", min_confidence=0.5, predicate="teacher", **model.settings)
    assert lmkb.resume("run.db", min_confidence=0).triples == 1


@pytest.mark.parametrize("floor", [None, 0.5])
def test_the_floor_of_a_run_holds_on_resume_and_cannot_be_raised(model, floor):
    lmkb.crawl("Ada", "run.db", min_confidence=floor, max_subjects=1, **model.settings)
    assert "can only be lowered" in refusal("resume", "run.db", "--min-confidence", "0.6")
    assert lmkb.resume("run.db", max_subjects=9).triples == (5 if floor else 8)


@pytest.mark.parametrize("refuses", [False, True])
def test_a_server_without_log_probabilities_is_named_and_its_reply_is_kept(refuses):
    def script(body):
        if refuses and body.get("logprobs"):
            return Response({"error": {"message": "logprobs is not supported"}}, 400)
        return PLAIN(body)

    with Model(script) as model:
        info = lmkb.crawl("Ada", "run.db", min_confidence=0.5, **model.settings)
        assert (info.ending, info.triples) == ("paused", 0)
        assert "gives no log-probabilities" in info.detail
        model.received.clear()
        assert lmkb.resume("run.db", min_confidence=0).triples == 8
        assert "Ada" not in model.subjects


def test_a_floor_needs_log_probabilities(model):
    flags = ["--min-confidence", "0.5", "--no-logprobs", *model.flags]
    assert "leave out --no-logprobs" in refusal("crawl", "Ada", "-o", "run.db", *flags)


def test_a_seed_with_nothing_but_guesses_is_explained(model):
    result = cli(
        "crawl", "Nobody", "-o", "run.db", "--min-confidence", "0.5", *model.flags, status=1
    )
    assert "only guesses about 'Nobody'" in result.err
    assert lmkb.resume("run.db", min_confidence=0.1).triples == 2


@pytest.mark.parametrize("lockstep", [False, True])
def test_the_surest_links_are_followed_first_and_those_of_a_neighbour_before_a_hubs(
    model, lockstep
):
    options = {"min_confidence": 0.5, "concurrency": 1, "lockstep": lockstep, "replies": "lean"}
    lmkb.crawl("Ada", "run.db", max_subjects=4, **options, **model.settings)
    assert model.subjects == ["Ada", "Morgan", "England", "Trinity"]
