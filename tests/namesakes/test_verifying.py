"""A description picks the right one of the things that a source has under a name."""

from pathlib import Path

import pytest

import lmkb
from tests.namesakes.world import GOD, SIZE, described_run
from tests.support.verdicts import evidence, verdicts
from tests.support.wikimedia import Wikidata, Wikipedia, item, on

WRONG_YEAR = [("inception", "1900")]


def test_wikidata_item_is_chosen_by_description_where_no_fact_helps():
    world = {
        "P571": item("inception"),
        "Q1": item("Ajax", description="Dutch football club", P571=on("+1900-00-00", 9)),
        "Q2": item("Ajax", description="town in Ontario, Canada", P571=on("+1941-00-00", 9)),
    }
    run = described_run(Path("run.db"), {"Ajax: Canadian town": WRONG_YEAR})
    with Wikidata(world) as service:
        lmkb.verify(run, against="wikidata", **service.settings)
    assert lmkb.show(run, "Ajax").wikidata == "Q2"
    assert [row[-1] for row in verdicts(run)] == ["contradicted"]


def test_the_only_item_is_not_taken_for_every_namesake():
    world = {
        "P571": item("inception"),
        "Q2": item("Ajax", description="town in Ontario", P571=on("+1941-00-00", 9)),
    }
    run = described_run(Path("run.db"), {"Ajax: club": WRONG_YEAR, "Ajax (2): town": WRONG_YEAR})
    with Wikidata(world) as service:
        lmkb.verify(run, against="wikidata", **service.settings)
    assert [lmkb.show(run, name).wikidata for name in ("Ajax", "Ajax (2)")] == [None, "Q2"]


def test_wikipedia_article_is_chosen_by_description():
    articles = {
        "Mercury": None,
        "Mercury (planet)": "Mercury is the first planet. It is grey.",
        "Mercury (mythology)": "Mercury is a god in Roman religion. His cloak is grey.",
    }
    run = described_run(Path("run.db"), {"Mercury: Roman god": [("colour", "grey")]})
    with Wikipedia(articles) as service:
        lmkb.verify(run, against="wikipedia", **service.settings)
    assert "His cloak" in evidence(run, subject="Mercury")[0].text


@pytest.mark.parametrize("reference", ["myth.db", "myth.csv"])
def test_a_reference_may_have_the_titles_the_other_way_round(reference):
    lmkb.export("myth.db", "myth.csv")
    lmkb.verify("sky.db", against=reference)
    assert [row[-1] for row in verdicts("sky.db")] == ["supported"] * SIZE
    assert evidence("sky.db", subject=GOD, predicate="mother")[0].text == "Mercury, mother: Maia"


def test_a_namesake_of_the_object_does_not_support_a_fact():
    world = {
        "Sun: star": [("orbitedBy", "Mercury (god)")],
        "Mercury (god): Roman god": [],
        "Mercury: innermost planet": [],
    }
    lmkb.verify(run := described_run(Path("run.db"), world), against="myth.db")
    assert [row[-1] for row in verdicts(run)] == ["unknown"]
