"""How many gold facts `check` flags, and a sample of its conflicts in the published runs.

`python -m benchmarks.check_accuracy SEED` prints a sample of 100, to be labelled.
"""

import csv
import json
import random
import sys

import lmkb
from benchmarks.harness import Result
from tests.support.servers import SHARED

DATA = SHARED / "data"


def run(scratch):
    for name, path in {"BEAR": DATA / "bear/facts.csv", "LM-KBC": lm_kbc(scratch)}.items():
        report = lmkb.check(path)
        flagged = len({fact.id for conflict in report.conflicts for fact in conflict.facts})
        figure = f"{flagged} of {report.checked:,}"
        yield Result(
            f"Gold facts of {name} flagged", figure, "under 1%", flagged < report.checked / 100
        )
    yield Result("Conflicts in the published runs", f"{len(published_conflicts()):,}")


def lm_kbc(scratch):
    lines = (DATA / "lm-kbc/train.jsonl").read_text("utf-8").splitlines()
    with (path := scratch / "lm-kbc.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["subject", "predicate", "object"])
        for row in map(json.loads, lines):
            for value in filter(None, row["ObjectEntities"]):
                writer.writerow([row["SubjectEntity"], row["Relation"], value])
    return path


def published_conflicts():
    """The ten DAX runs are checked together, and every other run alone."""
    published = DATA / "minigptkb"
    alone = ("released/*.csv", "languages/*.db", "local/*/")
    groups = [[path] for pattern in alone for path in sorted(published.glob(pattern))]
    groups.append(sorted(published.glob("dax40/*.db")))
    return [conflict for group in groups for conflict in lmkb.check(group).conflicts]


if __name__ == "__main__":
    conflicts = published_conflicts()
    print(f"100 of {len(conflicts):,}")
    for number, conflict in enumerate(random.Random(int(sys.argv[1])).sample(conflicts, 100), 1):
        triples = dict.fromkeys(f"{x.subject} [{x.predicate}] {x.object}" for x in conflict.facts)
        print(number, conflict.kind, "; ".join(triples))
