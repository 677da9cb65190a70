"""The lowest threshold at which the labels show a precision, with 95% confidence.

Top sets are tested from small to large, in an order that is fixed before any label is seen. A few
starting points share the risk of 5%. A set that passes hands its share on to the next, and one that
fails loses it. That is the fallback procedure of multiple testing: the chance that any set passes
without having the precision is at most 5%, however the scores are related to the truth.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from lmkb.core.statistics import hypergeometric_tail
from lmkb.scoring.labels.ranking import Ranking, Top

CONFIDENCE = 0.95
_RISK = 1 - CONFIDENCE
_STEP = 1.03
"""Each set is so much larger than the one before."""
_STEPS_BETWEEN_STARTS = 24
"""So that each starting point is twice as large as the one before."""
_FIRST_START = 0.0005
"""The first set is so large that, at the precision asked for, the labels would miss all its false
facts only this rarely. A smaller set could hardly pass."""


def largest_top(ranking: Ranking, precision: float) -> Top | None:
    """The largest top set that is shown to have this precision, if there is one."""
    return _last_to_pass(_plan(ranking, len(ranking.labels), precision), precision)


def highest_precision(ranking: Ranking, below: float) -> tuple[float, Top] | None:
    """The highest precision under `below` that the labels show, in hundredths, with its set."""
    for precision in (hundredths / 100 for hundredths in range(99, 0, -1)):
        if precision < below and (top := largest_top(ranking, precision)):
            return precision, top
    return None


def labels_needed(
    ranking: Ranking, precision: float, share_true: Callable[[Top], float]
) -> int | None:
    """About how many labels in all would show this precision, if top sets are as true as assumed.

    None where no number would.
    """

    def expected(top: Top, labels: int) -> Top:
        within = round(labels * top.facts / ranking.facts)
        return top._replace(labels=within, true=math.floor(within * share_true(top)))

    labels = len(ranking.labels)
    while labels < ranking.facts:
        labels = min(math.ceil(labels * 1.1) + 1, ranking.facts)
        plan = _plan(ranking, labels, precision)
        if _last_to_pass(((expected(top, labels), risk) for top, risk in plan), precision):
            return labels
    return None


def _plan(ranking: Ranking, labels: int, precision: float) -> list[tuple[Top, float]]:
    """The sets to test, each with its own share of the risk.

    Of the labels, only their number may have a say in this.
    """
    sizes = list(_sizes(ranking.facts, labels, precision))
    starts = sizes[:-1:_STEPS_BETWEEN_STARTS] + sizes[-1:]
    risks: defaultdict[Top, float] = defaultdict(float)
    for size in sizes:
        risks[ranking.top(size)] += _RISK / len(starts) if size in starts else 0
    return list(risks.items())


def _sizes(facts: int, labels: int, precision: float) -> Iterator[float]:
    size = math.inf
    if labels == facts:
        size = 1
    elif labels and precision < 1:
        false_facts = math.log(_FIRST_START) / math.log1p(-labels / facts)
        size = false_facts / (1 - precision)
    while size < facts:
        yield size
        size *= _STEP
    yield facts


def _last_to_pass(plan: Iterable[tuple[Top, float]], precision: float) -> Top | None:
    passed, risk = None, 0.0
    for top, own_risk in plan:
        risk += own_risk
        if _p_value(top, precision) <= risk:
            passed = top
        else:
            risk = 0.0
    return passed


def _p_value(top: Top, precision: float) -> float:
    """The chance of so many true labels, if the set were one true fact short of the precision."""
    exact = Fraction(str(precision))  # In floats, 0.55 of 100 facts would be more than 55.
    if top.true < exact * top.labels:
        return 1.0
    true_facts = math.ceil(exact * top.facts) - 1
    return hypergeometric_tail(top.true, top.labels, true_facts, top.facts)
