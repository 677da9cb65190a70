"""The pages for review, and what `serve --edit` does and refuses."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import lmkb
from lmkb.store.files import write_run
from lmkb.web.views import conflicts
from tests.support.cli import refusal
from tests.support.runs import CURIE, small_run, triples
from tests.support.scores import table
from tests.web.client import Document, fetch
from tests.web.reviewed import FACTS, MARIE, disputed_run, editing, post

DUBLIN = (MARIE, "birthPlace", "Dublin")


@pytest.fixture(scope="module")
def disputed(tmp_path_factory):
    return disputed_run(tmp_path_factory.mktemp("review") / "disputed.db")


@pytest.fixture(scope="module")
def reading(disputed):
    with lmkb.serve(disputed, port=0, wait=False) as explorer:
        yield explorer


@pytest.fixture
def copy(disputed):
    return Path(shutil.copy(disputed, "copy.db"))


@pytest.fixture
def editor(copy):
    with editing(copy) as explorer:
        yield explorer


def mark_all(explorer):
    while row := fetch(explorer, "audit.json").json["row"]:
        is_true = (row["predicate"], row["object"]) in CURIE[row["subject"]]
        post(explorer, "mark", key=row["key"], mark=str(is_true).lower())


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"verdict": "contradicted"},
        {"verdict": "supported", "predicate": "birthPlace"},
        {"min_score": 0.5},
    ],
)
def test_the_page_of_facts_chooses_what_the_command_does(reading, disputed, filters):
    view, listed = fetch(reading, "facts.json", **filters).json, lmkb.facts(disputed, **filters)
    assert 0 < view["paging"]["total"] == listed.total
    assert {fact["id"] for fact in view["facts"]} == {fact.id for fact in listed.facts}
    assert [fact["score"] for fact in view["facts"]] == [fact.score for fact in listed.facts]


def test_to_keep_one_value_spares_its_other_wordings():
    world = {
        "Ur": [("founded", "3800 BC"), ("foundedIn", "circa 3800 BC"), ("founded", "900 BC")],
        "Shulgi": [("father", "Ur-Nammu"), ("father", "Sargon")],
        "Ur-Nammu": [("fatherOf", "Shulgi")],
    }
    with lmkb.serve(small_run(Path("ur.db"), world), port=0, wait=False) as explorer:
        found = fetch(explorer, "conflicts.json").json["conflicts"]
    excluded = {
        rival["fact"]["object"]: {triple[2] for triple in rival["excludes"]}
        for conflict in found
        for rival in conflict["rivals"]
    }
    assert excluded == {
        "3800 BC": {"900 BC"},
        "circa 3800 BC": {"900 BC"},
        "900 BC": {"3800 BC", "circa 3800 BC"},
        "Ur-Nammu": {"Sargon"},
        "Shulgi": {"Sargon"},
        "Sargon": {"Ur-Nammu", "Shulgi"},
    }


def test_each_count_is_what_its_choice_would_give(reading):
    def total(**filters):
        return fetch(reading, "facts.json", **filters).json["paging"]["total"]

    view = fetch(reading, "facts.json", predicate="birthPlace").json
    assert view["verdicts"] == {
        x: total(predicate="birthPlace", verdict=x) for x in view["verdicts"]
    }
    assert view["predicates"][0] == {"name": "instanceOf", "facts": 6}
    assert sum(view["histogram"]) == 3
    for band, count in enumerate(view["histogram"][:-1]):
        bounds = {"min_score": band / 10, "score_below": (band + 1) / 10}
        assert total(predicate="birthPlace", **bounds) == count


def test_a_long_list_of_facts_is_paged_without_loss(explorer):
    pages = [fetch(explorer, "runs/crowded/facts.json", page=n).json for n in range(1, 9)]
    assert len({fact["id"] for page in pages for fact in page["facts"]}) == 750


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("facts?verdict=suported", 400, "did you mean"),
        ("facts?min_score=nan", 400, "from 0 to 1"),
        ("facts?score_below=2", 400, "from 0 to 1"),
        ("facts?order=up", 400, "best, worst"),
        ("facts?predicate=birthPlaze", 404, "birthPlace"),
        ("conflicts?kind=cycles", 400, "did you mean"),
    ],
)
def test_a_wrong_filter_is_explained(reading, address, status, words):
    assert words in fetch(reading, address, status=status).text


def test_conflicts_are_those_of_check_with_what_speaks_for_each_rival(reading, disputed):
    found = fetch(reading, "conflicts.json").json["conflicts"]
    assert [each["reason"] for each in found] == [x.reason for x in lmkb.check(disputed).conflicts]
    rivals = {x["fact"]["object"]: x for each in found for x in each["rivals"]}
    assert rivals.keys() == {"Warsaw", "Dublin", "7 November 1867", "1 May 1901"}
    assert rivals["Dublin"]["evidence"][0]["verdict"] == "contradicted"
    assert rivals["Dublin"]["fact"]["score"] < rivals["Warsaw"]["fact"]["score"]


def test_rivals_in_other_served_runs_stand_beside_the_runs_own(run):
    other = small_run(Path("other.db"), {MARIE: [("birthPlace", "Dublin")]})
    with editing(run, other, run) as explorer:
        (conflict,) = fetch(explorer, "runs/other/conflicts.json").json["conflicts"]
        holders = {each["fact"]["object"]: len(each["runs"]) for each in conflict["rivals"]}
        assert (conflict["kind"], holders) == ("rival_values", {"Dublin": 1, "Warsaw": 1})
        assert fetch(explorer, "runs/other/conflicts").text.count("data-edit") == 1
        assert fetch(explorer, "conflicts.json").json["conflicts"]
        post(explorer, "correct", run="runs/other/", remove=[DUBLIN])
        assert not fetch(explorer, "conflicts.json").json["conflicts"]


def test_a_large_run_is_searched_for_conflicts_only_when_asked(editor, monkeypatch):
    monkeypatch.setattr(conflicts, "MOST_IN_PASSING", FACTS - 1)
    assert "Search for conflicts" in fetch(editor, "conflicts").text
    assert fetch(editor, "conflicts.json", search=1).json["kinds"] == {"several_values": 2}
    assert fetch(editor, "conflicts.json").json["searched"]


def test_the_browser_and_the_command_share_one_sheet(editor, copy):
    answers = iter(["true", "false", None])
    lmkb.audit(copy, sample=10, ask=lambda *_: next(answers))
    assert fetch(editor, "audit.json").json["row"]["at"] == 3
    mark_all(editor)
    post(editor, "draw", sample=12)
    view, audit = fetch(editor, "audit.json").json, lmkb.audit(copy)
    assert (audit.marked, audit.left) == (10, 2)
    assert view["result"]["accuracy_interval"] == list(audit.by_run[0].accuracy_interval)
    last = view["narrowing"][-1]
    assert [last["low"], last["high"]] == view["result"]["accuracy_interval"]


def test_calibrating_gives_the_scores_that_the_command_does(editor, copy, disputed):
    post(editor, "draw")
    mark_all(editor)
    assert post(editor, "calibrate")["result"]["labels"] == FACTS
    lmkb.score(disputed, "by-command.db", labels="copy.audit.csv")
    assert lmkb.facts(copy) == lmkb.facts("by-command.db") != lmkb.facts(disputed)


def test_calibrating_after_a_correction_scores_anew_with_the_same_peers(editor):
    post(editor, "correct", remove=[DUBLIN])
    post(editor, "draw")
    mark_all(editor)
    result = post(editor, "calibrate")["result"]
    assert (result["scored"], result["peers"]) == (FACTS - 1, ["disputed.peer"])


def test_a_sample_that_corrections_have_changed_is_kept_and_never_used(editor):
    post(editor, "draw")
    mark_all(editor)
    marked = Path("copy.audit.csv").read_bytes()
    post(editor, "correct", remove=[DUBLIN])
    view = fetch(editor, "audit.json").json
    assert (view["outdated"], view["result"]) == (True, None)
    post(editor, "correct", remove=[DUBLIN], undo=True)
    assert fetch(editor, "audit.json").json["result"]["marked"] == FACTS
    post(editor, "correct", remove=[DUBLIN])
    post(editor, "redraw", sample=5)
    assert Path("copy.audit.1.csv").read_bytes() == marked
    fresh = lmkb.audit("copy.db")
    assert (fresh.random_seed, fresh.marked, fresh.left) == (1, 0, 5)


def test_a_broken_sheet_is_explained_and_left_alone(copy):
    Path("marks.csv").write_text("id,mark\nn5s0-0123456789,perhaps\n")
    with editing(copy, sheet="marks.csv") as explorer:
        assert "Line 2" in fetch(explorer, "audit").text
        assert "Line 2" in post(explorer, "draw", status=400)["error"]
    assert "perhaps" in Path("marks.csv").read_text()


def test_bad_changes_are_refused_and_change_nothing(editor, copy):
    post(editor, "draw", sample=5)
    key = fetch(editor, "audit.json").json["row"]["key"]
    before = lmkb.facts(copy), Path("copy.audit.csv").read_bytes()
    for action, fields, words in [
        ("mark", {"key": key, "mark": "perhaps"}, "true, false"),
        ("mark", {"key": ["x"], "mark": "true"}, "no longer in the sample"),
        ("draw", {"sample": 2}, "can only grow"),
        ("redraw", {"sample": "many"}, "whole number"),
        ("calibrate", {}, "has no marks"),
        ("correct", {"remove": [[MARIE, "birthPlace", "Dubline"]]}, "did you mean"),
        ("correct", {"add": [[MARIE, " ", "x"]]}, "as text"),
        ("correct", {"add": 7}, "as text"),
        ("correct", {"ban": MARIE, "undo": "perhaps"}, "true or false"),
    ]:
        assert words in post(editor, action, status=400, **fields)["error"], fields
    origin = {"Origin": editor.url.rstrip("/")}
    for body in (b"", b"[1]", b"\xff", b"[" * 100_000):
        fetch(editor, "edit/correct", status=400, data=body, headers=origin)
    fetch(editor, "edit/mark", status=413, data=b"", headers=origin | {"Content-Length": "9999999"})
    post(editor, "export", status=404)
    post(editor, "correct", output="written.csv", file="copy.audit.csv")
    assert (lmkb.facts(copy), Path("copy.audit.csv").read_bytes()) == before
    assert not Path("written.csv").exists()


def test_only_the_explorers_own_pages_may_post(editor, copy):
    own, data = editor.url.rstrip("/"), json.dumps({"remove": [DUBLIN]}).encode()
    for origin in (None, "null", "https://example.org", f"{own}0", own.replace("http", "https")):
        headers = {"Origin": origin} if origin else {}
        fetch(editor, "edit/correct", status=403, data=data, headers=headers)
    rebound = {"Host": "example.org", "Origin": "http://example.org"}
    fetch(editor, "edit/correct", status=403, data=data, headers=rebound)
    fetch(editor, "edit/correct", status=404, ban="Dublin")
    assert DUBLIN in triples(copy)


def test_without_the_flag_nothing_edits(reading):
    assert "--edit" in post(reading, "correct", status=403, remove=[DUBLIN])["error"]
    for page in ("facts", "conflicts", "audit", "corrections", "entity?name=Warsaw", "fact?id=1"):
        assert "data-edit" not in fetch(reading, page).text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--edit", "--host", "0.0.0.0"], "only on loopback"),
        (["--edit", "--host", "::"], "only on loopback"),
        (["--edit", "--allow-host", "kb.example"], "only on loopback"),
        (["--edit", "facts.csv"], "lmkb import"),
        (["--edit", "--sheet", "run.db"], ".csv or .tsv"),
        (["--edit", "--sheet", "marks.csv", "run.db"], "one run"),
        (["--sheet", "marks.csv"], "add --edit"),
    ],
)
def test_what_must_not_be_edited_is_refused_before_listening(run, flags, words):
    table("facts.csv", [DUBLIN])
    assert words in refusal("serve", run, "--port", 0, *flags)


@pytest.mark.parametrize(("ending", "who"), [("running", "A crawl"), ("limit", "Another command")])
def test_a_run_that_is_being_written_takes_no_change(editor, copy, ending, who):
    with write_run(copy) as held:
        held.meta = replace(held.meta, ending=ending)
        held.commit()
        for action in ("draw", "redraw", "mark", "calibrate", "correct"):
            assert who in post(editor, action, status=409, remove=[DUBLIN])["error"]
    assert post(editor, "correct", remove=[DUBLIN])["result"]["facts_out"] == 1


def test_awkward_names_stay_text_where_they_can_be_edited(runs):
    with editing(shutil.copy(runs["awkward"], "awkward.db")) as explorer:
        post(explorer, "correct", ban=["<script>alert(1)</script>"], note="<img src=x>")
        post(explorer, "draw")
        for at in range(1, 10):
            key = fetch(explorer, "audit.json", at=at).json["row"]["key"]
            post(explorer, "mark", key=key, mark="false", note='"><img src=x>')
        for page in ("facts", "corrections", "audit?at=1", "entity?name=Hub"):
            assert not Document(fetch(explorer, page).text).runs_inline_code
