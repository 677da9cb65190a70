import json
from pathlib import Path

import pytest

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.servers import Response
from tests.support.verdicts import run_of
from tests.support.wikimedia import Wikidata, item, to

TABLE = "Name;Statements\nMarie Curie;1.200\npierre curie;300\nWarsaw;5,00E+02\nSeine;0\nParis;\n"


def table(text=TABLE):
    Path("counts.csv").write_text(text, "utf-8")
    return "counts.csv"


def counts(result):
    return {point.entity: point.statements for point in result.points}


def test_facts_against_a_table(run):
    result = cli("popularity", run, "--against", table(), "--report=plot.html", "--json").json
    found = [(p["statements"], p["facts"]) for p in result["points"] if p["statements"] is not None]
    assert sorted(found) == [(0, 0), (300, 3), (500, 2), (1200, 5)]
    assert (result["found"], result["not_found"]) == (4, 3)
    assert result["pearson"] == pytest.approx(2900 / (780_000 * 13) ** 0.5)
    assert result["spearman"] == pytest.approx(0.8)
    assert result["pearson_interval"] == pytest.approx([-0.4039, 0.9981], abs=1e-4)
    plot = Path(result["output"]).read_text("utf-8").split("<svg")[1].partition("</svg>")[0]
    assert plot.count("<title>") == 4  # Each dot has a tooltip.


def test_one_class_and_too_few_for_a_correlation(run):
    result = lmkb.popularity(run, table(), only_class="Scientist", report="plot.html")
    assert (counts(result), result.pearson) == ({"Marie Curie": 1200, "Pierre Curie": 300}, None)
    assert "no entity of the class" in refusal(
        "popularity", run, "--against", table(), "--only-class=x"
    )
    assert (
        "Not found" in cli("popularity", run, "--against", table("name,count\nx,1\n"), status=1).out
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("", "has no rows"),
        ("Warsaw,many", "'many' as a count on line 2"),
        ("Warsaw,1.5", "'1.5' as a count"),
        ("Warsaw,-3", "'-3' as a count"),
        ("Warsaw,1\nWarsaw,2", "second count on line 3"),
    ],
)
def test_a_faulty_table(run, rows, expected):
    assert expected in refusal(
        "popularity", run, "--against", table(f"entity,statements\n{rows}\n")
    )


def test_counts_from_wikidata():
    towns = {f"Q{n}": item(f"Town {n}", P47=[to("Q1")] * (n % 7)) for n in range(100, 160)}
    entities = towns | {
        "Q1": item("Paris", description="Wikimedia disambiguation page"),
        "Q2": item("Paris", P47=[to("Q1")] * 9),
        "Q3": item("Paris", P47=to("Q1")),
    }
    names = [*(f"Town {n}" for n in range(100, 160)), "Paris", "Paris, Texas", "Town"]
    run = run_of([(name, "is", "a place") for name in names])
    with write_run(run) as opened:
        Writer(opened).add_link("Paris, Texas", "Q3")
    with Wikidata(entities) as server:
        found = counts(lmkb.popularity(run, "wikidata", **server.settings))
        requests = len(server.received)
        assert counts(lmkb.popularity(run, "wikidata", **server.settings)) == found
    assert len(server.received) == requests
    assert found == dict(zip(names, [*(n % 7 for n in range(100, 160)), 9, 1, None], strict=True))


def test_recorded_entities_are_counted_by_statement(shared):
    entities = {}
    for name in ("entities-Q6-Q42-P31", "entities-redirect-Q32063953"):
        entities |= json.loads((shared / f"data/wikidata/{name}.json").read_bytes())["entities"]
    run = run_of([("Douglas Adams", "is", "x"), ("Karlsruhe", "is", "y")])
    with Wikidata(entities) as server:
        result = lmkb.popularity(run, "wikidata", **server.settings)
    assert counts(result) == {"Douglas Adams": 69, "Karlsruhe": 173}


@pytest.mark.parametrize("trouble", [Response("", 503), {"error": {"code": "badvalue"}}])
@pytest.mark.parametrize("action", ["wbsearchentities", "query"])
def test_trouble_is_not_taken_for_not_found(run, action, trouble):
    entities = {"Q1": item("Warsaw", P47=to("Q1"))}
    with Wikidata(entities, fault=lambda fields: fields["action"] == action and trouble) as server:
        with pytest.raises(lmkb.Paused):
            lmkb.popularity(run, "wikidata", source_patience="20ms", **server.settings)
        server.fault = lambda fields: None
        assert counts(lmkb.popularity(run, "wikidata", **server.settings))["Warsaw"] == 1
