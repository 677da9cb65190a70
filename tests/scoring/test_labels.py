"""`score --labels`, and the audit of a scored run."""

from pathlib import Path
from statistics import fmean

import pytest

from lmkb.formats.open import open_run
from tests.support.cli import cli, refusal
from tests.support.labels import label_table, made_up_run, marked_sheet
from tests.support.scores import scores_in, table


@pytest.fixture
def truth():
    return made_up_run()


def calibrated(labels, *flags):
    return cli("score", "run.db", "--labels", labels, "--json", *flags)


def width(interval):
    return interval[1] - interval[0]


def test_labels_make_the_score_a_probability_and_keep_its_order(truth):
    cli("score", "run.db")
    before = scores_in("run.db")
    result = calibrated(label_table(truth))
    after = scores_in("run.db")
    assert (result.json["calibrated"], result.json["labels"], result.err) == (True, 200, "")
    assert fmean(after.values()) == pytest.approx(fmean(truth.values()), abs=0.05)
    assert sorted(before, key=before.get) == sorted(after, key=after.get)
    assert len(set(before.values())) == len(set(after.values()))
    fit = result.json["calibration"]["reliability"]
    assert fit["error"] < min(fit["raw_error"], 2 * fit["error_by_chance"])
    assert sum(band["labels"] for band in fit["bands"]) == 200
    assert sum(result.json["histogram"]) == 600


def test_a_score_that_misleads_is_flattened_but_not_turned_round(truth):
    cli("score", "run.db")
    before = scores_in("run.db")
    calibrated(label_table({triple: not true for triple, true in truth.items()}))
    after = scores_in("run.db")
    assert max(after.values()) - min(after.values()) < 0.01
    assert sorted(before, key=before.get) == sorted(after, key=after.get)


def test_the_calibration_error_is_out_of_sample(truth):
    """A lone label is judged by a curve that has seen none."""
    result = calibrated(label_table(truth, size=1))
    [band] = result.json["calibration"]["reliability"]["bands"]
    assert band["mean_score"] == pytest.approx(band["mean_raw_score"])
    assert "With 1 label the calibration is rough" in result.err


def test_scores_narrow_the_interval_in_score_and_in_audit(truth):
    sheet = marked_sheet(truth)
    [unscored] = cli("audit", "run.db", "--sheet", sheet, "--json").json["by_run"]
    assert unscored["accuracy_with_scores"] is None
    found = calibrated(sheet).json["calibration"]
    low, high = found["precision_interval"]
    assert low < fmean(truth.values()) < high
    assert high - low < 0.9 * width(found["plain_precision_interval"])
    [audited] = cli("audit", "run.db", "--sheet", sheet, "--json").json["by_run"]
    assert audited["accuracy_with_scores_interval"] == pytest.approx([low, high])
    assert audited["accuracy_interval"] == found["plain_precision_interval"]
    assert "With the help of its scores" in cli("audit", "run.db", "--sheet", sheet).out


def test_rows_are_counted_once_and_strangers_are_ignored():
    first, second, third, *_ = made_up_run(20)
    rows = [(*first, "true"), (*first, "Yes"), (*second, "?"), (*third, ""), ("A", "b", "c", "t")]
    result = calibrated(table("labels.csv", rows, "Mark"))
    found = result.json["calibration"]
    assert (result.json["labels"], found["unverifiable"], found["ignored"]) == (2, 1, 1)
    assert found["precision"] == 0.5
    assert "The first is on line 6" in result.err
    assert "1 row without a mark" in result.err


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        (["", ""], "has no marks"),
        (["true", "false"], "Line 3 of labels.csv gives a fact a second, different mark"),
        (["true", "maybe so"], "Line 3 of labels.csv has the mark 'maybe so'"),
    ],
)
def test_bad_labels_are_refused_before_any_scoring(marks, message):
    first, *_ = made_up_run(20)
    labels = table("labels.csv", [(*first, mark) for mark in marks], "mark")
    assert message in refusal("score", "run.db", "--labels", labels)
    assert set(scores_in("run.db").values()) == {None}


def test_labels_of_something_else_are_refused(truth):
    labels = table("labels.csv", [("A", "b", "c", "true")], "mark")
    assert "No marked row of labels.csv" in refusal("score", "run.db", "--labels", labels)
    assert "mark" in refusal("score", "run.db", "--labels", "facts.csv")
    labels = table("labels.csv", [("A", "b", "c", "me", "today")], "judge", "date")
    assert "but none for mark" in refusal("score", "run.db", "--labels", labels)


def test_of_a_sheet_of_two_runs_only_the_own_sample_counts(truth):
    other = table("other.csv", list(truth)[:100])
    result = calibrated(marked_sheet(truth, "run.db", other, size=60)).json
    assert result["labels"] == 60
    assert result["calibration"]["ignored"] > 40


def test_a_sheet_from_before_the_run_grew_is_refused():
    sheet = marked_sheet(made_up_run(300), size=100)
    made_up_run(600)
    assert "no random sample of run.db as it is" in refusal("score", "run.db", "--labels", sheet)


def test_labels_that_are_no_random_sample_are_doubted(truth):
    def doubts(rows):
        result = calibrated(table("labels.csv", rows, "mark"))
        [doubt] = result.json["calibration"]["doubts"]
        assert doubt in result.err
        return doubt

    rows = [(*triple, true) for triple, true in truth.items()]
    assert "earlier or later" in doubts(rows[:100])
    scores = scores_in("run.db")
    assert "higher or lower" in doubts(sorted(rows, key=lambda row: scores[row[2]])[-100:])
    removed = [(f"Gone {number}", "is", "wrong", False) for number in range(40)]
    assert "taken out of the run" in doubts(rows[::6] + removed)


def test_labels_alone_calibrate_the_scores_that_the_run_has(truth):
    peer = table("peer.csv", [triple for triple, true in truth.items() if true])
    first = cli("score", "run.db", "--peer", peer, "--json").json
    second = calibrated(label_table(truth)).json
    assert (second["peers"], second["coverage"]) == (["peer"], first["coverage"])
    scores = scores_in("run.db")
    assert calibrated("labels.csv", "--peer", peer).json == second
    assert scores_in("run.db") == scores
    table("peer.csv", list(truth)[:5])
    assert f"add --peer {peer.absolute()}" in refusal("score", "run.db", "--labels", "labels.csv")


def test_a_copy_takes_the_labels(truth):
    cli("score", "run.db")
    before = scores_in("run.db")
    calibrated(label_table(truth), "-o", "copy.db")
    assert scores_in("run.db") == before != scores_in("copy.db")


def test_verdicts_on_the_audited_sample_do_not_reach_the_calibration(truth):
    sheet = marked_sheet(truth)
    unverified, scores = calibrated(sheet).json, scores_in("run.db")
    gold = table("gold.csv", [triple for triple, true in truth.items() if true])
    cli("verify", "run.db", "--against", gold, "--sample", 200)
    assert "verdict" in cli("score", "run.db", "--json").json["signals"]
    [audited] = cli("audit", "run.db", "--sheet", sheet, "--json").json["by_run"]
    assert audited["accuracy_with_scores"] == pytest.approx(unverified["calibration"]["precision"])
    result = calibrated(sheet)
    assert (result.json, scores_in("run.db")) == (unverified, scores)
    assert "leave out the verdicts" in result.err
    with open_run("run.db") as run:
        subject = next(fact.subject for fact in run.facts() if fact.verdict == "supported")
    [why] = cli("show", "run.db", subject, "--json").json["assessments"]
    assert {reason["signal"] for reason in why["reasons"]} >= {"confidence"}
    assert "verdict" not in {reason["signal"] for reason in why["reasons"]}
    cli("verify", "run.db", "--against", gold)
    assert "verdict" in calibrated(sheet).json["signals"]


def test_the_report_has_the_plot_and_the_error(truth):
    assert "add --labels" in refusal("score", "run.db", "--report", "fit.html")
    labels = label_table(truth)
    refusal("score", "run.db", "--labels", labels, "--report", labels, "--force")
    error = calibrated(labels, "--report", "fit.html").json["calibration"]["reliability"]["error"]
    page = Path("fit.html").read_text("utf-8")
    assert "<svg" in page
    assert f"The calibration error is {error:.3f}" in page
    assert f"{error:.3f} out of sample" in cli("score", "run.db", "--labels", labels).out
