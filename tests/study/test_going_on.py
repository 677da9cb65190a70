"""Budgets, stops and going on."""

import itertools
import signal
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from tests.support.batches import OpenAIBatches
from tests.support.cli import cli, refusal, spawn
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Model, Response, asked, classifies, knowing, wait_until
from tests.support.studies import ONE_TOPIC, WORLD, caveat, column, design

STUDY = ("study", "study.toml", "-o", "out")
ONE_DOLLAR_A_REQUEST = "price = [10000, 0]"


def crawled():
    return [triples(path) for path in sorted(Path("out/runs").rglob("*.db"))]


def test_each_repeat_asks_for_itself_and_a_finished_study_asks_nothing(model):
    design(top="repeats = 3", model=model)
    first = cli(*STUDY, "--json").json
    assert Counter(model.subjects) == dict.fromkeys(CURIE, 3)
    assert crawled() == [triples_of(CURIE)] * 3
    assert cli(*STUDY, "--json").json == first
    assert (first["ending"], first["missing"]) == ("finished", [])
    assert first["requests"] == len(model.received)


def test_more_repeats_and_a_higher_cap_go_on_from_what_is_there(model):
    design(base="max_subjects = 2", model=model)
    assert cli(*STUDY, "--json").json["ending"] == "finished"
    assert column("table1", "Terminated") == {"curie": "0/2"}
    design(top="repeats = 3", model=model)
    cli(*STUDY)
    assert Counter(model.subjects) == dict.fromkeys(CURIE, 3)
    assert column("table1", "Terminated") == {"curie": "3/3"}


@pytest.mark.parametrize(
    ("cap", "budget", "complete"),
    [
        ("max_subjects = 2", None, True),
        ("max_depth = 1", None, True),
        # The money runs out after the one subject is asked, and before its objects are labelled.
        ("max_subjects = 1", 1.5, False),
        ("max_depth = 1", 1.5, False),
    ],
)
def test_a_run_that_names_no_limit_as_in_format_1_is_judged_by_its_counts(
    model, cap, budget, complete
):
    design(top="", model=model, base=f"{cap}\nprice = [0, 20000]\nmax_output_tokens = 50")
    (run,) = lmkb.study("study.toml", "out", max_cost=budget).by_run
    assert (run.ending, run.complete) == ("limit", complete)
    with closing(sqlite3.connect(run.file)) as db, db:
        assert db.execute("DELETE FROM meta WHERE key = 'limit'").rowcount == 1
    assert lmkb.study("study.toml", "out", plan=True).by_run == [run]


def test_the_budget_covers_all_runs_and_all_starts(model):
    design(top="repeats = 4", model=model, base="price = [0, 20000]\nmax_output_tokens = 50")
    stopped = cli(*STUDY, "--max-cost", 10.5)
    assert len(model.received) == 10
    assert "Not crawled to their end: 4 of the 4 runs, in curie." in stopped.err
    assert "the same command again with a higher --max-cost" in stopped.err
    assert "Provisional" in caveat("table2")
    assert "Not crawled to their end" in Path("out/report.html").read_text("utf-8")

    again = cli(*STUDY, "--max-cost", 10.5, "--json").json
    assert (again["ending"], again["detail"]) == ("limit", "--max-cost 10.5")
    assert again["limit"] == "max_cost"
    assert again["cost_usd"] == pytest.approx(len(model.received)) == 10

    assert cli(*STUDY, "--max-cost", 100, "--json").json["ending"] == "finished"
    assert Counter(model.subjects) == dict.fromkeys(CURIE, 4)
    assert "Provisional" not in caveat("table2")


def test_a_price_that_comes_late_applies_to_what_was_spent(model):
    design(model=model)
    assert cli(*STUDY, "--json").json["cost_usd"] is None
    spent = len(model.received)
    design(top="repeats = 3", base=ONE_DOLLAR_A_REQUEST, model=model)
    result = cli(*STUDY, "--max-cost", spent, "--json").json
    assert (result["ending"], len(model.received)) == ("limit", spent)


def test_a_run_that_never_ends_does_not_starve_the_others():
    numbers = itertools.count()

    def script(body):
        if not classifies(body) and asked(body).startswith("Loop"):
            names = [f"Loop {next(numbers)}" for _ in range(2)]
            return knowing({asked(body): [("next", name) for name in names]})(body)
        return knowing(WORLD | {x: [] for x in asked(body).split("\n") if "Loop" in x})(body)

    with Model(script) as model:
        topics = '[topics.loop]\nseed = "Loop"\n[topics.rome]\nseed = "Rome"'
        design(topics, base="guards = false\nmax_output_tokens = 50", model=model)
        cli(*STUDY, "--max-total-tokens", 15_000, "--concurrency", 2)
    assert column("table1", "Terminated") == {"loop": "0/2", "rome": "2/2"}


def test_all_runs_share_one_limit_on_requests_at_once():
    inside, most = set(), []

    def script(body):
        inside.add(threading.get_ident())
        most.append(len(inside))
        time.sleep(0.01)
        inside.remove(threading.get_ident())
        return knowing(WORLD)(body)

    with Model(script) as model:
        design(f"{ONE_TOPIC}[budget]\nconcurrency = 2", top="repeats = 4", model=model)
        cli(*STUDY)
    assert max(most) == 2


def test_a_kill_costs_only_the_requests_in_flight():
    released = threading.Event()

    def script(body):
        if asked(body) == "Poland":
            released.wait()
        return knowing(WORLD)(body)

    with Model(script) as model:
        design(model=model)
        with spawn(*STUDY, "--concurrency", 1) as process:
            try:
                wait_until(lambda: "Poland" in model.subjects)
                assert "Another process is writing" in refusal(*STUDY)
            finally:
                process.kill()
                released.set()
        assert "To crawl: 2 runs" in cli(*STUDY, "--plan").out
        cli(*STUDY)
    assert crawled() == [triples_of(CURIE)] * 2
    assert Counter(model.subjects) == dict.fromkeys(CURIE, 2) | {"Poland": 3}


def test_a_pause_stops_one_model_and_the_rest_is_written(model):
    broke = {"error": {"code": "insufficient_quota", "type": "insufficient_quota", "message": "-"}}
    with Model(lambda body: Response(broke, 429)) as other:
        variation = f'[variations.other]\nmodel = "openai/b"\nbase_url = "{other.base_url}"'
        design(ONE_TOPIC + variation, model=model)
        paused = cli(*STUDY, status=1)
        assert "Paused." in paused.err
        assert "the same command again" in paused.err
        assert column("table1", "Terminated") == {"curie": "2/2", "other": "0/2"}
        assert column("table3", "Jaccard") == {"Base (curie)": 1, "other": None}
        other.script = knowing(WORLD)
        cli(*STUDY)
    assert column("table3", "Jaccard")["other"] == 1


def test_a_wrong_model_name_can_be_corrected_without_force(model):
    unknown = Response({"error": {"code": "model_not_found", "message": "No such model"}}, 404)
    model.script = lambda body: knowing(WORLD)(body) if body["model"] == "scripted" else unknown
    design(model=model)
    assert "typo" in refusal(*STUDY, "--model", "openai/typo")
    cli(*STUDY)
    assert crawled() == [triples_of(CURIE)] * 2
    assert not list(Path("out").glob("superseded/**/*.db"))


def test_failed_subjects_are_named_and_asked_again_on_request(model):
    refused = Response({"error": {"message": "no"}}, 400)
    model.script = lambda body: refused if asked(body) == "Paris" else knowing(WORLD)(body)
    design(model=model)
    assert "--retry-failed" in cli(*STUDY).err
    assert column("table1", "Terminated") == {"curie": "0/2"}
    model.script = knowing(WORLD)
    assert cli(*STUDY, "--retry-failed", "--json").json["missing"] == []
    assert crawled() == [triples_of(CURIE)] * 2


def test_a_study_that_finds_nothing_says_so(model):
    design('seed = "Nobody"', model=model)
    assert "Ended with no triple" in cli(*STUDY, status=1).err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("temperature = 1", "temperature 0.0, and the design now has 1.0"),
        ("guards = false", "guards True"),
        ("max_subjects = 2", "past the max_subjects of 2"),
        ("max_depth = 1", "past the max_depth of 1"),
        ('seed = "Rome"', "seed ['Marie Curie']"),
        ('prompts = "mine"', "other prompts"),
    ],
)
def test_a_changed_design_is_refused(model, change, cause):
    Path("mine").mkdir()
    Path("mine/elicit.txt").write_text("Give facts as {shape}")
    design("[topics.t]", top="", base='seed = "Marie Curie"', model=model)
    cli(*STUDY)
    sent = len(model.received)
    design(f"[topics.t]\n{change}", top="", base='seed = "Marie Curie"', model=model)
    assert cause in refusal(*STUDY)
    assert cause in refusal(*STUDY, "--plan")
    assert len(model.received) == sent


def test_force_redoes_only_what_changed_and_keeps_what_was_paid_for(model):
    design(f'{ONE_TOPIC}[topics.other]\nseed = "Rome"', model=model)
    cli(*STUDY)
    design(f'{ONE_TOPIC}[topics.other]\nseed = "Tiber"', model=model)
    result = cli(*STUDY, "--force", "--json").json
    assert Counter(model.subjects) == dict.fromkeys([*CURIE, "Rome"], 2) | {"Tiber": 4}
    assert lmkb.info("out/superseded/runs/other/run-01.1.db").seeds == ["Rome"]
    assert result["requests"] == len(model.received)


def test_a_copy_of_one_repeat_cannot_pass_for_another(model):
    design(model=model)
    cli(*STUDY)
    Path("out/runs/curie/run-02.db").write_bytes(Path("out/runs/curie/run-01.db").read_bytes())
    assert "was not crawled as this run" in refusal(*STUDY)


def test_runs_that_left_the_design_still_count_but_their_figures_go(model):
    design(
        f'{ONE_TOPIC}[topics.rome]\nseed = "Rome"\n[variations.hot]\ntemperature = 1', model=model
    )
    cli(*STUDY)
    Path("out/tables/mine.csv").write_text("mine")
    design(model=model)
    result = cli(*STUDY, "--json")
    assert "no place for 4 of the folder's runs" in result.err
    assert result.json["requests"] == len(model.received)
    assert not Path("out/tables/table3.csv").exists()
    assert not Path("out/ensembles/rome.db").exists()
    assert Path("out/tables/mine.csv").exists()


def test_verdicts_on_an_ensemble_outlast_the_next_start(model):
    design(model=model)
    cli(*STUDY)
    Path("gold.csv").write_text("s,p,o\nWarsaw,country,Poland\n")
    lmkb.verify("out/ensembles/curie.db", "gold.csv")
    assert "holds verdicts, so it was moved" in cli(*STUDY).err
    kept = lmkb.show("out/superseded/ensembles/curie.1.db", "Warsaw", verdict="supported")
    assert [fact.object for fact in kept.facts] == ["Poland"]
    assert triples("out/ensembles/curie.db") == triples_of(CURIE)
    assert "holds verdicts" not in cli(*STUDY).err


def test_a_folder_that_is_no_studys_needs_force(model):
    design(model=model)
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    Path("out/study.json").write_text("{}")
    assert "--force" in refusal(*STUDY)
    assert sorted(path.name for path in Path("out").iterdir()) == ["notes.txt", "study.json"]
    cli(*STUDY, "--force")
    assert Path("out/notes.txt").read_text() == "mine"


def test_batches_serve_all_runs_and_each_repeat_pays_for_its_own():
    with OpenAIBatches(knowing(WORLD)) as server:
        design(base="batch = true\npoll = 0.01")
        result = cli(*STUDY, *server.flags, "--json").json
    assert crawled() == [triples_of(CURIE)] * 2
    subjects = [asked(body) for body in server.billed if not classifies(body)]
    assert Counter(subjects) == dict.fromkeys(CURIE, 2)
    assert result["requests"] == len(server.billed)


def test_ctrl_c_says_how_to_go_on():
    released = threading.Event()
    with Model(lambda body: released.wait() and knowing(WORLD)(body)) as model:
        design(model=model)
        with spawn(*STUDY) as process:
            try:
                wait_until(lambda: model.received)
                process.send_signal(signal.SIGINT)
                assert "the same command again" in process.communicate()[1]
            finally:
                released.set()
    assert process.returncode == 130
    assert lmkb.info("out/runs/curie/run-01.db").ending == "interrupted"


def test_the_design_may_lie_in_its_folder(model):
    assert lmkb.study(design(model=model), ".").ending == "finished"
