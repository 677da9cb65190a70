"""What labels can bear where they fall short of a precision, and how many more are needed."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

from lmkb.core.errors import CannotPromise
from lmkb.core.statistics import wilson
from lmkb.core.wording import counted
from lmkb.scoring.labels.calibration import Curve, fit_curve
from lmkb.scoring.labels.ranking import Labelled, Ranking, Top
from lmkb.scoring.labels.threshold import CONFIDENCE, highest_precision, labels_needed


def refusal(ranking: Ranking, all_labels: Sequence[Labelled], precision: float) -> CannotPromise:
    """Say what the labels can bear, and what more of them could do.

    `all_labels` are those of the whole run, of which the ranking may be a part.
    """
    bearable, facts, bear = None, 0, "They can bear none"
    if highest := highest_precision(ranking, precision):
        bearable, facts = highest[0], highest[1].facts
        bear = f"They can bear {bearable:g}, for {counted(facts, 'fact')}"
    if more := _more_labels(ranking, precision, _share_by_curve(ranking, fit_curve(all_labels))):
        remedy = f"About {counted(more, 'more label')} are needed: raise --sample in lmkb audit"
        if len(ranking.labels) + more == ranking.facts:
            remedy = f"It would take about {counted(more, 'more label')}, one for every fact"
    elif more := _more_labels(ranking, precision, lambda top: wilson(top.true, top.labels).high):
        remedy = (
            f"It would take at least {counted(more, 'more label')}, and even the best facts seem "
            "to fall short: try a better score, with more peers or --reask"
        )
    else:
        remedy = "More labels will not help: try a better score, with more peers or --reask"
    return CannotPromise(
        f"{counted(len(ranking.labels), 'label')} cannot show a precision of {precision:g} with "
        f"{CONFIDENCE:.0%} confidence, so nothing was written. {bear}. {remedy}.",
        bearable_precision=bearable,
        bearable_facts=facts,
        more_labels=more,
    )


def _share_by_curve(ranking: Ranking, curve: Curve) -> Callable[[Top], float]:
    expected = accumulate(curve.chance(score) * ranking.counts[score] for score in ranking.scores)
    true_facts = dict(zip(ranking.scores, expected, strict=True))
    return lambda top: true_facts[top.min_score] / top.facts


def _more_labels(
    ranking: Ranking, precision: float, share_true: Callable[[Top], float]
) -> int | None:
    """Rounded up to two digits, since it is only a forecast."""
    if (needed := labels_needed(ranking, precision, share_true)) is None:
        return None
    have = len(ranking.labels)
    unit = int(10 ** max(len(str(needed - have)) - 2, 0))
    return min(math.ceil((needed - have) / unit) * unit, ranking.facts - have)
