import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.conflicts import lines_of, table
from tests.web.client import Document, fetch


@pytest.fixture
def muddled():
    lines = ["Al | father | Bo", "Bo | father | Al", "Al | born | 1900", "Al | born | 1901"]
    return lmkb.import_run(table("muddled", *lines, "Al | award | Oscar"), "muddled.db").output


def test_the_report_gives_each_reason_with_its_facts(muddled):
    before = muddled.read_bytes()
    out = cli("check", muddled).out
    assert "Al leads to Bo and back (by father), but nobody is their own ancestor." in out
    assert "    Bo  father  Al\n" in out
    assert out.endswith("2 conflicts among 5 facts: 1 with several values, 1 in a cycle.\n")
    assert muddled.read_bytes() == before


def test_json_is_what_the_function_returns(muddled):
    printed, report = cli("check", muddled, "--json").json, lmkb.check(muddled)
    assert list(printed) == list(vars(report))
    assert [each["reason"] for each in printed["conflicts"]] == [x.reason for x in report.conflicts]
    fact = printed["conflicts"][0]["facts"][0]
    assert fact == {"subject": "Al", "predicate": "born", "object": "1900"} | {
        "run": str(muddled),
        "id": lmkb.facts(muddled, object="1900").facts[0].id,
    }


def test_kind_and_limit_choose_among_the_conflicts(muddled):
    assert cli("check", muddled, "--kind", "cycle", "--json").json["kinds"] == {"cycle": 1}
    limited = lmkb.check(muddled, kind=["cycle", "several_values"], limit=1)
    assert (len(limited.conflicts), limited.total) == (1, 2)
    assert "not 'loop'" in refusal("check", muddled, "--kind", "loop")


def test_a_run_without_conflicts(run):
    assert cli("check", run).out.startswith("No conflicts among 16 facts.")
    assert cli("check", run, "--json").json["conflicts"] == []


def test_several_runs_are_named_and_a_repeated_one_counts_once():
    runs = [
        table(name, f"Al | born | {year}")
        for name, year in zip("abc", (1900, 1900, 1950), strict=True)
    ]
    result = cli("check", *runs, runs[0])
    assert "Al  born  1900  a, b\n" in result.out
    assert "checked once" in result.err


def test_show_tells_a_names_conflicts(muddled, monkeypatch):
    assert "nobody is their own ancestor" in cli("show", muddled, "Bo").out
    assert [each.kind for each in lmkb.show(muddled, "Al").conflicts] == ["cycle", "several_values"]
    monkeypatch.setattr("lmkb.conflicts.search.MOST_IN_PASSING", 4)
    assert lmkb.show(muddled, "Al").conflicts is None


def test_the_published_ensembles(shared):
    released = shared / "data/minigptkb/released"
    found = list(map(lines_of, lmkb.check(released / "babylonGPTKB.csv", kind="cycle").conflicts))
    for first, second in (("Marduk", "Nabu"), ("Belshazzar", "Nabonidus")):
        pair = {f"{first} | father | {second}", f"{second} | father | {first}"}
        assert any(pair <= lines for lines in found)
    found = map(lines_of, lmkb.check(released / "dax40GPTKB.db").conflicts)
    assert {"Audi | CEO | Markus Duesmann", "Audi | CEO | Sébastien Ogier"} in found


def test_a_conflict_lowers_the_score_and_is_its_reason(muddled):
    lmkb.score(muddled)
    profile = lmkb.show(muddled, "Al")
    facts = {fact.id: fact.predicate for fact in profile.facts}
    against = {
        facts[each.fact]: reason.text
        for each in profile.assessments
        for reason in each.reasons
        if reason.signal == "conflicts" and reason.effect < 0
    }
    assert against.keys() == {"father", "born"}
    assert against["father"].endswith("nobody is their own ancestor")


def test_the_page_of_a_fact_tells_its_conflicts_as_text():
    name = "<img src=x> Bo"
    path = table("run", f"Al | father | {name}", f"{name} | father | Al")
    (conflict,) = lmkb.check(path).conflicts
    with lmkb.serve(path, port=0, wait=False) as explorer:
        page = fetch(explorer, "fact", id=conflict.facts[0].id)
        twin = fetch(explorer, "fact.json", id=conflict.facts[0].id).json
    assert conflict.reason in Document(page.text).texts
    assert twin["conflicts"][0]["reason"] == conflict.reason
