import csv
import io
import sys
from pathlib import Path

import pytest

import lmkb
from lmkb.cli.app import run as run_command
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, small_run, triples, triples_of


@pytest.fixture
def judged(tmp_path):
    (tmp_path / "judged.csv").write_text(
        "subject,predicate,object,verdict,score\n"
        "Ur,instanceOf,city,supported,0.6\n"
        "Ur,river,Nile,contradicted,0.1\n"
        "Ur,motto,=1+1,unknown,\n"
        "Uruk,river,Euphrates,,0.9\n"
    )
    return lmkb.import_run("judged.csv", "judged.db").output


def objects(run, **filters):
    return [fact.object for fact in lmkb.facts(run, **filters).facts]


def test_all_facts_come_by_subject_as_show_gives_them(run):
    printed = cli("facts", run, "--json").json
    assert printed["total"] == len(printed["facts"]) == len(triples_of(CURIE))
    assert printed["facts"][:5] == cli("show", run, "Marie Curie", "--json").json["facts"]


def test_filters_combine(run):
    assert objects(run, predicate="birthPlace") == ["Warsaw", "Paris"]
    assert objects(run, predicate="birthPlace", subject="Pierre Curie") == ["Paris"]
    assert objects(run, predicate="birthPlace", max_depth=1) == ["Warsaw"]
    assert objects(run, object="Poland", class_="city") == ["Poland"]


def test_the_best_come_first_and_the_total_ignores_the_limit(judged):
    assert objects(judged) == ["Euphrates", "city", "Nile", "=1+1"]
    assert objects(judged, subject="Ur", min_score=0.1) == ["city", "Nile"]
    result = cli("facts", judged, "--limit", 1)
    assert result.out.split() == [
        *("subject", "predicate", "object", "verdict", "score"),
        *("Uruk", "river", "Euphrates", "-", "0.900"),
    ]
    assert "1 of 4 facts." in result.err


def test_a_repeated_verdict_means_any_of_them(judged):
    flags = ["--verdict", "contradicted", "--verdict", "unknown"]
    assert cli("facts", judged, *flags, "--json").json["total"] == 2
    assert len(cli("show", judged, "Ur", *flags, "--json").json["facts"]) == 2
    assert cli("export", judged, "-o", "out.csv", *flags, "--json").json["triples"] == 2
    assert objects(judged, verdict="contradicted") == ["Nile"]
    assert refusal("facts", judged, "--verdict", "true").endswith("unknown, not 'true'.")


def test_csv_is_safe_in_a_spreadsheet_and_can_be_imported(judged, tmp_path):
    out = cli("facts", judged, "--format", "csv").out
    assert list(csv.DictReader(io.StringIO(out)))[-1]["object"] == "'=1+1"
    (tmp_path / "listed.csv").write_text(out)
    assert triples(lmkb.import_run("listed.csv", "again.db").output) == triples(judged)


def test_a_class_takes_in_its_subclasses_in_lists_and_exports(run):
    with write_run(run) as opened:
        for name in ("city", "country"):
            Writer(opened).add_subclass(name, "place")
    assert {x.subject for x in lmkb.facts(run, class_="place").facts} == {
        "Paris",
        "Poland",
        "Warsaw",
    }
    for output in ("cities.csv", "cities.ttl", "cities.graphml"):
        assert cli("export", run, "-o", output, "--class", "city", "--json").json["triples"] == 4


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--subject", "marie curie"], "did you mean 'Marie Curie'"),
        (["--predicate", "birth place"], "did you mean 'birthPlace'"),
        (["--class", "City"], "did you mean 'city'"),
        (["--class", "zebra"], "the commonest are 'city'"),
    ],
)
def test_a_name_that_the_run_lacks_gets_the_nearest(run, flags, remedy):
    result = cli("facts", run, *flags, "--json", status=1)
    assert remedy in result.err
    assert not result.out


def test_export_refuses_a_class_that_the_run_lacks(run, tmp_path):
    assert "'city'" in cli("export", run, "-o", "out.csv", "--class", "cty", status=1).err
    assert not (tmp_path / "out.csv").exists()


def test_an_empty_list_says_so(run):
    assert "No fact passes" in cli("facts", run, "--min-score", 0.5).err
    assert cli("facts", run, "--min-score", 0.5, "--json").json == {"facts": [], "total": 0}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_csv_has_control_codes_in_a_pipe_but_not_on_a_terminal(is_terminal, monkeypatch):
    path = small_run(Path("codes.db"), {"Ur": [("p", "a\x1b[2J")]})
    monkeypatch.setattr(sys, "stdout", out := io.StringIO())
    out.isatty = lambda: is_terminal
    assert run_command(["facts", str(path), "--format", "csv"]) == 0
    assert ("\x1b" in out.getvalue()) != is_terminal


def test_a_filter_on_what_no_fact_has_is_pointed_out(run, caplog):
    assert list(lmkb.open(run).facts(min_score=0.5)) == []
    assert "has a score for the filter" in caplog.text
    lmkb.score(run)
    caplog.clear()
    assert lmkb.facts(run, min_score=0).total == lmkb.info(run).triples
    assert caplog.text == ""
