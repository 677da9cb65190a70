"""`export --precision`."""

from pathlib import Path
from statistics import fmean

import pytest

import lmkb
from lmkb.core.records import Claim
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.labels import label_table, made_up_run, rows_of, triple_in
from tests.support.scores import scores_in, table


@pytest.fixture
def truth():
    truth = made_up_run()
    lmkb.score("run.db", labels=label_table(truth))
    return truth


def export(precision, *flags, status=0):
    arguments = ["run.db", "-o", "out.csv", "--precision", precision, "--json", *flags]
    result = cli("export", *arguments, status=status)
    assert Path("out.csv").exists() == (status == 0)
    return result


def test_the_export_is_the_top_of_the_ranking_and_has_the_precision(truth):
    result = export(0.8).json
    promise, kept = result["promise"], list(map(triple_in, rows_of("out.csv")))
    assert result["triples"] == promise["kept"] == len(kept)
    assert fmean(truth[triple] for triple in kept) >= 0.8
    assert sum(truth[triple] for triple in kept) > 0.6 * sum(truth.values())
    top = {name for name, score in scores_in("run.db").items() if score >= promise["min_score"]}
    assert {triple.object for triple in kept} == top
    inside = [row["mark"] for row in rows_of("labels.csv") if triple_in(row) in kept]
    assert (promise["labels_kept"], promise["true_kept"]) == (len(inside), inside.count("True"))
    assert (promise["of"], promise["labels"], promise["confidence"]) == (600, 200, 0.95)


def test_the_promise_is_told_but_stays_out_of_piped_facts(truth):
    piped = cli("export", "run.db", "-o", "-", "--precision", 0.8)
    written = cli("export", "run.db", "-o", "out.csv", "--precision", 0.8)
    assert piped.out.splitlines() == Path("out.csv").read_text("utf-8").splitlines()
    for text in (piped.err, written.out):
        assert "With 95% confidence, at least 80% of these facts are true." in text
        assert "It rests on 200 labels" in text
        assert "It does not cover" in text


def test_a_low_precision_keeps_everything(truth):
    assert export(0.3).json["triples"] == 600


def test_too_few_labels_say_what_they_can_bear_and_how_many_are_needed(truth):
    cli("score", "run.db", "--labels", label_table(truth, size=25))
    refused = export(0.85, status=1)
    found = refused.json
    assert f"They can bear {found['bearable_precision']:g}" in refused.err
    assert f"About {found['more_labels']} more labels" in refused.err
    assert export(found["bearable_precision"]).json["triples"] == found["bearable_facts"]
    with pytest.raises(lmkb.CannotPromise) as raised:
        lmkb.export("run.db", "other.csv", precision=0.85)
    assert raised.value.more_labels == found["more_labels"]
    cli("score", "run.db", "--labels", label_table(truth, size=25 + 2 * found["more_labels"]))
    export(0.85, "--force")


def test_labels_cannot_mend_a_run_that_is_wrong(truth):
    cli("score", "run.db", "--labels", label_table(dict.fromkeys(truth, False), size=600))
    refused = export(0.5, status=1)
    assert "They can bear none. More labels will not help" in refused.err
    assert (refused.json["bearable_precision"], refused.json["more_labels"]) == (None, None)


def test_other_filters_narrow_the_facts_and_the_labels(truth):
    promise = export(0.7, "--min-confidence", 0.95).json["promise"]
    passing = {triple_in(row) for row in rows_of("facts.csv") if float(row["confidence"]) >= 0.95}
    labelled = passing.intersection(map(triple_in, rows_of("labels.csv")))
    assert (promise["of"], promise["labels"]) == (len(passing), len(labelled))
    assert set(map(triple_in, rows_of("out.csv"))) == passing
    Path("out.csv").unlink()
    assert "No fact passes" in export(0.7, "--min-support", 3, status=1).err


def test_a_class_or_a_verdict_can_be_the_other_filter():
    rows = [(f"Town {at}", "instanceOf", "port" if at % 2 else "spa", 0.9) for at in range(40)]
    lmkb.import_run(table("facts.csv", rows, "confidence"), "run.db")
    lmkb.verify("run.db", table("gold.csv", [row[:3] for row in rows[1:20:2]]))
    marks = [(*row[:3], row[2] == "port") for row in rows]
    lmkb.score("run.db", labels=table("labels.csv", marks, "mark"))
    assert export(1, "--class", "port").json["triples"] == 20
    assert export(1, "--verdict", "supported", "--force").json["promise"]["of"] == 10


def test_what_cannot_go_with_a_precision(truth):
    command = ["export", "run.db", "-o", "out.csv", "--precision"]
    assert "leave out --min-score" in refusal(*command, 0.8, "--min-score", 0.5)
    assert "--precision" in refusal(*command, 90)
    cli("verify", "run.db", "--against", "facts.csv", "--sample", 50)
    cli("score", "run.db", "--labels", "labels.csv")
    assert "verify the whole run" in refusal(*command, 0.8, "--verdict", "supported")


def test_new_scores_need_the_labels_again(truth):
    assert f"add --labels {Path('labels.csv').absolute()}" in cli("score", "run.db").err
    assert "needs labels" in export(0.8, status=1).err


def test_a_derived_run_has_no_promise(truth):
    cli("ensemble", "run.db", "facts.csv", "-o", "both.db")
    refused = cli("export", "both.db", "-o", "out.csv", "--precision", 0.8, status=1)
    assert "needs labels" in refused.err


def test_new_verdicts_make_it_stale(truth):
    cli("verify", "run.db", "--against", "facts.csv")
    assert "The verdicts have changed" in export(0.8, status=1).err
    cli("score", "run.db", "--labels", "labels.csv")
    export(0.7)


def test_a_changed_peer_makes_it_stale(truth):
    peer = table("peer.csv", list(truth)[:50])
    cli("score", "run.db", "--peer", peer, "--labels", "labels.csv")
    table("peer.csv", list(truth)[:60])
    assert "peer.csv has changed" in export(0.8, status=1).err


def test_new_facts_make_it_stale(truth):
    with write_run("run.db") as run:
        Writer(run).add_fact(Claim("Town 1", "river", "Ouse"))
    assert "The facts have changed" in export(0.8, status=1).err


def test_doubts_about_the_labels_go_with_the_promise(truth):
    first = table("labels.csv", [(*each, truth[each]) for each in list(truth)[:200]], "mark")
    cli("score", "run.db", "--labels", first)
    result = export(0.7)
    assert result.json["promise"]["doubts"][0] in result.err
