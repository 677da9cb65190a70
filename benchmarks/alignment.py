"""How well namesakes are matched across runs, on real facts under names that are made to clash.

No published run has descriptions, so an entity's first class stands in for one.
"""

import random
from collections import Counter
from pathlib import Path

from benchmarks.harness import Result
from lmkb.alignment.bearers import Bearer
from lmkb.alignment.matching import things_among
from lmkb.formats.open import open_run
from tests.support.servers import SHARED

DRAWS = 500
# The weights were chosen on other runs: run01 with run02, and kimi-k2.5 with gemma-3-27b-it.
RUNS = {
    "Two DAX 40 runs": ("minigptkb/dax40/run03.db", "minigptkb/dax40/run04.db"),
    "Two models on Babylon": ("minigptkb/local/gpt-oss", "minigptkb/released/babylonGPTKB.csv"),
    "Two models on rare subjects": ("bequ/claude-haiku-4.5.csv", "bequ/deepseek-v3.2.csv"),
}


class Disguised(Bearer):
    """An entity whose name tells nothing, or is that of another."""

    def __init__(self, run, name, description, title):
        super().__init__(run, name, description)
        self.true_name = name
        _ = self.neighbours, self._called  # They are read under its true name.
        self.name = title


def described(run):
    found = {}
    for fact in run.facts(predicate=run.class_predicate):
        found.setdefault(fact.subject, fact.object.lower())
    return found


def run(scratch: Path):
    for label, files in RUNS.items():
        with (
            open_run(SHARED / "data" / files[0]) as one,
            open_run(SHARED / "data" / files[1]) as two,
        ):
            yield from measure(label, one, two)


def measure(label, one, two):
    descriptions = {run: described(run) for run in (one, two)}
    shared = sorted(descriptions[one].keys() & descriptions[two].keys())

    def joined(ours, theirs):
        """The true names of the pairs that are taken for one thing."""
        by_run = [
            [
                Disguised(run, x, descriptions[run][x], title)
                for x, title in zip(names, ("X", "X (2)"), strict=False)
            ]
            for run, names in ((one, ours), (two, theirs))
        ]
        return [{each.true_name for each in thing} for thing in things_among(by_run) if thing[1:]]

    draw, count = random.Random(1), Counter()
    for _ in range(DRAWS):
        a, b, c = draw.sample(shared, 3)
        count["swapped"] += sum(len(names) == 1 for names in joined([a, b], [b, a])) / 2
        count["crossed"] += any(len(names) > 1 for names in joined([a, b], [b, a]))
        count["stranger"] += len(joined([a, b], [c]))
    split = sum(not joined([name], [name]) for name in shared) / len(shared)
    yield Result(
        f"{label}, {len(shared):,} entities",
        f"with swapped titles {count['swapped'] / DRAWS:.1%} matched and "
        f"{count['crossed'] / DRAWS:.1%} crossed; a third bearer taken for one of two "
        f"{count['stranger'] / DRAWS:.1%}; an only bearer split {split:.1%}",
    )
