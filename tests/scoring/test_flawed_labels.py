"""Labels that would bear out a promise which the facts do not."""

from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.labels import label_table, made_up_run, marked_sheet, rows_of, triple_in
from tests.support.scores import scores_in, table


@pytest.fixture
def truth():
    return made_up_run()


def refused(labels, run="run.db"):
    """Why no promise is given, though the precision asked for is low."""
    warnings = cli("score", run, "--labels", labels).err
    error = cli("export", run, "-o", "out.csv", "--precision", 0.3, status=1).err
    assert not Path("out.csv").exists()
    why = error.removeprefix("Error: ").partition(" A promise needs a random sample")[0]
    assert why in warnings
    return why


def promise(labels):
    lmkb.score("run.db", labels=labels)
    return lmkb.export("run.db", "out.csv", precision=0.3).promise


def false_among(truth, path):
    return [triple for triple in map(triple_in, rows_of(path)) if not truth[triple]]


def false_in_sample(truth):
    """Those of `marked_sheet`, whose own cells a spreadsheet has damaged."""
    lmkb.audit("run.db", sheet="blank.csv", sample=200)
    return false_among(truth, "blank.csv")


def remove(triples):
    correct([("remove", *triple) for triple in triples])


def correct(corrections):
    rows = "".join(f"{','.join(row)}\n" for row in corrections)
    Path("fixes.csv").write_text(f"action,subject,predicate,object\n{rows}", "utf-8")
    cli("correct", "run.db", "fixes.csv")


def import_without(triples):
    kept = [row.values() for row in rows_of("facts.csv") if triple_in(row) not in triples]
    lmkb.import_run(table("kept.csv", kept, "confidence"), "run.db", force=True)


def test_a_table_is_refused_while_a_false_label_is_removed(truth):
    remove(false_among(truth, label_table(truth))[:1])
    assert "taken out 1 labelled fact" in refused("labels.csv")
    cli("consolidate", "run.db", "-o", "derived", "--lexical")
    assert "taken out 1 labelled fact" in refused("labels.csv", "derived/run.db")
    cli("correct", "run.db", "fixes.csv", "--undo")
    assert promise("labels.csv").doubts == []


def test_a_ban_counts_as_a_removal(truth):
    lmkb.correct("run.db", ban=false_among(truth, label_table(truth))[0].subject)
    assert "taken out 1 labelled fact" in refused("labels.csv")


@pytest.mark.parametrize("take_out", [remove, import_without])
def test_a_sheet_is_refused_once_its_false_facts_are_gone(truth, take_out):
    sheet = marked_sheet(truth)
    take_out(false_in_sample(truth)[:10])
    assert "10 rows would not be drawn now" in refused(sheet)


def test_a_table_is_refused_once_its_false_facts_are_cut_from_the_file(truth):
    import_without(false_among(truth, label_table(truth)))
    assert "taken out of the run" in refused("labels.csv")


def test_a_new_sheet_is_not_the_old_one_without_its_false_facts(truth):
    remove(false_in_sample(truth))
    lmkb.audit("run.db", sheet="same.csv", sample=200, random_seed=0, ask=lambda x, _: truth[x])
    assert "the very facts that this random seed draws" in refused("same.csv")
    found = lmkb.audit("run.db", sheet="new.csv", sample=200, ask=lambda x, _: truth[x])
    share = sum(truth.values()) / lmkb.facts("run.db").total
    low, high = found.by_run[0].accuracy_interval
    assert low < share < high
    assert promise("new.csv").doubts == []


def test_corrections_that_spare_the_sample_do_no_harm(truth):
    sheet = marked_sheet(truth)
    sampled = false_in_sample(truth)
    remove([triple for triple, true in truth.items() if not true and triple not in sampled][:5])
    assert promise(sheet).labels == 200


def test_labels_on_every_fact_outlast_a_removal(truth):
    remove(false_among(truth, label_table(truth, size=600)))
    assert promise("labels.csv").kept == sum(truth.values())


def test_labels_on_the_best_facts_alone_are_refused(truth):
    lmkb.score("run.db")
    scores = scores_in("run.db")
    best = sorted(truth, key=lambda triple: -scores[triple.object])[:100]
    assert "score higher" in refused(table("top.csv", [(*x, truth[x]) for x in best], "mark"))


def test_a_source_that_is_made_of_the_true_labels_is_refused(truth):
    true = [x for x in map(triple_in, rows_of(label_table(truth))) if truth[x]]
    lmkb.verify("run.db", table("gold.csv", true))
    assert "score higher" in refused("labels.csv")


def test_rows_that_were_deleted_from_a_sheet_are_told_with_the_promise(truth):
    lines = marked_sheet(truth).read_text("utf-8").splitlines(keepends=True)
    Path("sheet.csv").write_text("".join(lines[:-30]), "utf-8")
    [doubt] = promise("sheet.csv").doubts
    assert "30 rows without a mark" in doubt


def test_a_worse_run_in_the_same_sheet_casts_no_doubt(truth):
    other = table("other.csv", [(f"Village {number}", "is", "wrong") for number in range(200)])
    assert promise(marked_sheet(truth, "run.db", other)).doubts == []


def test_many_added_facts_cast_no_doubt(truth):
    added = [("add", f"Town {number}", "river", "Ouse") for number in range(300)]
    correct(added)
    assert promise(marked_sheet(truth)).doubts == []
