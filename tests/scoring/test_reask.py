"""Putting the questions again."""

import re
from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.runs import small_run
from tests.support.scores import ADA, scores_in
from tests.support.servers import Model, Response, asked

WORLD = {
    ADA: [("birthPlace", "Dublin"), ("father", "Lord Byron"), ("spouse", "Tom Thumb")],
    "Ulm": [("river", "Blau"), ("river", "Danube")],
}
KNOWN = {"birth place": "London", "father": "Lord Byron.", "river": "the Danube; Iller"}
QUESTIONS = 2 * 4 + 4


def script(body):
    if relation := re.match(r"Fact: X \| (.*) \|", question := asked(body)):
        return f"Question: Which {relation[1]} has X?"
    return next((answer for words, answer in KNOWN.items() if words in question), "Unknown")


@pytest.fixture
def model():
    with Model(script) as server:
        yield server


@pytest.fixture
def run(model):
    return small_run(Path("run.db"), WORLD, settings=model.settings)


def test_the_runs_own_model_is_asked_in_two_wordings_and_never_shown_the_fact(run, model):
    result = cli("score", run, "--reask", "--json").json
    assert (result["requests"], result["coverage"]["reask"]) == (QUESTIONS, 5)
    assert sorted(text for text in map(asked, model.bodies) if "Ulm" in text) == [
        "Question: Which river has Ulm?\nAnswer:",
        "Ulm | river |",
    ]
    scores = scores_in(run)
    assert min(scores["Lord Byron"], scores["Danube"]) > 0.5
    assert max(scores["Dublin"], scores["Tom Thumb"], scores["Blau"]) < 0.5
    assert "in 0 of 2 wordings, and otherwise said London" in cli("show", run, ADA).out


def test_a_budget_ends_the_asking_and_nothing_is_paid_twice(run, model):
    flags = ["score", run, "--reask", "--concurrency", 1, "--json"]
    first = cli(*flags, "--max-total-tokens", 900)
    assert first.json["ending"] == "limit"
    assert 0 < first.json["requests"] < QUESTIONS
    assert first.json["scored"] == 5
    assert "again to go on" in first.err
    assert cli(*flags).json["ending"] == "finished"
    assert cli(*flags).json["requests"] == 0
    assert len(model.received) == QUESTIONS


@pytest.mark.parametrize("question", ["Is Lord Byron the father of X?", "Who is the father?"])
def test_a_question_that_gives_the_answer_or_lacks_the_subject_is_not_put(run, model, question):
    model.script = lambda body: question if "Fact:" in asked(body) else script(body)
    lmkb.score(run, reask=True)
    assert f"Question: What is the father of {ADA}?\nAnswer:" in map(asked, model.bodies)


def test_a_failed_request_counts_neither_way(run, model):
    refused = Response({"error": {"message": "no"}}, 400)
    model.script = lambda body: refused if "Ulm" in asked(body) else script(body)
    result = cli("score", run, "--reask", "--json")
    assert result.json["coverage"]["reask"] == 3
    assert "2 questions got no answer" in result.err


def test_an_address_that_only_the_run_names_gets_no_key(run, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    lmkb.score(run, "a.db", reask=True)
    assert not any("secret" in str(each.headers) for each in model.received)
    lmkb.score(run, "b.db", reask=True, base_url=model.base_url)
    assert "sk-secret" in model.received[-1].headers["Authorization"]


def test_another_model_takes_none_of_the_runs_settings(model):
    settings = {"model": "vllm/old", "base_url": f"{model.url}/old", "extra": {"seed": 7}}
    lmkb.score(small_run(Path("old.db"), WORLD, settings=settings), reask=True, **model.settings)
    assert len(model.bodies) == QUESTIONS
    assert not any("seed" in body for body in model.bodies)


def test_a_run_in_another_language_is_asked_for_answers_in_it(model):
    lmkb.score(small_run(Path("de.db"), WORLD, language="de"), reask=True, **model.settings)
    assert all("the code de" in body["messages"][0]["content"] for body in model.bodies)
