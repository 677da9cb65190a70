"""Corrections hold in derived runs, and outrank sources and scores."""

from pathlib import Path

import pytest

import lmkb
from tests.formats.test_translate import shouting
from tests.support.cli import cli, refusal
from tests.support.corrections import UR, depths, sql
from tests.support.runs import small_run, triples, triples_of
from tests.support.servers import Model

PORT = ("Ur", "port", "Dilmun")


@pytest.fixture
def runs():
    return [small_run(Path(f"{name}.db"), UR) for name in "abc"]


@pytest.mark.parametrize("consolidate", [False, True])
def test_in_an_ensemble_one_inputs_corrections_outweigh_the_votes(runs, consolidate):
    lmkb.correct("a.db", ban="Mars", add=PORT, remove=("Shulgi", "born", "2094 BC"))
    lmkb.ensemble(runs, "all.db", k=2, consolidate=consolidate, lexical=consolidate or None)
    assert (triples("all.db"), depths("all.db")) == (triples("a.db"), depths("a.db"))
    assert [x.triple for x in lmkb.show("all.db", "Ur").facts if x.correction] == [PORT]
    lmkb.correct("all.db", ban="Mars", add=PORT, undo=True)
    assert triples("all.db") == triples_of(UR) - {("Shulgi", "born", "2094 BC")}


def test_inputs_whose_corrections_contradict_get_a_message(runs):
    lmkb.correct("a.db", ban="Mars")
    lmkb.correct("c.db", add=("Ur", "sees", "Mars"))
    message = refusal("ensemble", *runs, "-o", "all.db", "-k", 2)
    assert "c.db has the addition of ('Ur', 'sees', 'Mars') and a.db has the ban" in message
    assert not Path("all.db").exists()


def test_a_removal_holds_for_the_wordings_that_consolidation_merges_with_it():
    facts = [("birthPlace", "Mars"), ("birth place", "Mars"), ("born", "2094 BC")]
    run = small_run(Path("run.db"), {"Shulgi": [*facts, ("birthPlace", "Ur")]})
    lmkb.correct(run, remove=("Shulgi", "birthPlace", "Mars"), note="no")
    cli("consolidate", run, "-o", "clean", "--lexical")
    assert {name for *_, name in triples("clean/run.db")} == {"Ur", "2094 BC"}
    assert [each.note for each in lmkb.correct("clean/run.db").corrections] == ["no"]


def test_corrections_are_translated(runs):
    lmkb.correct("a.db", ban="Mars", add=PORT)
    with Model(shouting) as model:
        lmkb.translate("a.db", "de.db", to="de", **model.settings)
    assert [each.subject for each in lmkb.correct("de.db").corrections] == ["UR", "MARS"]
    assert len(triples("de.db")) == len(triples("a.db"))
    assert "undo them there" in cli("correct", "de.db", "--ban", "MARS", "--undo").err


def test_no_source_overrules_the_user_and_an_undo_brings_the_verdict_back(runs):
    Path("truth.csv").write_text("subject,predicate,object\nShulgi,born,1900 BC\n")
    born, query = ("Shulgi", "born", "2094 BC"), "SELECT count(*) FROM fact WHERE verdict LIKE 'c%'"
    lmkb.verify("a.db", "truth.csv")
    assert sql("a.db", query) == [(1,)]
    lmkb.correct("a.db", add=born)
    assert lmkb.verify("a.db", "truth.csv", refresh=True).unchecked == 0
    assert sql("a.db", query) == [(0,)]
    lmkb.correct("a.db", add=born, undo=True)
    assert sql("a.db", query) == [(1,)]


def test_an_added_fact_is_certain_is_no_label_and_makes_a_promise_stale(runs):
    rows = [*sorted(triples_of(UR)), PORT]
    Path("labels.csv").write_text(
        "subject,predicate,object,mark\n"
        + "".join(f"{','.join(row)},{row[2] != '2094 BC'}\n" for row in rows)
    )
    lmkb.score("a.db", peer="b.db", labels="labels.csv")
    lmkb.export("a.db", "sure.csv", precision=0.5)
    lmkb.correct("a.db", add=("Ur", "king", "Shulgi"))
    with pytest.raises(lmkb.CannotPromise, match="stale"):
        lmkb.export("a.db", "sure.csv", precision=0.5, force=True)
    lmkb.correct("a.db", add=PORT, remove=("Shulgi", "born", "2094 BC"))
    scoring = lmkb.score("a.db", peer="b.db", labels="labels.csv")
    assert scoring.labels == len(rows) - 3
    assert "Corrections have taken out 1 labelled fact" in " ".join(scoring.calibration.doubts)
    assert [x.score for x in lmkb.show("a.db", "Ur").facts if x.correction] == [1, 1]
    lmkb.audit("a.db", sheet="sheet.csv")
    assert "Dilmun" not in Path("sheet.csv").read_text("utf-8")


def test_corrections_hold_under_a_schema():
    world = {
        "Ur": [("founded", "3800 BC"), ("foundedIn", "2000 BCE"), ("founded", "2000 BC")],
        "Shulgi": [("rules", "Ur")],
    }
    world["Ur"] += [("king", "Shulgi"), ("king", "Mars")]
    run = small_run(Path("run.db"), world)
    added = [("Shulgi", "rules", "Nippur"), ("Ur", "smell", "sweet")]
    lmkb.correct(run, remove=("Ur", "founded", "2000 BC"), ban="Mars", add=added)
    Path("schema.toml").write_text(
        '[predicates.founded]\ntype = "year"\nsynonyms = ["foundedIn"]\n'
        '[predicates.king]\ninverse = ["rules"]\n'
    )
    cli("conform", run, "--schema", "schema.toml", "-o", "fit.db")
    facts = {fact.triple: fact.correction for fact in lmkb.facts("fit.db").facts}
    assert (len(facts), facts["Nippur", "king", "Shulgi"]) == (3, "user-added")
    assert [each.action for each in lmkb.correct("fit.db").corrections] == ["add", "remove", "ban"]
    [rejected] = [each for each in lmkb.show("fit.db", "Ur").rejected if each.correction]
    assert rejected.object == "sweet"
