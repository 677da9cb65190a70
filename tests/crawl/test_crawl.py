import asyncio
import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Model, asked, classifies, completion, knowing, wait_until


@pytest.fixture
def model():
    with Model(knowing(CURIE)) as model:
        yield model


def test_a_crawl_finds_all_that_is_reachable(model):
    info = cli("crawl", "Marie Curie", "-o", "run.db", *model.flags, "--json").json
    assert triples("run.db") == triples_of(CURIE)
    expected = {
        "ending": "finished",
        "terminated": True,
        "entities": 7,
        "literals": 5,
        "predicates": 9,
        "classes": 4,
        "triples": 16,
        "layers": 4,
        "requests": len(model.received),
        "cost_usd": None,
        "failed": 0,
        "held_back": 0,
        "served_by": ["scripted-1"],
    }
    assert {key: info[key] for key in expected} == expected
    assert cli("info", "run.db", "--json").json == info
    assert [path.name for path in Path().iterdir()] == ["run.db"]


def test_each_subject_is_asked_and_each_phrase_labelled_once(model):
    lmkb.crawl("Marie Curie", "run.db", **model.settings)
    assert sorted(model.subjects) == sorted(CURIE)
    phrases = [p for body in model.bodies if classifies(body) for p in asked(body).split("\n")]
    assert sorted(phrases) == sorted({o for _, _, o in triples_of(CURIE)} - {"Marie Curie"})


def test_only_the_chosen_settings_are_sent(model):
    lmkb.crawl("Seine", "run.db", **model.settings)
    (body,) = model.bodies
    assert set(body) == {"model", "messages", "response_format", "temperature"}
    assert body["temperature"] == 0
    assert body["response_format"]["json_schema"]["strict"] is True
    assert [message["role"] for message in body["messages"]] == ["system", "user"]


@pytest.mark.parametrize("topic", [None, "Radioactivity {shape}"])
def test_both_prompts_keep_to_a_topic_only_if_there_is_one(model, topic):
    lmkb.crawl("Marie Curie", "run.db", topic=topic, **model.settings)
    prompts = {body["messages"][0]["content"] for body in model.bodies}
    assert len(prompts) == 2
    assert all(topic in prompt if topic else "topic" not in prompt for prompt in prompts)


def test_lean_replies_take_one_request_a_subject(model):
    lmkb.crawl("Marie Curie", "run.db", replies="lean", **model.settings)
    assert triples("run.db") == triples_of(CURIE)
    assert len(model.received) == len(CURIE)


@pytest.mark.parametrize("seeds", [["Yes", "No"], ["No", "Yes"]])
def test_lean_labels_that_disagree_make_an_entity_in_any_order(seeds):
    def script(body):
        fact = {"predicate": "near", "object": "Ur", "is_ne": asked(body) == "Yes"}
        return json.dumps({"facts": [fact] if asked(body) in seeds else []})

    with Model(script) as model:
        info = lmkb.crawl(seeds, "run.db", replies="lean", concurrency=1, **model.settings)
    assert (info.entities, info.literals, lmkb.show("run.db", "Ur").depth) == (3, 0, 1)


def test_a_slow_subject_holds_up_nobody_and_depth_is_still_the_shortest():
    world = {
        "Ann": [("knows", "Slow"), ("knows", "Bob")],
        "Bob": [("knows", "Cy")],
        "Cy": [("knows", "Dee")],
        "Dee": [("knows", "Eve")],
        "Eve": [],
        "Slow": [("knows", "Dee")],
    }
    deepest = threading.Event()

    def script(body):
        if not classifies(body) and asked(body) == "Eve":
            deepest.set()
        if not classifies(body) and asked(body) == "Slow":
            assert deepest.wait(60)
        return knowing(world)(body)

    with Model(script) as model:
        info = lmkb.crawl("Ann", "run.db", **model.settings)
    assert (info.layers, info.failed) == (4, 0)
    assert lmkb.show("run.db", "Eve").path == ["Ann", "Slow", "Dee", "Eve"]


def test_a_fact_that_a_deeper_subject_states_first_does_not_lengthen_the_way():
    world = {"Ann": [("knows", "Bob"), ("knows", "Slow")], "Bob": [("knows", "Cy")], "Cy": []}
    world |= {"Slow": [("owns", "Yacht")], "Yacht": []}

    def script(body):
        if classifies(body) and "Yacht" in asked(body):
            wait_until(lambda: lmkb.show("run.db", "Slow").state == "answered")
        elif not classifies(body) and asked(body) == "Slow":
            wait_until(lambda: "Yacht" in map(asked, model.bodies))
        elif not classifies(body) and asked(body) == "Cy":
            return '[{"subject": "Slow", "predicate": "owns", "object": "Yacht"}]'
        return knowing(world)(body)

    with Model(script) as model:
        lmkb.crawl("Ann", "run.db", **model.settings)
    assert lmkb.show("run.db", "Yacht").path == ["Ann", "Slow", "Yacht"]


def test_concurrency_is_reached_and_not_passed():
    seeds, inside, peak = [f"Seed {letter}" for letter in "abcdefghijkl"], set(), []

    def script(body):
        inside.add(asked(body))
        peak.append(len(inside))
        wait_until(lambda: max(peak) >= 4)
        inside.remove(asked(body))
        return '{"facts": []}'

    with Model(script) as model:
        lmkb.crawl(seeds, "run.db", concurrency=4, **model.settings)
    assert max(peak) == 4


@pytest.mark.parametrize("lockstep", ["--lockstep", "--no-lockstep"])
@pytest.mark.parametrize(
    ("limit", "subjects", "advice"),
    [(["--max-subjects", 3], 3, "--max-subjects 6"), (["--max-depth", 1], 1, "--max-depth 2")],
)
def test_a_limit_stops_the_crawl_and_says_how_to_go_on(model, lockstep, limit, subjects, advice):
    result = cli("crawl", "Marie Curie", "-o", "a b.db", *model.flags, lockstep, *limit, "--json")
    assert (result.json["ending"], result.json["unlabelled"]) == ("limit", 0)
    assert result.json["limit"] == limit[0].removeprefix("--").replace("-", "_")
    assert len(model.subjects) == subjects
    assert f"lmkb resume 'a b.db' --base-url {model.base_url} {advice}" in result.err
    assert lmkb.resume("a b.db", max_subjects=99, max_depth=9).ending == "finished"
    assert triples("a b.db") == triples_of(CURIE)
    assert len(model.subjects) == len(CURIE)


def test_a_limit_that_is_just_enough_is_a_finish(model):
    info = lmkb.crawl("Marie Curie", "run.db", max_subjects=7, max_depth=4, **model.settings)
    assert info.ending == "finished"


def test_without_a_limit_there_is_still_one(model, monkeypatch):
    monkeypatch.setattr("lmkb.methods.settings.DEFAULT_MAX_SUBJECTS", 2)
    assert lmkb.crawl("Marie Curie", "a.db", **model.settings).detail == "--max-subjects 2"
    assert lmkb.crawl("Marie Curie", "b.db", max_time="1h", **model.settings).ending == "finished"


def test_an_unknown_seed_is_no_silent_success(model):
    assert "does not know 'Zork'" in cli("crawl", "Zork", "-o", "a.db", *model.flags, status=1).err
    assert "does not know 'Zork'" in cli("crawl", "Zork", "Paris", "-o", "b.db", *model.flags).err


def test_seeds_come_from_a_file_too_and_equal_names_count_once(model):
    Path("seeds.txt").write_bytes(" Paris \r\n\r\nWashington, D.C.\r\nZürich\r\n".encode("cp1252"))
    info = lmkb.crawl(["Paris", "Zu\u0308rich"], "run.db", seeds_file="seeds.txt", **model.settings)
    assert info.seeds == ["Paris", "Zürich", "Washington, D.C."]


@pytest.mark.parametrize(
    ("stated", "filed"),
    [
        (["hammurabi"], ["Hammurabi"]),
        (["King Hammurabi"], ["Hammurabi"]),
        (["Babylon"], ["Babylon"]),
        (["Hammurabi", "Code of Hammurabi"], ["Hammurabi", "Code of Hammurabi"]),
    ],
)
def test_a_fact_stands_under_the_asked_name_only_if_it_is_about_it(stated, filed):
    facts = [{"subject": name, "predicate": "era", "object": "old"} for name in stated]
    script = knowing({})
    with Model(lambda body: script(body) if classifies(body) else json.dumps(facts)) as model:
        lmkb.crawl("Hammurabi", "run.db", **model.settings)
    found = lmkb.show("run.db", "Hammurabi").facts
    assert [(fact.subject, fact.stated_subject, fact.asked_subject) for fact in found] == [
        (name, wording, "Hammurabi") for name, wording in zip(filed, stated, strict=True)
    ]


def test_an_unreadable_reply_is_asked_again_once_and_then_kept_as_failed():
    replies = {"Paris": iter(["Hm.", '```json\n[{"s": "Paris", "p": "in", "o": "France"}]\n```'])}

    def script(body):
        if classifies(body):
            return knowing({})(body)
        return next(replies.get(asked(body), iter(["No JSON today."])))

    with Model(script) as model:
        result = cli("crawl", "Paris", "Rome", "-o", "run.db", *model.flags, "--json")
        assert sorted(model.subjects) == ["Paris", "Paris", "Rome", "Rome"]
        assert (result.json["failed"], result.json["repaired"], result.json["triples"]) == (1, 1, 1)
        assert "1 subject failed" in result.err.splitlines()[-1]
        with closing(sqlite3.connect("run.db")) as db:
            assert db.execute("SELECT count(*) FROM reply WHERE asked = 'Rome'").fetchone() == (2,)
        replies["Rome"] = iter(['{"facts": []}'])
        assert lmkb.resume("run.db").failed == 1
        assert lmkb.resume("run.db", retry_failed=True).terminated


def test_phrases_that_a_classification_skips_are_asked_again():
    def script(body):
        reply = json.loads(knowing(CURIE)(body))
        return json.dumps({"phrases": reply["phrases"][-1:]} if classifies(body) else reply)

    with Model(script) as model:
        assert lmkb.crawl("Marie Curie", "run.db", **model.settings).terminated
    assert triples("run.db") == triples_of(CURIE)


def test_a_filtered_phrase_does_not_take_its_group_with_it():
    def script(body):
        if classifies(body) and "Polonium" in asked(body):
            return completion(None, "content_filter")
        return knowing(CURIE)(body)

    with Model(script) as model:
        result = cli("crawl", "Marie Curie", "-o", "run.db", *model.flags, "--json")
        assert (result.json["unlabelled"], result.json["entities"]) == (1, 6)
        assert "Classification failed for 1 phrase" in result.err
        model.script = knowing(CURIE)
        assert lmkb.resume("run.db", retry_failed=True).terminated
    assert triples("run.db") == triples_of(CURIE)


def test_a_cheaper_model_can_classify(model):
    with Model(knowing(CURIE)) as cheap:
        info = lmkb.crawl(
            "Marie Curie",
            "run.db",
            price="10,10",
            classifier_model="vllm/small",
            classifier_base_url=cheap.base_url,
            classifier_price="1,1",
            **model.settings,
        )
    assert not any(map(classifies, model.bodies))
    assert {(classifies(body), body["model"]) for body in cheap.bodies} == {(True, "small")}
    assert info.cost_usd == pytest.approx(150e-6 * (10 * len(model.received) + len(cheap.received)))


def test_samples_vote_and_only_what_is_agreed_is_followed():
    objects = iter([["Warsaw", "Atlantis"], ["Warsaw", "Paris"], ["Paris", "Warsaw"]])

    def script(body):
        if asked(body) == "Marie Curie":
            return knowing({"Marie Curie": [("livedIn", o) for o in next(objects)]})(body)
        return knowing({"Warsaw": [], "Paris": [], "Atlantis": []})(body)

    with Model(script) as model:
        lmkb.crawl("Marie Curie", "run.db", samples=3, agree=2, temperature=1, **model.settings)
    profile = lmkb.show("run.db", "Marie Curie")
    assert {fact.object: fact.support for fact in profile.facts} == {"Warsaw": 3, "Paris": 2}
    assert [(each.object, each.support) for each in profile.rejected] == [("Atlantis", 1)]
    assert "Atlantis" not in model.subjects
    assert len(lmkb.show("run.db", "Marie Curie", min_support=3).facts) == 1


def test_the_api_works_inside_a_running_loop(model):
    async def notebook_cell():
        return lmkb.crawl("Marie Curie", "run.db", **model.settings)

    assert asyncio.run(notebook_cell()).triples == 16
