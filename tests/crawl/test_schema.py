"""Crawling with a schema."""

import json
import re
from pathlib import Path

import pytest

import lmkb
from lmkb.crawler.plan import plan_crawl
from lmkb.methods.choice import method_for
from lmkb.methods.registry import METHODS
from tests.support.batches import AnthropicBatches, OpenAIBatches
from tests.support.cli import cli, refusal
from tests.support.runs import triples
from tests.support.servers import Model, asked, classifies, knowing

SCHEMA = """
[classes.Company]
synonyms = ["corporation"]
[classes.City]

[predicates.founded]
description = "The year of founding"
of = "Company"
type = "year"
one = true
synonyms = ["foundedIn"]

[predicates.headquarters]
of = "Company"
type = "City"

[predicates.parent]
of = "Company"
type = "Company"
inverse = ["subsidiary"]

[predicates.country]
of = "City"
"""
WORLD = {
    "Siemens": [
        ("instanceOf", "corporation"),
        ("founded_in", "12 October 1847"),
        ("founded", "long ago"),
        ("headquarters", "Munich"),
        ("parent", "none"),
        ("subsidiary", "Osram"),
        ("ceo", "Roland Busch"),
    ],
    "Munich": [("instanceOf", "city"), ("country", "Germany"), ("founded", "1158")],
    "Germany": [("instanceOf", "country")],
    "Roland Busch": [("instanceOf", "person")],
}
ASKED_FOR = {
    ("Siemens", "instanceOf", "Company"),
    ("Siemens", "founded", "1847"),
    ("Siemens", "headquarters", "Munich"),
    ("Munich", "instanceOf", "City"),
    ("Munich", "country", "Germany"),
}
CONFORMED = ASKED_FOR | {("Osram", "parent", "Siemens")}


@pytest.fixture(autouse=True)
def _schema():
    Path("schema.toml").write_text(SCHEMA, "utf-8")


@pytest.fixture
def model():
    with Model(knowing(WORLD)) as server:
        yield server


def crawl(model, seed="Siemens", **settings):
    return lmkb.crawl(seed, "run.db", schema="schema.toml", **model.settings, **settings)


@pytest.mark.parametrize("settings", [{}, {"replies": "lean"}, {"lockstep": True}, {"samples": 2}])
def test_it_conforms_and_follows_only_objects_of_a_class(model, settings):
    assert crawl(model, **settings).ending == "finished"
    assert triples("run.db") == CONFORMED
    assert set(map(asked, model.bodies)) == {"Siemens", "Munich"}
    rejected = [x for name in ("Siemens", "Munich") for x in lmkb.show("run.db", name).rejected]
    assert {x.object: x.reason for x in rejected} == {
        "long ago": "the value is not one year",
        "none": "the object names nothing",
        "Roland Busch": "the predicate is not in the schema",
        "1158": "the subject is of the class city, not Company",
    }


def test_the_model_is_told_the_predicates_and_held_to_them(model):
    crawl(model, max_subjects=1)
    (body,) = model.bodies
    prompt = body["messages"][0]["content"]
    assert "- founded (Company → year, one value: The year of founding)" in prompt
    assert "Company, City" in prompt
    row = body["response_format"]["json_schema"]["schema"]["properties"]["facts"]["items"]
    predicates = ["instanceOf", "founded", "headquarters", "parent", "country"]
    assert row["properties"]["predicate"]["enum"] == predicates


@pytest.mark.parametrize("service", [OpenAIBatches, AnthropicBatches])
def test_batches_carry_the_schema(service):
    with service(knowing(WORLD)) as server:
        flags = ("--schema", "schema.toml", "--batch", "--poll", 0.01, *server.flags)
        cli("crawl", "Siemens", "-o", "run.db", *flags)
    assert triples("run.db") == CONFORMED
    assert len(server.billed) == 2
    assert all('"enum"' in json.dumps(body) for body in server.billed)


def few_shot(body):
    """Answers `lines`, `questions` and LMCrawl from the world."""
    question = asked(body)
    subject = re.search(r"(?m)^(?:Subject|Q): ([^#\n]+)", question)[1].strip()
    if "\n" not in question:
        return "\n".join(f"{p}: {o}" for p, o in WORLD[subject] if p != "subsidiary")
    relation = re.search(r"# (\w+)|(\w+)[^\n]*:$", question)
    answers = {p: o for s, p, o in ASKED_FOR if s == subject}
    answers["type"] = answers["instance"] = answers["instanceOf"].lower()
    return answers.get(relation[1] or relation[2], "unknown")


@pytest.mark.parametrize(
    "settings",
    [{"replies": "lines"}, {"replies": "questions"}, {"method": "lmcrawl", "variant": "dk-greedy"}],
)
def test_few_shot_methods_ask_with_the_descriptions(settings):
    with Model(few_shot) as model:
        crawl(model, **settings)
    assert triples("run.db") == ASKED_FOR
    assert "The year of founding" in json.dumps(model.bodies)
    assert not [x for x in map(asked, model.bodies) if "Munich" in x and "founded" in x]


@pytest.mark.parametrize(
    ("method", "replies"), [(name, form) for name, x in METHODS.items() for form in x.forms]
)
def test_every_method_takes_a_schema(method, replies):
    plan = plan_crawl(["Ur"], {"method": method, "replies": replies, "schema": "schema.toml"})
    assert callable(method_for(plan.settings, plan.prompts, schema=plan.schema).expand)


def test_with_a_topic_only_links_are_classified_whichever_fact_came_first():
    world = {
        "Monaco": [("instanceOf", "city"), ("country", "Singapore")],
        "DBS": [("instanceOf", "company"), ("founded", "1968"), ("headquarters", "Singapore")],
        "Singapore": [("instanceOf", "city"), ("country", "Singapore Republic")],
    }
    for seeds in (["Monaco", "DBS"], ["DBS", "Monaco"]):
        with Model(knowing(world)) as model:
            crawl(model, seeds, topic="banks", concurrency=1, force=True)
        assert [asked(body) for body in model.bodies if classifies(body)] == ["Singapore"]
        assert model.subjects == [*seeds, "Singapore"]


def test_the_run_keeps_its_schema(model):
    crawl(model, max_subjects=1)
    lmkb.resume("run.db", schema="schema.toml", **model.settings)
    Path("schema.toml").write_text(SCHEMA.replace('"year"', '"date"'), "utf-8")
    assert "differs" in refusal("resume", "run.db", "--schema", "schema.toml", *model.flags)
    Path("schema.toml").unlink()
    lmkb.resume("run.db", max_subjects=9, **model.settings)
    assert triples("run.db") == CONFORMED
    assert model.subjects == ["Siemens", "Munich"]


def test_a_schema_given_to_resume_holds_from_there_on(model):
    lmkb.crawl("Siemens", "run.db", max_subjects=1, **model.settings)
    earlier = triples("run.db")
    said = cli("resume", "run.db", "--schema", "schema.toml", "--max-subjects", 9, *model.flags)
    assert "earlier 7 facts" in said.err
    assert "outside-schema" in said.out
    assert model.subjects == ["Siemens", "Munich"]
    assert triples("run.db") - earlier == {x for x in CONFORMED if x[0] == "Munich"}


def test_a_crawl_that_keeps_nothing_says_why(model):
    said = cli("crawl", "Germany", "-o", "run.db", "--schema=schema.toml", *model.flags, status=1)
    assert "because the class is not in the schema" in said.err


def test_a_mistake_is_refused_before_any_request(model):
    start = ("crawl", "Siemens", "-o", "run.db", "--schema", "schema.toml", *model.flags)
    assert "leave out --predicate" in refusal(*start, "--predicate", "founded")
    Path("schema.toml").write_text(SCHEMA.replace('"year"', '"yaer"'), "utf-8")
    assert "'year'" in refusal(*start)
    assert not model.bodies
    assert not Path("run.db").exists()


@pytest.mark.parametrize("replies", ["questions", "lines"])
def test_the_embedded_model_yields_only_the_predicates(real_cache, monkeypatch, replies):
    monkeypatch.setenv("LMKB_THREADS", "1")
    settings = {"replies": replies, "min_confidence": 0, "max_subjects": 1, "temperature": 0}
    model = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
    lmkb.crawl("Microsoft", "run.db", model=model, schema="schema.toml", **settings)
    shown = lmkb.show("run.db", "Microsoft")
    assert ("Microsoft", "instanceOf", "Company") in triples("run.db")
    assert "founded" in {fact.predicate for fact in shown.facts}
    given = {each.predicate for each in (*shown.facts, *shown.rejected)}
    assert given <= {"instanceOf", "founded", "headquarters", "parent"}
