"""Any function can be the model."""

import asyncio
import functools
import json
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import lmkb
from lmkb.plugins import Completion
from lmkb.testing import FakeModel
from tests.support.cli import refusal
from tests.support.runs import CURIE, triples, triples_of

TRIPLES = sorted(triples_of(CURIE))
FAKE = FakeModel(TRIPLES)
QUICK = {"patience": 0.5}


def plain(messages, schema):
    return FAKE(messages, schema)


async def asynchronous(messages, schema):
    await asyncio.sleep(0)
    return FAKE(messages, schema)


class Gateway:
    async def __call__(self, messages, schema):
        return FAKE(messages, schema)

    def chat(self, messages, schema):
        return FAKE(messages, schema)


class HttpError(Exception):
    def __init__(self, status):
        super().__init__(f"status {status}")
        self.response = SimpleNamespace(status_code=status, headers={"retry-after": "0.01"})


def crawl(model, **settings):
    return lmkb.crawl("Marie Curie", "run.db", model=model, **settings)


def raising(error, when=lambda subject: True):
    def model(messages, schema):
        if when(messages[-1]["content"]):
            raise error
        return FAKE(messages, schema)

    return model


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (plain, "plain"),
        (asynchronous, "asynchronous"),
        (functools.partial(asynchronous), "asynchronous"),
        (lambda messages, schema: asynchronous(messages, schema), "<lambda>"),
        (Gateway(), "Gateway"),
        (Gateway().chat, "chat"),
    ],
)
def test_every_kind_of_function_crawls_also_inside_a_running_loop(model, name, caplog):
    async def cell():
        return crawl(model)

    info = asyncio.run(cell())
    assert (triples("run.db"), info.settings["model"]) == (set(TRIPLES), f"python/{name}")
    assert info.output_tokens > 0
    assert not caplog.records


def test_plain_functions_run_side_by_side():
    meeting = threading.Barrier(40, timeout=60)

    def model(messages, schema):
        meeting.wait()
        return '{"facts": []}'

    seeds = [f"Town {number}" for number in range(40)]
    assert lmkb.crawl(seeds, "run.db", model=model, concurrency=40).empty == 40


def test_a_function_that_hangs_meets_the_deadline_and_is_called_again():
    release, calls = threading.Event(), []

    def model(messages, schema):
        calls.append(messages)
        if len(calls) == 1:
            release.wait()
        return FAKE(messages, schema)

    assert crawl(model, timeout=0.2, max_subjects=1).answered == 1
    release.set()


def test_resuming_takes_the_function_again_and_asks_nothing_twice():
    first, second = FakeModel(TRIPLES), FakeModel(TRIPLES)
    crawl(first, max_subjects=2)
    assert "give the function as model=" in refusal("resume", "run.db")
    info = lmkb.resume("run.db", model=lambda *given: second(*given), max_subjects=99)
    assert (triples("run.db"), info.settings["model"]) == (set(TRIPLES), "python/FakeModel")
    assert not [each for each in second.requests if each in first.requests]


def test_a_model_with_a_name_of_its_own_cannot_change_within_a_run():
    model = Gateway()
    model.model_name = "large"
    assert crawl(model, max_subjects=1).settings["model"] == "python/large"
    model.model_name = "small"
    with pytest.raises(lmkb.InputError, match="it was 'python/large'"):
        lmkb.resume("run.db", model=model)


def test_two_functions_of_one_name_each_get_their_own_requests():
    asker, labeller = FakeModel(TRIPLES), FakeModel(TRIPLES)
    crawl(asker, classifier_model=labeller)
    assert {each[-1]["content"] for each in asker.requests} == set(CURIE) - {"Seine"}
    assert all("phrase" in each[0]["content"] for each in labeller.requests)
    assert labeller.requests


@pytest.mark.parametrize(("own_name", "is_asked"), [(None, True), ("large", False)])
def test_cached_replies_pass_to_another_function_only_under_a_models_own_name(own_name, is_asked):
    Path("gold.csv").write_text("subject,predicate,object\nParis,river,Seine\n")
    first, second = FakeModel(TRIPLES), FakeModel([])
    first.model_name = second.model_name = own_name
    lmkb.probe("gold.csv", model=first)
    asked = len(first.requests)
    lmkb.probe("gold.csv", model=first)
    lmkb.probe("gold.csv", model=second)
    assert (len(first.requests), bool(second.requests)) == (asked, is_asked)


def test_it_gets_the_settings_that_it_names_and_its_own_figures_count():
    seen = []

    def model(messages, schema, temperature, *, max_tokens, logprobs):
        seen.append((temperature, max_tokens, logprobs, [each["role"] for each in messages]))
        schema.clear()
        parts = ['{"facts": [{"predicate": "in", "is_ne": false, "object": "', "Sumer", '"}]}']
        tokens = zip(parts, [0, -0.5, 0], strict=True)
        return Completion("".join(parts), input_tokens=7, output_tokens=3, cost=2, logprobs=tokens)

    settings = {"temperature": 0.5, "max_output_tokens": 99, "logprobs": True, "replies": "lean"}
    info = crawl(model, **settings)
    assert seen == [(0.5, 99, True, ["system", "user"])]
    assert (info.input_tokens, info.output_tokens, info.cost_usd) == (7, 3, 2)
    assert lmkb.facts("run.db").facts[0].confidence == pytest.approx(0.607, abs=0.001)


def test_a_setting_that_it_cannot_take_is_noted():
    (note,) = crawl(plain, temperature=1).notes
    assert note.startswith("python/plain takes no temperature")


def test_a_refusal_is_recorded_as_one():
    assert crawl(lambda messages, schema: Completion("No.", finish="refused")).refused == 1


@pytest.mark.parametrize("heeds_cap", [True, False])
@pytest.mark.parametrize("cap", [{"max_total_tokens": 6000}, {"max_cost": 0.006, "price": (1, 1)}])
def test_caps_hold(cap, heeds_cap):
    fake = FakeModel((f"Town {n}", "road", f"Town {3 * n + k}") for n in range(300) for k in (1, 2))
    model = fake if heeds_cap else lambda messages, schema: fake(messages, schema)
    info = lmkb.crawl([f"Town {n}" for n in range(99)], "run.db", model=model, guards=False, **cap)
    assert info.limit in cap
    assert 3000 < info.input_tokens + info.output_tokens <= 6000


@pytest.mark.parametrize("error", [OSError("reset"), StopIteration(), *map(HttpError, (429, 503))])
def test_a_passing_error_is_retried(error):
    failures = iter([True, True])
    info = crawl(raising(error, lambda _: next(failures, False)), patience=2)
    assert (info.ending, triples("run.db")) == ("finished", set(TRIPLES))


def test_a_rejected_request_fails_only_its_subject():
    info = crawl(raising(HttpError(400), lambda subject: subject == "Polonium"))
    assert [(x.examples, x.reason[:21]) for x in info.failed_by_reason] == [
        (["Polonium"], "HttpError: status 400")
    ]


@pytest.mark.parametrize("error", [lmkb.Paused("Top up."), HttpError(402), HttpError(401)])
def test_a_pause_keeps_the_work(error):
    info = crawl(raising(error, lambda subject: subject == "Polonium"))
    assert (info.ending, info.failed) == ("paused", 0)
    lmkb.resume("run.db", model=plain)
    assert triples("run.db") == set(TRIPLES)


def test_a_fault_in_the_function_is_raised_with_its_cause():
    with pytest.raises(lmkb.InputError, match=r"KeyError: 'text', at line \d+ of test_f") as caught:
        crawl(raising(KeyError("text")), patience=4)
    assert isinstance(caught.value.__cause__, KeyError)
    assert not Path("run.db").exists()


def test_no_key_in_an_error_reaches_the_run_or_the_log(monkeypatch, caplog):
    monkeypatch.setenv("GATEWAY_TOKEN", "open-sesame")
    secrets = ["open-sesame", "hunter2", "tiger", "swordfish", "sk-abcdefghij0123456789abcd"]
    said = "{} https://me:{}@host/v1?key={} Bearer {} {} end".format(*secrets)
    info = crawl(raising(OSError(said), lambda subject: subject == "Polonium"), **QUICK)
    kept = json.dumps([caplog.text, info.detail, [x.reason for x in info.failed_by_reason]])
    assert "[hidden] end" in kept
    assert not [each for each in secrets if each in kept]


@pytest.mark.parametrize(
    ("model", "settings", "said"),
    [
        (lambda messages: "", {}, "must be a function of messages and schema"),
        (lambda messages, schema, key: "", {}, "must be a function of messages and schema"),
        (lambda messages, schema: {"facts": []}, {}, "returned a dict"),
        (lambda messages, schema: None, {"patience": 4}, "it returned None"),
        (FakeModel, {}, "must be a function"),
        (3, {}, "or in Python a function"),
        (plain, {"base_url": "http://localhost"}, "leave out --base-url"),
        (plain, {"extra": {"seed": 1}}, "leave out --extra"),
        (plain, {"cluster": "local:1"}, "leave out --cluster"),
        (plain, {"batch": True}, "leave out --batch"),
        (plain, {"max_cost": 1}, "give it as --price"),
    ],
)
def test_what_cannot_work_is_refused(model, settings, said):
    with pytest.raises(lmkb.InputError, match=said):
        crawl(model, **settings)
    assert not Path("run.db").exists()


def test_a_study_takes_a_function_and_goes_on_with_it():
    Path("study.toml").write_text('repeats = 2\n[base]\nseed = "Warsaw"\n[compare]\nlexical = true')
    model = FakeModel(TRIPLES)
    study = lmkb.study("study.toml", "out", model=model)
    assert [each.model for each in study.by_run] == ["python/FakeModel"] * 2
    asked = len(model.requests)
    assert lmkb.study("study.toml", "out", model=model).ending == "finished"
    assert len(model.requests) == asked > 0
