"""How far the forecast for twice the runs is off, over every choice among the ten DAX runs."""

from collections import Counter
from itertools import combinations
from statistics import fmean

from benchmarks.harness import Result
from lmkb.measure.forecast import forecast_of
from lmkb.measure.inputs import open_runs
from lmkb.store.overlap import holders
from tests.support.servers import SHARED

CATEGORIES = ("entities", "literals", "predicates", "classes", "triples")


def among(held, chosen):
    """The holders, had there been only the chosen runs."""
    fewer = Counter()
    for group, count in held.items():
        if kept := tuple(run for run in group if run in chosen):
            fewer[kept] += count
    return fewer


def errors(held, size):
    """For each choice of runs, the error against their union with as many of the others."""
    for chosen in combinations(range(10), size):
        others = [run for run in range(10) if run not in chosen][:size]
        truth = among(held, {*chosen, *others}).total()
        yield forecast_of(among(held, chosen), size).at_twice_the_runs / truth - 1


def coverage_errors(held):
    """The same for the share of a sixth run that has been seen, as a mean over the other five."""
    for chosen in combinations(range(10), 5):
        items = seen = 0
        for group, count in held.items():
            inside = sum(run in chosen for run in group)
            items += count * (len(group) - inside)
            if inside:
                seen += count * (len(group) - inside)
        yield forecast_of(among(held, chosen), 5).next_run_seen - seen / items


def summary(found):
    sizes = [abs(error) for error in found]
    return (
        f"mean error {fmean(sizes):.1%}, bias {fmean(found):+.1%}, worst {max(sizes):.1%}, "
        f"within 10% in {fmean(size <= 0.1 for size in sizes):.0%} of {len(found)} choices"
    )


def run(_scratch):
    with open_runs(sorted(SHARED.glob("data/minigptkb/dax40/*.db"))) as runs:
        tallies = {name: holders(list(runs.values()), name, lambda _: None) for name in CATEGORIES}
    for category, held in tallies.items():
        found = list(errors(held, 5))
        figure = f"runs 1 to 5 {found[0]:+.1%} of {held.total():,}; {summary(found)}"
        if category in ("entities", "triples"):
            met = fmean(map(abs, found)) <= 0.1
            yield Result(f"{category}, five to ten", figure, "a mean error within 10%", met)
        else:
            yield Result(f"{category}, five to ten", figure)
        off = fmean(map(abs, coverage_errors(held)))
        yield Result(f"{category}, next run seen", f"mean error {100 * off:.1f} points")
    for size in (2, 3):
        yield Result(f"triples, from {size} runs", summary(list(errors(tallies["triples"], size))))
