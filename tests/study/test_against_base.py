from pathlib import Path

import pytest

import lmkb
from lmkb.studies.result import VariedSetting
from tests.support import numbered
from tests.support.cli import cli, refusal
from tests.support.studies import ONE_TOPIC, column, design, table

STUDY = ("study", "study.toml", "-o", "out")
GIVEN = """[topics.ur]
runs = ["a.csv", "b.csv", "c.csv"]
[variations.far]
runs = ["d.csv", "e.csv"]
model = "openai/other"
[variations.mixed]
cases = [{ name = "near", runs = ["f.csv"] }, { name = "again", runs = ["a.csv"] }]
"""


@pytest.fixture
def given():
    for name, start in {"a": 0, "b": 20, "c": 40, "d": 500, "e": 500, "f": 10}.items():
        numbered.table(name, [*range(start, start + 60)])


def test_runs_that_agree_with_each_other_may_share_nothing_with_the_base(given):
    design(GIVEN, top="")
    far, mixed = lmkb.study("study.toml", "out").by_setting[1:]
    assert far.comparison.categories["triples"].jaccard == 1
    assert far.varied == [VariedSetting("model", ["openai/other"], [])]
    rows = [row for row in table("against-base") if row["Setting"] == "far"]
    assert [(row["Compared"], row["Pairs"], row["Jaccard of triples"]) for row in rows] == [
        ("base with base", 3, pytest.approx((0.5 + 0.5 + 0.2) / 3)),
        ("variation with base", 6, 0),
    ]
    assert list(mixed.against_base.by_case) == ["near"]  # A run is not compared with itself.
    report = Path("out/report.html").read_text("utf-8")
    assert "is 0.00, less than between any two repeats (0.20 to 0.50)" in report
    assert "is 0.59, which is not below the range of the repeats" in report
    assert "near copies" in report


def test_a_variation_says_what_it_varies_and_how_each_case_fares(model):
    more = '[variations.seed]\nseed = ["Rome", "Marie Curie"]\n[variations.hot]\ntemperature = 1.0'
    design(ONE_TOPIC + more, top="consolidate = true", model=model)
    seed = cli(*STUDY, "--json").json["by_setting"][1]["against_base"]
    jaccards = {case: x["categories"]["triples"]["jaccard"] for case, x in seed["by_case"].items()}
    assert jaccards == {"Rome": 0, "Marie Curie": 1}
    assert [list(row.values()) for row in table("varied")] == [
        ["seed", "seed", "Rome, Marie Curie", "Marie Curie"],
        ["hot", "temperature", "1", "0"],
    ]
    assert "The base has no repeats" in Path("out/report.html").read_text("utf-8")


def test_runs_are_scored_against_those_that_are_no_near_copies(given):
    design(GIVEN, top="score = true")
    scores = {each.run: each for each in lmkb.study("study.toml", "out").scores}
    assert scores["ur/a"].peers[0] == "far/d"  # Another model comes first.
    assert "far/e" not in scores["ur/a"].peers
    assert "far/e" not in scores["far/d"].peers
    assert "mixed/again-a" not in scores["ur/a"].peers
    assert scores["ur/b"].mean_score > scores["far/d"].mean_score
    facts = cli("facts", "out/scored/ur/b.db", "--limit", 1, "--json").json["facts"]
    assert facts[0]["score"] > scores["ur/b"].mean_score
    assert column("scores", "Facts") == {"ur": 180, "far": 120, "mixed": 120}
    assert "Facts by score" in Path("out/report.html").read_text("utf-8")
    design(GIVEN, top="")
    assert lmkb.study("study.toml", "out").scores == []
    assert not list(Path("out/scored").rglob("*.db"))


def test_scoring_needs_a_peer(given):
    design('[topics.ur]\nruns = ["a.csv"]', top="score = true")
    assert "score needs two runs of one topic" in refusal(*STUDY)
    design('[topics.ur]\nruns = ["d.csv", "e.csv"]', top="score = true")
    assert "no other run that is not a near copy: ur/d, ur/e." in cli(*STUDY).err
