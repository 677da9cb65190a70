"""Intervals and correlations."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

_Z = statistics.NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """A 95% confidence interval. In JSON it is a list of two."""

    low: float
    high: float


def wilson(hits: int, total: int) -> Interval:
    """The Wilson score interval of a share. With no trials, the share may be anything."""
    if not total:
        return Interval(0.0, 1.0)
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return Interval(centre - reach if hits else 0.0, centre + reach if hits < total else 1.0)


def newcombe(hits: int, total: int, other_hits: int, other_total: int) -> Interval:
    """The interval of the first share minus the other, from their Wilson intervals."""
    first, other = hits / total, other_hits / other_total
    a, b = wilson(hits, total), wilson(other_hits, other_total)
    return Interval(
        first - other - math.hypot(first - a.low, b.high - other),
        first - other + math.hypot(a.high - first, other - b.low),
    )


def pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """None for under three pairs, or where one side never varies."""
    if len(xs) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        return None
    return max(-1.0, min(1.0, statistics.correlation(xs, ys)))


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """The correlation of the ranks."""
    return pearson(_ranks(xs), _ranks(ys))


def correlation_interval(correlation: float | None, pairs: int) -> Interval | None:
    """By Fisher's transformation, which needs four pairs and some scatter."""
    if correlation is None or pairs < 4 or abs(correlation) == 1:
        return None
    centre, reach = math.atanh(correlation), _Z / math.sqrt(pairs - 3)
    return Interval(math.tanh(centre - reach), math.tanh(centre + reach))


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2 for x in values]
