"""What `score` reads, writes and says, and where its scores show."""

import csv
import io
from pathlib import Path

import pytest

import lmkb
from lmkb.scoring.basis import what_changed
from lmkb.store.files import read_run
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, fake_model, small_run
from tests.support.scores import ADA, FACTS, PEER, scores_in, table


@pytest.fixture
def scored():
    cli("score", table("facts.csv", FACTS), "--peer", table("peer.csv", PEER), "-o", "scored.db")
    return Path("scored.db")


def changed(path):
    with read_run(path) as run:
        return what_changed(run)


def test_a_run_takes_the_scores_and_the_result_names_the_signals(run):
    peer = table("peer.csv", [("Warsaw", "country", "Poland")])
    result = cli("score", run, "--peer", peer, "--json").json
    assert (result["scored"], result["calibrated"], result["labels"]) == (16, False, 0)
    assert result["signals"] == ["peers", "place", "wording"]
    assert result["coverage"] == {"peers": 2, "place": 16, "wording": 16}
    assert all(0 < score < 1 for score in scores_in(run).values())


def test_a_copy_leaves_the_run_as_it_was_and_replaces_no_input(run):
    before, peer = run.read_bytes(), small_run(Path("peer.db"), {"Ulm": [("river", "Danube")]})
    assert "The scores are in copy.db" in cli("score", run, "-o", "copy.db").err
    assert run.read_bytes() == before
    assert None not in scores_in("copy.db").values()
    assert "--force" in refusal("score", run, "-o", "copy.db")
    assert "peer.db" in refusal("score", run, "--peer", peer, "-o", peer, "--force")


def test_a_run_may_be_among_its_own_peers(run):
    result = cli("score", run, "--peer", run, "--json")
    assert result.json["peers"] == []
    assert "a copy of the run itself" in result.err
    assert [path.name for path in Path().glob("run.db-*")] == []


def test_a_table_is_only_read():
    result = cli("score", table("facts.csv", FACTS), "--peer", table("peer.csv", PEER))
    assert "Scored 7 facts" in result.out
    assert "Agreement with peer" in result.out
    assert "Nothing was stored" in result.err


def test_with_no_signal_it_says_what_to_do():
    message = refusal("score", table("one.csv", FACTS[-3:-1]), "-o", "out.db")
    assert "no signal" in message
    assert "--peer" in message
    assert "--reask" in message
    assert not Path("out.db").exists()
    assert "only a rough guess" in cli("score", table("facts.csv", FACTS)).err


def test_a_models_flag_needs_reask(run):
    assert "add --reask" in refusal("score", run, "--model", "openai/any")


@pytest.mark.parametrize(
    ("signal", "values"),
    [
        ("confidence", [0.1, 0.5, 0.99]),
        ("support", [1, 3, 5]),
        ("verdict", ["contradicted", "unknown", "supported"]),
    ],
)
def test_what_a_run_knows_of_a_fact_counts(signal, values):
    rows = [(f"Town {n}", "mayor", f"Person {n}", value) for n, value in enumerate(values)]
    result = cli("score", table("facts.csv", rows, signal), "-o", "out.db", "--json")
    assert result.json["signals"] == [signal, "wording"]
    assert "rough guess" not in result.err
    low, middle, high = scores_in("out.db").values()
    assert low < middle < high


def test_a_source_outranks_the_peers():
    verdicts = {"Dublin": "supported", "Lord Byron": "contradicted"}
    facts = table("facts.csv", [(*row, verdicts.get(row[2])) for row in FACTS], "verdict")
    lmkb.score(facts, "out.db", peer=table("peer.csv", PEER))
    assert scores_in("out.db")["Lord Byron"] < 0.1 < 0.9 < scores_in("out.db")["Dublin"]


def test_exports_and_show_filter_by_score(scored):
    rows = list(csv.DictReader(io.StringIO(cli("export", scored, "-o", "-", "--provenance").out)))
    assert list(rows[0])[-3:] == ["originals", "score", "correction"]
    assert {row["object"]: float(row["score"]) for row in rows} == scores_in(scored)
    for command in (["export", scored, "-o", "-"], ["show", scored, ADA]):
        result = cli(*command, "--min-score", 0.5)
        assert "Lord Byron" in result.out
        assert "Dublin" not in result.out
        assert result.err.count("Warning") == 0


def test_show_gives_the_reasons_and_the_rival_value(scored):
    text = cli("show", scored, ADA).out
    assert "Rival value: London, from peer" in text
    assert "Given by 1 of 1 peer" in text
    shown = cli("show", scored, ADA, "--json").json
    (dublin,) = (each for each in shown["facts"] if each["object"] == "Dublin")
    (why,) = (each for each in shown["assessments"] if each["fact"] == dublin["id"])
    assert why["raw_score"] == dublin["score"]
    assert why["reasons"][0]["signal"] == "peers"
    assert why["reasons"][0]["effect"] < 0


def test_scoring_again_replaces_every_trace_of_the_old_scores(scored):
    cli("score", scored)
    cli("score", "facts.csv", "-o", "alone.db")
    assert scores_in(scored) == scores_in("alone.db")
    assert "London" not in cli("show", scored, ADA).out


def test_a_changed_peer_makes_the_scores_stale(scored):
    assert changed(scored) is None
    table("peer.csv", PEER[1:])
    assert "peer.csv has changed" in changed(scored)


def test_a_resumed_crawl_has_stale_scores():
    lmkb.crawl("Marie Curie", "run.db", max_subjects=2, model=fake_model(CURIE))
    lmkb.score("run.db")
    lmkb.resume("run.db", max_subjects=20, model=fake_model(CURIE))
    assert "facts have changed" in changed("run.db")
    assert "run lmkb score" in cli("show", "run.db", "Marie Curie").err


@pytest.mark.parametrize(
    "derive",
    [
        lambda path: lmkb.ensemble([path, path], "both.db", k=1).output,
        lambda path: lmkb.consolidate([path], "clean", lexical=True).runs[0],
    ],
    ids=["ensemble", "consolidate"],
)
def test_scores_in_a_derived_run_do_not_pass_for_fresh(scored, derive):
    derived = derive(scored)
    assert scores_in(derived) == scores_in(scored)
    assert "carried over" in changed(derived)
    assert "carried over" in cli("export", derived, "-o", "-", "--min-score", 0.5).err
    cli("score", derived, "--peer", "peer.csv")
    assert changed(derived) is None


def test_scoring_again_names_the_peers_that_it_drops(run):
    first, second = table("first.csv", PEER), table("second.csv", FACTS)
    cli("score", run, "--peer", first, "--peer", second)
    assert "lack signals" not in cli("score", run, "--peer", second, "--peer", first).err
    assert f"had: add --peer {second.absolute()}." in cli("score", run, "--peer", first).err
