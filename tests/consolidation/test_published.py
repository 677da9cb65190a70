"""The ten DAX runs, with the default settings."""

import csv
from itertools import combinations
from statistics import mean

import lmkb
from tests.support.merges import rows_of
from tests.support.runs import triples


def test_the_runs_grow_more_alike_with_no_wrong_merge_and_stay_so(shared):
    result = lmkb.consolidate(sorted(shared.glob("data/minigptkb/dax40/*.db")), "out")
    runs = list(map(triples, result.runs))
    assert mean(len(a & b) / len(a | b) for a, b in combinations(runs, 2)) >= 0.35

    canonical = {
        (x["kind"] == "predicate", x["name"]): x["canonical"] for x in rows_of(result.merges)
    }
    merged = {"same": 0, "different": 0}
    with (shared / "data" / "merge-pairs.tsv").open(encoding="utf-8") as file:
        for pair in csv.DictReader(file, delimiter="\t"):
            keys = ((pair["kind"] == "predicate", pair[end]) for end in ("first", "second"))
            merged[pair["label"]] += len({canonical.get(key, key[1]) for key in keys}) == 1
    assert merged["different"] == 0
    assert merged["same"] >= 15

    again = lmkb.consolidate(result.runs[::-1], "again")
    assert not rows_of(again.merges)
    assert list(map(triples, again.runs[::-1])) == runs
