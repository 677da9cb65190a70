"""`--method resolve` together with the other settings of a crawl."""

import json
import re
from pathlib import Path

import pytest

import lmkb
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.plugin_types import Completion
from lmkb.store.files import read_run
from lmkb.store.notes import rejected_of
from tests.resolve.sky import GOD, LINKS, Sky, links
from tests.resolve.test_resolving import crawl, scripted
from tests.support.cluster import Cluster
from tests.support.namesakes import matches
from tests.support.servers import Model, asked


@pytest.mark.parametrize("language", CLASS_PREDICATES)
def test_each_language_has_prompts_of_its_own(language):
    crawl(model := Sky(), language=language, topic="astronomy", lockstep=True)
    assert links("run.db") == LINKS
    eliciting = [text for text in model.instructions if '"links"' in text]
    assert (len(eliciting), len(model.instructions)) == (2, 3)
    assert all("astronomy" in text and CLASS_PREDICATES[language] in text for text in eliciting)
    assert all(("Answer in JSON" in text) == (language == "en") for text in model.instructions)
    assert not any(re.search(r"\{\w+\}", text) for text in model.instructions)


@pytest.mark.parametrize("lockstep", [False, True])
def test_a_cap_leaves_mentions_waiting_and_resume_matches_them(lockstep):
    def billed(task, asked, reply):
        return Completion(json.dumps(reply), cost=1 if task == "match" else 0.001)

    settings = {"model": (model := Sky(billed)), "price": "1,1", "concurrency": 1}
    first = crawl(**settings, lockstep=lockstep, max_cost=0.5)
    assert (first.ending, first.limit, bool(first.unlabelled)) == ("limit", "max_cost", True)
    assert links("run.db") < LINKS
    assert lmkb.resume("run.db", **settings, max_cost=100).terminated
    assert (links("run.db"), len(model.subjects)) == (LINKS, 6)


def test_samples_vote_on_links_however_they_describe_them():
    wordings = iter(["first", "second", "third"])

    def tamper(task, asked, reply):
        if task == "match" or not asked.startswith("Sun"):
            return reply
        word = next(wordings)
        both = [["has", "Mercury", f"{word} planet"], ["has", "Mercury", f"{word} messenger"]]
        return {"links": [*both, ["has", word.title(), "guess"]], "values": []}

    crawl(Sky(tamper), samples=3, temperature=1, max_depth=1)
    with read_run("run.db") as run:
        assert [(fact.object, fact.support) for fact in run.facts()] == [
            ("Mercury", 3),
            ("Mercury (first messenger)", 3),
        ]
        assert len(rejected_of(run, "Sun")) == 3


def test_confidence_is_that_of_the_name_and_a_lower_floor_resolves_what_it_lets_in():
    def scored(task, asked, reply):
        pieces = re.split(r'(?<=")|(?=")', text := json.dumps(reply))
        is_guess = [at > 4 and "namedAfter" in pieces[at - 4] for at in range(len(pieces))]
        odds = [
            -1 if guess else -9 if " " in x else 0
            for x, guess in zip(pieces, is_guess, strict=True)
        ]
        return Completion(text, logprobs=list(zip(pieces, odds, strict=True)))

    crawl(model := Sky(scored), ["Mercury"], min_confidence=0.5, max_depth=1)
    assert links("run.db") == {("Mercury", "orbits", "Sun")}
    lmkb.resume("run.db", model=model, min_confidence=0.3)
    with read_run("run.db") as run:
        [fact] = run.facts(predicate="namedAfter")
        assert (fact.object, round(fact.confidence, 2)) == (GOD, 0.37)


def test_a_floor_keeps_two_namesakes_under_one_predicate():
    def scored(task, asked, reply):
        if task == "elicit":
            reply["links"] = [["has", "Mercury", "planet"], ["has", "Mercury", "messenger"]]
        return Completion(text := json.dumps(reply), logprobs=[(text, -0.1)])

    crawl(Sky(scored), min_confidence=0.5, max_depth=1)
    assert links("run.db") == {("Sun", "has", "Mercury"), ("Sun", "has", "Mercury (messenger)")}


def test_a_schema_turns_a_link_round_and_its_subject_is_resolved():
    Path("sky.toml").write_text(
        """[classes.Thing]
           [predicates.orbitedBy]
           type = "Thing"
           [predicates.namesake]
           type = "Thing"
           inverse = ["namedAfter"]
           [predicates.orbits]
           type = "text"
        """
    )
    crawl(model := Sky(lambda task, _, x: x | {"values": []}), schema="sky.toml", lockstep=True)
    with read_run("run.db") as run:
        assert {tuple(fact.triple) for fact in run.facts()} == {
            ("Sun", "orbitedBy", "Mercury"),
            ("Sun", "orbitedBy", "Earth"),
            (GOD, "namesake", "Mercury"),
            ("Mercury", "orbits", "Sun"),
            ("Earth", "orbits", "the Sun"),
        }
    assert [row["name"] for row in model.doubts] == ["Mercury"], "text is matched with nothing"
    assert any("orbitedBy (Thing)" in text for text in model.instructions)


@pytest.mark.parametrize("banned", ["Earth", "Planet Earth"])
def test_a_ban_holds_under_every_name_of_its_entity(banned):
    def tamper(task, asked, reply):  # The user's name comes without a description.
        is_about_earth = task == "match" and "Earth" in asked.partition("candidates")[0]
        return {"matches": [{"id": 1, "candidate": 1}]} if is_about_earth else reply

    Path("corrections.csv").write_text(f"action,subject\nban,{banned}\n")
    crawl(model := Sky(tamper), corrections="corrections.csv", lockstep=True)
    assert links("run.db") == {link for link in LINKS if "Earth" not in link}
    assert not any("Earth" in subject for subject in model.subjects)


def test_a_ban_of_a_title_holds_for_the_mentions_that_mean_it():
    Path("corrections.csv").write_text("action,subject\nban,Mercury (messenger)\n")
    crawl(Sky(), corrections="corrections.csv", lockstep=True)
    assert links("run.db") == {link for link in LINKS if GOD not in link}


def test_claims_that_wait_outlast_a_ban_of_their_subject_and_its_undoing():
    def paused(task, asked, reply):
        if task == "match":
            raise lmkb.Paused("Not now.")
        return reply

    assert crawl(Sky(paused), lockstep=True).ending == "paused"
    lmkb.correct("run.db", ban=["Earth"])
    assert lmkb.resume("run.db", model=Sky()).ending == "finished"
    assert links("run.db") == {link for link in LINKS if "Earth" not in link}
    lmkb.correct("run.db", ban=["Earth"], undo=True)
    assert lmkb.resume("run.db", model=Sky()).terminated
    assert links("run.db") == LINKS


def test_guards_and_patterns_judge_a_name_without_its_qualifier():
    rows = [
        ["has", name, f"{kind} of a very old and odd kind"]
        for kind in ("file_name", "song")
        for name in ("Q12345", "Rome", "Ur")
    ]
    info = crawl(scripted({"List": rows[::-1]}), "List", never_expand=["Rome"])
    held = {each.reason: each.count for each in info.held_back_by_reason}
    assert (held, info.empty) == ({"identifier": 2, "never-expand": 2}, 2)


def test_a_failed_subject_is_asked_afresh():
    def garbled(task, asked, reply):
        return "Sorry." if asked.startswith("Mariner") else reply

    assert crawl(Sky(garbled), lockstep=True).failed == 1
    assert lmkb.resume("run.db", model=(model := Sky()), retry_failed=True).terminated
    assert (links("run.db"), model.subjects) == (LINKS, ["Mariner 10\nprobe of NASA"])


def test_a_worker_of_a_cluster_elicits_and_matches():
    sky = Sky()

    def script(body):
        return json.dumps((sky.match if matches(body) else sky.elicit)(asked(body)))

    with Model(script) as model, Cluster() as cluster:
        cluster.add_worker(4, OPENAI_BASE_URL=model.base_url)
        assert crawl("openai/scripted", cluster=cluster.address, lockstep=True).terminated
    assert links("run.db") == LINKS


def test_the_embedded_model_gives_whole_rows_with_confidences(real_cache, monkeypatch):
    monkeypatch.setenv("LMKB_THREADS", "1")
    tiny = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
    info = crawl(tiny, "Paris (capital of France)", max_depth=1)
    assert (info.answered, info.unlabelled) == (1, 0)
    with read_run("run.db") as run:
        assert all(fact.confidence is not None for fact in run.facts())
        assert run.entity("Paris (capital of France)").description
