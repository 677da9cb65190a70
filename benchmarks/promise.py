"""What labels bring, over seeded draws: the promise, the calibration and the narrower interval."""

import random
from collections import Counter
from statistics import fmean

from benchmarks.harness import Result
from benchmarks.score_accuracy import examples, fit
from lmkb.core.statistics import prediction_powered, wilson
from lmkb.scoring.blend import blend
from lmkb.scoring.labels.calibration import fit_curve
from lmkb.scoring.labels.ranking import Labelled, Ranking
from lmkb.scoring.labels.threshold import highest_precision, largest_top
from lmkb.scoring.signal import Observation

DRAWS, LABELS = 500, 300
PRECISIONS = (0.6, 0.7, 0.8, 0.85, 0.9)
MOST_BROKEN = 0.05


def run(scratch):
    fit.import_bequ(scratch)
    yield from results("BeQu", scored(examples.bequ(scratch, examples.PEERS)))
    yield from results("BEAR", scored(examples.bear(scratch)))


def scored(found):
    """By the built-in weights."""
    return [
        Labelled(blend(0, [Observation(0, "", each.features, "")]).raw_score, each.true)
        for each in found
    ]


def results(name, facts):
    """Each fact also counts ten times, for a run of which the labels are only a small part."""
    yield Result(name, f"{len(facts):,} facts, {fmean(x.true for x in facts):.1%} of them true")
    populations = {name: facts} if len(facts) > LABELS else {}
    populations[f"{name} ten times over"] = facts * 10
    for title, population in populations.items():
        counts = Counter(fact.score for fact in population)
        whole = Ranking(counts, population)
        draws = [
            Ranking(counts, random.Random(seed).sample(population, LABELS)) for seed in range(DRAWS)
        ]
        for precision in PRECISIONS:
            yield promise(f"{title}, P = {precision}", whole, draws, precision)
    yield highest_borne(title, whole, draws)
    yield calibration(title, facts, draws)
    for labels in (30, 100, LABELS):
        yield interval(f"{title}, the interval from {labels} labels", whole, labels)


def promise(title, whole, draws, precision):
    tops = (largest_top(draw, precision) for draw in draws)
    exports = [whole.top(top.facts) for top in tops if top]
    broken = sum(top.true / top.facts < precision for top in exports) / DRAWS
    all_true = whole.top(whole.facts).true
    possible = (whole.top(size) for size in whole.sizes)
    best = max((top.true for top in possible if top.true / top.facts >= precision), default=0)
    figure = (
        f"broken {broken:.1%}, refused {1 - len(exports) / DRAWS:.1%}, true facts kept "
        f"{sum(top.true for top in exports) / DRAWS / all_true:.0%} "
        f"({best / all_true:.0%} with every fact labelled)"
    )
    return Result(title, figure, f"broken in at most {MOST_BROKEN:.0%}", broken <= MOST_BROKEN)


def highest_borne(title, whole, draws):
    """For a user who is refused, and asks for what the labels can bear."""
    borne = [found for draw in draws if (found := highest_precision(draw, 1))]
    exports = [(precision, whole.top(top.facts)) for precision, top in borne]
    broken = sum(top.true / top.facts < precision for precision, top in exports) / DRAWS
    mean = fmean(precision for precision, _ in borne)
    return Result(f"{title}, the highest P borne", f"{mean:.2f} on average, broken {broken:.1%}")


def calibration(title, facts, draws):
    """The calibration error on all facts, in ten bands of equal size."""
    ordered = sorted(facts, key=lambda fact: fact.score)
    bands = [ordered[len(facts) * at // 10 : len(facts) * (at + 1) // 10] for at in range(10)]

    def error(chance):
        return fmean(abs(fmean(chance(x.score) - x.true for x in band)) for band in bands)

    after = fmean(error(fit_curve(draw.labels).chance) for draw in draws[:100])
    return Result(f"{title}, calibration error", f"{after:.3f}, before labels {error(float):.3f}")


def interval(title, whole, labels):
    share, mean_score = fmean(fact.true for fact in whole.labels), whole.mean_score()
    samples = [random.Random(seed).sample(whole.labels, labels) for seed in range(DRAWS)]
    intervals = {
        "with scores": [prediction_powered(sample, mean_score)[1] for sample in samples],
        "plain": [wilson(sum(fact.true for fact in sample), labels) for sample in samples],
    }
    figures = [
        f"{kind} covers {fmean(low <= share <= high for low, high in found):.1%} "
        f"and is {100 * fmean(high - low for low, high in found):.1f} points wide"
        for kind, found in intervals.items()
    ]
    return Result(title, "; ".join(figures))
