import re
from pathlib import Path

import pytest

import lmkb
from lmkb.crawler.plan import plan_crawl
from tests.support.cli import refusal
from tests.support.servers import Model, asked, completion

KNOWN = {
    "Ada Lovelace": {
        "type": "person",
        "occupation": "English mathematician",
        "birth place": "London",
        "birth year": "1815",
        "field": "Mathematics",
        "child": "Byron King; Anne Blunt",
        "known for": "Note G",
    },
    "Anne Blunt": {"type": "person", "birth place": "London", "child": "Judith Blunt"},
    "London": {"type": "capital city", "country": "England", "river": "Thames"},
    "Note G": {"type": "algorithm", "written for": "Analytical Engine", "purpose": "arithmetic"},
}


def script(body):
    *_, question = asked(body).split("\n\n")
    if question.endswith("child: Byron King; Anne Blunt;"):
        return " Ralph King; Anne Blunt"
    if found := re.search(r"Subject: (.*)\n(?:.*\n)?(.*):$", question):
        return " " + KNOWN.get(found[1], {}).get(found[2], "unknown")
    if question.endswith("algorithm:"):
        return " written for, purpose, Purpose"
    if "Topic:" in question:
        return " no" if question.endswith("London:") else " yes"
    return " unknown" if question.endswith(";") else " product"


@pytest.fixture
def model():
    with Model(script) as server:
        server.settings |= {"replies": "questions", "completion": True}
        yield server


def facts(name):
    return {(x.predicate, x.object): x.is_entity for x in lmkb.show("run.db", name).facts}


def classified(model):
    prompts = [text for text in map(asked, model.bodies) if text.startswith("Repeat each line")]
    return [text.rpartition("\n")[2].removesuffix(":") for text in prompts]


def test_the_class_and_the_occupation_choose_the_predicates_which_settle_the_labels(model):
    lmkb.crawl("Ada Lovelace", "run.db", max_depth=1, **model.settings)
    assert facts("Ada Lovelace") == {
        ("instanceOf", "person"): False,
        ("occupation", "English mathematician"): False,
        ("birthPlace", "London"): True,
        ("birthYear", "1815"): False,
        ("field", "Mathematics"): False,
        ("child", "Byron King"): True,
        ("child", "Anne Blunt"): True,
        ("knownFor", "Note G"): True,
    }
    assert "spouse" in lmkb.show("run.db", "Ada Lovelace").abstentions
    assert classified(model) == []


def test_a_seed_is_asked_more_than_other_subjects(model):
    lmkb.crawl("Ada Lovelace", "run.db", **model.settings)
    assert set(facts("London")) == {("instanceOf", "capital city"), ("country", "England")}
    lmkb.crawl("London", "run.db", force=True, **model.settings)
    assert ("river", "Thames") in facts("London")


def test_a_seeds_list_is_followed_up_while_the_model_is_fairly_sure():
    def sure(body):
        text = " unknown" if asked(body).endswith("Ralph King;") else script(body)
        return completion(text, logprobs={"tokens": [text], "token_logprobs": [-0.1]})

    with Model(sure) as model:
        options = {"replies": "questions", "completion": True, "logprobs": True, "max_depth": 1}
        lmkb.crawl("Ada Lovelace", "run.db", **options, **model.settings)
    children = [name for predicate, name in facts("Ada Lovelace") if predicate == "child"]
    assert children == ["Byron King", "Anne Blunt", "Ralph King"]
    assert "child" not in lmkb.show("run.db", "Ada Lovelace").abstentions


def test_the_model_proposes_the_predicates_of_a_class_that_is_not_listed(model):
    lmkb.crawl("Note G", "run.db", max_depth=1, **model.settings)
    assert facts("Note G") == {
        ("instanceOf", "algorithm"): False,
        ("writtenFor", "Analytical Engine"): True,
        ("purpose", "arithmetic"): False,
    }
    assert classified(model) == ["Analytical Engine"]


def test_an_unknown_subject_costs_one_request(model):
    info = lmkb.crawl("Qwerty Uiop", "run.db", **model.settings)
    assert (info.requests, info.triples, info.empty) == (1, 0, 1)


def test_the_users_predicates_are_asked_and_no_others(model):
    lmkb.crawl("Ada Lovelace", "run.db", predicate="child", **model.settings)
    assert set(facts("Anne Blunt")) == {("child", "Judith Blunt")}
    assert all(text.endswith("\nchild:") for text in model.subjects if "Subject:" in text)


def test_a_topic_decides_which_names_are_followed(model):
    lmkb.crawl("Ada Lovelace", "run.db", topic="Computing", max_depth=1, **model.settings)
    assert not facts("Ada Lovelace")["birthPlace", "London"]
    assert sorted(classified(model)) == ["Anne Blunt", "Byron King", "London", "Note G"]


def test_the_table_of_classes_can_be_replaced_and_a_broken_one_is_refused(model):
    Path("own").mkdir()
    Path("own/classes.txt").write_text("Person: (birthPlace)\n")
    lmkb.crawl("Anne Blunt", "run.db", prompts="own", **model.settings)
    assert facts("Anne Blunt") == {("instanceOf", "person"): False, ("birthPlace", "London"): False}
    Path("own/classes.txt").write_text("person birthPlace\n")
    flags = ["--replies", "questions", "--prompts", "own", *model.flags]
    assert "classes.txt cannot be read at" in refusal("crawl", "Ada", "-o", "other.db", *flags)


@pytest.mark.parametrize(
    ("chosen", "replies", "has_floor"),
    [
        ({}, "questions", True),
        ({"logprobs": False}, "questions", False),
        ({"replies": "lines"}, "lines", False),
        ({"language": "de"}, "lines", False),
        ({"method": "lmcrawl"}, "lines", False),
        ({"model": "vllm/any"}, "json", False),
    ],
)
def test_the_defaults_of_the_embedded_model(chosen, replies, has_floor):
    settings = plan_crawl(["Ur"], chosen).settings
    assert (settings.replies, settings.min_confidence > 0) == (replies, has_floor)
