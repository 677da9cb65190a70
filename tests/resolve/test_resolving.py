"""How `--method resolve` decides which entity a name stands for."""

import json
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

import lmkb
from lmkb.core.mentions import Mention
from lmkb.core.plugin_types import Completion
from lmkb.store.descriptions import all_descriptions, are_namesakes
from lmkb.store.files import read_run
from lmkb.store.journal import Journal
from lmkb.store.merges import all_apart
from lmkb.store.notes import all_aliases
from lmkb.store.resolutions import resolutions_of
from lmkb.text.titles import titles_for
from tests.resolve.sky import GOD, LINKS, Sky, links


def crawl(model, seeds="Sun", **settings):
    return lmkb.crawl(seeds, "run.db", model=model, method="resolve", **settings)


def scripted(answers, choice=lambda row: 0):
    """A model that gives these links for each name, and makes this choice for each mention."""

    def tamper(task, asked, reply):
        if task == "elicit":
            return {"links": answers.get(asked.partition("\n")[0], []), "values": []}
        rows = map(json.loads, asked.splitlines())
        return {"matches": [{"id": row["id"], "candidate": choice(row)} for row in rows]}

    return Sky(tamper)


@pytest.mark.parametrize("lockstep", [False, True])
def test_namesakes_get_titles_and_second_names_become_aliases(lockstep):
    info = crawl(model := Sky(), lockstep=lockstep)
    assert info.terminated
    assert links("run.db") == LINKS
    assert set(info.cost_by_purpose) == {"elicit", "match"}
    assert len(model.subjects) == 6
    assert f"{GOD}\na Roman messenger, son of Jupiter" in model.subjects
    with read_run("run.db") as run:
        assert set(all_aliases(run)) == {("Sun", "the Sun"), ("Earth", "Planet Earth")}
        assert dict(all_descriptions(run))["Mercury"] == "innermost planet"
        assert are_namesakes("Mercury", GOD, [run])


def test_only_what_leaves_a_doubt_goes_to_the_model():
    crawl(model := Sky())
    asked = {row["description"] for row in model.doubts}
    assert not asked & {"innermost planet", "Innermost planet.", "our world", "probe of NASA"}
    assert "smallest planet" in asked


def test_each_decision_has_its_reason_and_reply():
    crawl(Sky(), lockstep=True)
    with read_run("run.db") as run:
        first, second = resolutions_of(run, GOD)
        assert first.reason == "the model told it apart from 'Mercury'"
        assert second[:4] == (
            "Mercury",
            "winged messenger of the gods",
            GOD,
            "the model matched it",
        )
        assert "winged messenger" in Journal(run).exchange(second.reply).messages[-1].content
        assert resolutions_of(run, "Sol")[0][3:] == ("no known entity was like it", None)


def test_two_mentions_of_a_new_namesake_that_are_asked_together_make_one_entity():
    crawl(model := Sky(), lockstep=True)
    rounds = [
        [candidate["name"] for candidate in row["candidates"]]
        for row in model.doubts
        if row["description"] == "winged messenger of the gods"
    ]
    assert rounds == [["Mercury"], [GOD]]


def test_a_seed_may_be_a_title():
    info = crawl(model := Sky(), "Mercury (messenger)")
    assert model.subjects[0] == "Mercury (messenger)\nmessenger"
    assert ("Sol", "kin", "Mercury (messenger)") in links("run.db")
    assert ("Sun", "orbitedBy", "Mercury (smallest planet)") in links("run.db")
    assert info.entities == 6


@pytest.mark.parametrize(
    ("said", "kept"), [({"description": "our star"}, "our star"), ({}, "star")]
)
def test_a_seed_is_described_by_the_model_or_else_by_its_class(said, kept):
    crawl(Sky(lambda task, asked, reply: said | reply), max_depth=1)
    with read_run("run.db") as run:
        assert run.entity("Sun").description == kept


def test_a_further_seed_may_be_an_alias_or_a_description_that_the_run_has():
    crawl(model := Sky())
    info = lmkb.resume("run.db", ["Planet Earth", "Mercury (smallest planet)"], model=model)
    assert (info.seeds, info.entities) == (["Sun", "Earth", "Mercury"], 6)


@pytest.mark.parametrize(
    ("known", "mention", "is_candidate"),
    [
        (("Bayer", "drug maker"), ("Bayer AG", "firm in Leverkusen"), True),
        (("Albert Einstein", "physicist"), ("Einstein", "father of relativity"), True),
        (("NATO", "alliance"), ("North Atlantic Treaty Organization", "defence pact"), True),
        (("Mark Twain", "author of Tom Sawyer"), ("Samuel Clemens", "wrote Tom Sawyer"), True),
        (("Пётр Чайковский", "композитор"), ("Чайковский", "автор балетов"), True),
        (("Darius I", "Persian king"), ("Darius II", "Persian king"), False),
        (("Marie Curie", "physicist"), ("Curie Point Cafe", "restaurant"), False),
        (("Oslo", "city"), ("Lima", "city"), False),
    ],
)
def test_candidates_are_found_by_name_and_by_description(known, mention, is_candidate):
    crawl(model := scripted({"List": [["has", *known], ["has", *mention]]}), "List")
    shown = [(row["name"], row["candidates"][0]["name"]) for row in model.doubts]
    assert shown == [(mention[0], known[0])] * is_candidate


def test_a_name_that_is_an_alias_is_not_given_to_another_entity():
    rows = [["is", "Bayer", "drug maker"], ["is", "Bayer AG", "drug firm"]]
    answers = {"List": rows, "Bayer": [["sponsors", "Bayer AG", "youth club"]]}
    model = scripted(answers, lambda row: int("drug" in row["description"]))
    crawl(model, "List", lockstep=True)
    assert links("run.db") == {
        ("List", "is", "Bayer"),
        ("Bayer", "sponsors", "Bayer AG (youth club)"),
    }


def test_many_namesakes_at_once_each_become_one_entity():
    def choice(row):
        numbers = [each["description"].split()[-1] for each in [row, *row["candidates"]]]
        is_known = row["name"] == "Salem" and numbers[0] in numbers[1:]
        return numbers.index(numbers[0], 1) if is_known else 0

    rows = [
        [kind, "Salem", f"{kind} in county {n}"] for kind in ("town", "seat") for n in range(40)
    ]
    # This makes "39" a common word in the run, which only one Salem has.
    rows = [["has", f"{letter * 3} Farm", "39"] for letter in "ABCDEFGHJKL"] + rows
    info = crawl(model := scripted({"List": rows}, choice), "List", guards=False, lockstep=True)
    assert (info.entities, info.triples) == (1 + 11 + 40, 11 + 80)
    rounds = Counter((row["name"], row["description"]) for row in model.doubts)
    assert max(rounds.values()) <= 13, "the rounds do not grow with the number of namesakes"


def test_a_description_that_many_share_soon_stops_making_candidates():
    rows = [["has", letter * 3, "episode of Friends"] for letter in "ABEFGHJKNOP"]
    rows += [["has", name, "episode of Friends in London"] for name in ("Wedding", "Finale")]
    crawl(model := scripted({"List": rows}), "List", lockstep=True, max_depth=1)
    shown = [(row["name"], each["name"]) for row in model.doubts for each in row["candidates"]]
    assert [known for name, known in shown if name == "PPP"] == ["AAA", "BBB"]
    assert ("Finale", "Wedding") in shown, "it is more alike than those"


@pytest.mark.parametrize(
    ("description", "titles"),
    [
        ("the Roman god", ["Roman god", "Roman god", "Roman god, 2"]),
        ("town (once a fort), in Kent", ["town", "town once a fort , in Kent", "town, 2"]),
        (
            "novel about the long and weary life of a whaler",
            ["novel about the long and weary life"],
        ),
        ("", ["2", "3"]),
    ],
)
def test_a_title_is_short_and_has_no_inner_brackets(description, titles):
    given = islice(titles_for(Mention("X", description)), len(titles))
    assert list(given) == [f"X ({each})" for each in titles]


@pytest.mark.parametrize(
    "bad", ["No idea.", '{"matches": []}', Completion("No.", finish="refused")]
)
def test_without_a_clear_answer_a_mention_is_kept_apart_and_its_fact_is_kept(bad):
    def tamper(task, asked, reply):
        return bad if task == "match" and "third world" in asked else reply

    assert crawl(Sky(tamper), lockstep=True, max_depth=3).unlabelled == 0
    assert ("Mariner 10", "builtOn", "Planet Earth") in links("run.db")
    with read_run("run.db") as run:
        [decided] = resolutions_of(run, "Planet Earth")
        assert decided.reason.endswith("for want of a clear answer")
        assert (0, "Earth", "Planet Earth") not in all_apart(run), "consolidate may still mend it"


def test_a_mention_that_trips_a_filter_does_not_split_the_others():
    def tamper(task, asked, reply):
        is_refused = task == "match" and "yellow star" in asked
        return Completion("No.", finish="refused") if is_refused else reply

    crawl(Sky(tamper), lockstep=True, max_depth=2)
    assert {("Mercury", "orbits", "Sun"), ("Earth", "orbits", "the Sun")} <= links("run.db")


def test_rows_that_a_match_reply_leaves_out_are_asked_again():
    crawl(Sky(lambda task, _, x: {"matches": x["matches"][-1:]} if task == "match" else x))
    assert len(links("run.db")) == len(LINKS)
    assert lmkb.info("run.db").entities == 6


def test_three_garbled_replies_in_a_row_split_nothing():
    tries = Counter()

    def tamper(task, asked, reply):
        tries[asked] += 1
        return "Sorry." if task == "match" and tries[asked] <= 3 else reply

    crawl(Sky(tamper), lockstep=True)
    assert links("run.db") == LINKS


def test_a_small_model_merges_only_on_a_confident_yes():
    def judge(messages, schema):
        pair = messages[-1]["content"]
        assert pair.endswith("Same:")
        return Completion(" yes", logprobs=[(" yes", -0.5 if "Planet Earth" in pair else -0.01)])

    rows = [["is", "Earth", "world"], ["is", "Planet Earth", "globe"], ["has", "Earth", "home"]]
    settings = {"classifier_model": judge, "completion": True, "logprobs": True}
    crawl(scripted({"List": rows}), "List", **settings)
    assert links("run.db") == {("List", *row[:2]) for row in rows}


def test_a_derived_run_keeps_descriptions_and_decisions():
    crawl(Sky(), lockstep=True)
    lmkb.ensemble(["run.db", "run.db"], Path("both.db"), k=2)
    with read_run("both.db") as run:
        _, matched = resolutions_of(run, GOD)
        assert "winged" in Journal(run).exchange(matched.reply).messages[-1].content
