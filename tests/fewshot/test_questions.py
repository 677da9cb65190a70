import math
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
    "Byron King": {"type": "person", "occupation": "officer", "known for": "ADA LOVELACE"},
    "London": {"type": "capital city", "country": "England", "river": "Thames"},
    "Note G": {"type": "algorithm", "written for": "Analytical Engine", "purpose": "arithmetic"},
}


def script(body):
    *_, question = asked(body).split("\n\n")
    if "closely connected" in question:
        return " unknown"
    if found := re.search(r"Subject: (.*)\n(?:.*\n)*(.*):$", question):
        return " " + KNOWN.get(found[1], {}).get(found[2], "unknown")
    if question.endswith("algorithm:"):
        return " written for, purpose, Purpose"
    if "Topic:" in question:
        return " no" if question.endswith("London:") else " yes"
    return " product"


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


def crawl_with_lists(lists):
    """Crawl from Ada Lovelace, where some replies are given as names with their probabilities."""

    def listing(body):
        kind = re.search(r"Name the \d+ (.*) most closely connected", asked(body))
        key = kind[1] if kind else asked(body).rpartition("Subject: ")[2]
        names = lists.get(key, [(script(body).strip(), 0.9)])
        scored = [pair for name, p in names for pair in ((";", 0), (f" {name}", math.log(p)))][1:]
        tokens, logprobs = zip(*scored, strict=True)
        return completion("".join(tokens), logprobs={"tokens": tokens, "token_logprobs": logprobs})

    with Model(listing) as model:
        options = {"replies": "questions", "completion": True, "min_confidence": 0.5}
        lmkb.crawl("Ada Lovelace", "run.db", **options, **model.settings)
    return [text for text in map(asked, model.bodies) if "closely connected" in text]


def test_a_seeds_neighbours_are_followed_if_they_are_likely_in_any_place_of_their_list():
    people = [("1. Charles Babbage", 0.15), ("ADA LOVELACE", 0.5), ("Blunt", 0.5)]
    people += [("Eve Byron", 0.01), ("Eve Byron (again)", 0.9)]
    places = [("London, England", 0.5), ("Charles Babbage", 0.05)]
    lists = crawl_with_lists(
        {"people": people, "places": places, "events": [("2) Tea", 0.01), ("and Loom", 0.2)]}
    )
    assert all("Ada Lovelace (English mathematician)" in text for text in lists)
    ada = lmkb.show("run.db", "Ada Lovelace")
    related = {x.object: x.confidence for x in ada.facts if x.predicate == "relatedTo"}
    assert related == pytest.approx({"Charles Babbage": 1 - 0.85**6, "Loom": 1 - 0.8**6})
    assert [x.object for x in ada.rejected] == ["Eve Byron", "Tea"]
    assert lmkb.show("run.db", "Charles Babbage").state == "empty"


def test_a_seed_with_enough_neighbours_is_asked_for_no_further_lists():
    kinds = ("people", "places", "institutions", "discoveries and works")
    lists = {kind: [(f"{kind} {letter}", 0.5) for letter in "BCDFGHJK"] for kind in kinds}
    assert len(crawl_with_lists(lists)) == 5
    assert sum(facts("Ada Lovelace").values()) == 18


@pytest.mark.parametrize(("answer", "confidences"), [("Ada Lovelace", [0.7]), ("Alan Turing", [])])
def test_a_guess_is_followed_only_if_it_leads_back_to_the_seed(answer, confidences):
    guess = {"Ada Lovelace\ntype: person\nspouse:": [("William King", 0.2)]}
    crawl_with_lists(guess | {"William King\nrelated English mathematician:": [(answer, 0.7)]})
    ada = lmkb.show("run.db", "Ada Lovelace")
    assert [(x.predicate, x.object) for x in ada.rejected] == [("spouse", "William King")]
    found = [x.confidence for x in ada.facts if x.object == "William King"]
    assert found == pytest.approx(confidences)


def test_a_question_with_several_true_answers_counts_three_tries():
    about = "Ada Lovelace\ntype: "
    crawl_with_lists(
        {
            f"{about}English mathematician\nfield:": [("Logic", 0.4)],
            f"{about}person\nbirth place:": [("London", 0.4)],
        }
    )
    ada = lmkb.show("run.db", "Ada Lovelace")
    assert [x.confidence for x in ada.facts if x.predicate == "field"] == pytest.approx(
        [1 - 0.6**3]
    )
    assert [x.object for x in ada.rejected] == ["London"]


def test_each_question_shows_who_led_to_its_subject_after_the_shared_examples(model):
    lmkb.crawl("Ada Lovelace", "run.db", **model.settings | {"completion": False})
    messages = [[x["content"] for x in body["messages"]] for body in model.bodies]
    about_london = [each for each in messages if "Subject: London" in each[-1]]
    assert len(about_london) > 1
    for examples, question in about_london:
        assert question.startswith("From the article on Ada Lovelace:\nSubject: London\n")
        assert examples == messages[0][0]
    assert messages[0][1] == "Subject: Ada Lovelace\ntype:"


def test_a_link_back_to_the_parent_takes_its_spelling(model):
    lmkb.crawl("Ada Lovelace", "run.db", **model.settings)
    assert ("knownFor", "Ada Lovelace") in facts("Byron King")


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
