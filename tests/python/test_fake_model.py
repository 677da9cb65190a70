"""The fake model answers every prompt that lmkb has."""

import json
from pathlib import Path

import pytest

import lmkb
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.methods.registry import METHODS
from lmkb.testing import FakeModel
from tests.support.runs import CURIE, fake_model, small_run, triples, triples_of

# `--replies questions` asks only for what its table lists for a class, or else for five predicates.
WORLD = [
    ("Ada Lovelace", "instanceOf", "person"),
    ("Ada Lovelace", "birthPlace", "London"),
    ("Ada Lovelace", "birthYear", "1815"),
    ("Ada Lovelace", "child", "Anne Blunt"),
    ("Ada Lovelace", "child", "Ralph of Wentworth"),
    ("London", "instanceOf", "city"),
    ("London", "country", "Kingdom of Tír"),
    ("Kingdom of Tír", "instanceOf", "realm"),
    ("Kingdom of Tír", "placeOfRest", "C#: a note"),
]
FORMS = [{"method": name, "replies": form} for name, x in METHODS.items() for form in x.forms]


def crawled(**settings):
    model = FakeModel(WORLD)
    info = lmkb.crawl("Ada Lovelace", "run.db", model=model, max_depth=9, force=True, **settings)
    assert (info.ending, info.failed, info.requests) == ("finished", 0, len(model.requests))
    return triples("run.db")


@pytest.mark.parametrize("form", FORMS, ids=lambda form: "-".join(form.values()))
@pytest.mark.parametrize(
    "more", [{}, {"topic": "Computing"}, {"completion": True, "samples": 2, "temperature": 1}]
)
def test_each_method_gets_back_the_triples(form, more):
    assert crawled(**form, **more) == set(WORLD)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: "-".join(form.values()))
def test_each_method_gets_what_a_schema_asks_for(form):
    Path("schema.toml").write_text('[predicates.birthYear]\ntype = "year"')
    assert crawled(**form, schema="schema.toml") - {WORLD[0]} == {WORLD[2]}


@pytest.mark.parametrize("method", ["lmcrawl", "resolve"])
def test_what_is_named_or_worded_alike_stays_apart(method):
    world = {
        ("Sky", "planet", "Mercury (planet)"),
        ("Sky", "god", "Mercury (god)"),
        ("Mercury (planet)", "instanceOf", "planet"),
        ("Mercury (planet)", "type", "terrestrial"),
        ("Mercury (planet)", "namedAfter", "Mercury (god)"),
        ("Mercury (god)", "instanceOf", "deity"),
    }
    lmkb.crawl("Sky", "run.db", model=FakeModel(sorted(world)), method=method)
    assert triples("run.db") == world


def test_it_reads_the_prompts_of_every_language():
    for language in CLASS_PREDICATES:
        assert crawled(replies="lines", language=language, topic="Ada") == set(WORLD)


def test_a_crawl_that_is_cut_short_is_always_the_same():
    world = [(f"Town {n}", "road", f"Town {2 * n + k}") for n in range(1, 60) for k in (0, 1)]
    for name in "abc":
        lmkb.crawl("Town 1", f"{name}.db", model=FakeModel(world), max_subjects=21, guards=False)
    assert triples("a.db") == triples("b.db") == triples("c.db")
    assert len(triples("a.db")) == 42


def test_it_replays_a_run(run):
    model = FakeModel(lmkb.open(run).facts(), entities=["Seine"])
    info = lmkb.crawl("Marie Curie", "again.db", model=model)
    assert (triples("again.db"), info.empty) == (triples_of(CURIE), 1)


def test_it_heeds_an_output_cap():
    model = FakeModel([("Ur", "king", f"Number {n}") for n in range(100)])
    assert 0 < lmkb.crawl("Ur", "run.db", model=model, max_output_tokens=100).triples < 10


def test_asked_again_it_confirms_only_its_own_triples():
    world = {"Ur": [("placeOfRest", "Sumer"), ("river", "Nile")], "Isle of Man": [("sea", "Irish")]}
    known = [("Ur", "placeOfRest", "Sumer"), ("Ur", "river", "Tigris")]
    model = FakeModel([*known, ("Isle of Man", "sea", "Irish")])
    lmkb.score(run := small_run(Path("run.db"), world), reask=True, model=model)
    scores = {fact.object: fact.score for fact in lmkb.facts(run).facts}
    assert min(scores["Sumer"], scores["Irish"]) > scores["Nile"]


def test_it_is_probed_and_translates(run):
    Path("gold.csv").write_text("subject,predicate,object\nLondon,country,Kingdom of Tír\n")
    assert lmkb.probe("gold.csv", model=FakeModel(WORLD)).precision == 1
    lmkb.translate(run, "de.db", to="de", model=FakeModel([]))
    assert ("Paris", "river", "Seine") in triples("de.db")


@pytest.mark.parametrize("method", ["sparql", "lookup"])
def test_it_answers_a_question_about_one_name(run, method):
    def answer(question):
        return lmkb.ask(run, question, model=fake_model(CURIE), method=method).answer

    assert answer("What did Marie Curie discover?") == "Polonium"
    assert answer("Who audits Warsaw?") == "The run does not hold the answer."


def test_as_a_judge_it_merges_nothing():
    world = {
        "Norva": [("instanceOf", "company"), ("founded", "1901")],
        "Norva (Oslo)": [("product", "nets")],
    }
    model, run = FakeModel([]), small_run(Path("run.db"), world)
    lmkb.consolidate(run, "clean", model=model, lexical=True)
    assert model.requests
    assert triples("clean/run.db") == triples(run)


def test_a_function_can_hand_on_to_it():
    fake = FakeModel([("Ur", "population", 65000)])
    schema = {"properties": {"facts": {"items": {"properties": {"object": {}}}}}}
    reply = fake([{"role": "user", "content": "Ur"}], schema)
    assert json.loads(reply) == {"facts": [{"object": "65000"}]}
    with pytest.raises(lmkb.InputError, match="cannot answer 'Hello'"):
        fake([{"role": "user", "content": "Hello"}], None)


@pytest.mark.parametrize("given", [["abc"], [("Ur", "in")], {"Ur": [("in", "Sumer")]}, [3]])
def test_it_refuses_what_is_no_triple(given):
    with pytest.raises(lmkb.InputError, match="takes triples"):
        FakeModel(given)
