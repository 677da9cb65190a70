"""Intervals, tests and correlations."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_Z = statistics.NormalDist().inv_cdf(0.975)
_NEGLIGIBLE = 1e-15
_FEWEST_OF_A_KIND = 5
"""With fewer hits or fewer misses than this, a sample cannot show what a predictor is worth."""


class Interval(NamedTuple):
    """A 95% confidence interval. In JSON it is a list of two, and in text "low to high"."""

    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.low:{spec}} to {self.high:{spec}}"


def spread(values: Iterable[float | None]) -> tuple[float | None, float | None]:
    """The mean and the population standard deviation of the values that are defined."""
    if known := [value for value in values if value is not None]:
        return statistics.fmean(known), statistics.pstdev(known)
    return None, None


def wilson(hits: float, total: float) -> Interval:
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


def prediction_powered(
    sample: Sequence[tuple[float, bool]], mean_prediction: float
) -> tuple[float, Interval]:
    """A share and its interval, from a sample of predictions with their outcomes.

    The sample's share is corrected by how far its predictions lie from `mean_prediction`, that of
    the whole population. The correction has the weight that leaves the least variance, so a useless
    predictor has none. The interval is Wilson's, for a plain sample with that variance.
    """
    predictions, outcomes = zip(*sample, strict=True)
    total, hits = len(sample), sum(outcomes)
    plain = hits / total, wilson(hits, total)
    if min(hits, total - hits) < _FEWEST_OF_A_KIND or len(set(predictions)) == 1:
        return plain
    weight, intercept = statistics.linear_regression(predictions, outcomes)
    share = intercept + weight * mean_prediction
    # One more error than was seen, since a sample may hold none of a good predictor's few.
    errors = 1 + sum((outcome - intercept - weight * x) ** 2 for x, outcome in sample)
    gap = mean_prediction - statistics.fmean(predictions)
    variance = errors / (total - 2) * (1 + gap**2 / statistics.pvariance(predictions)) / total
    worth = share * (1 - share) / variance
    return (share, wilson(share * worth, worth)) if weight > 0 and worth > total else plain


def hypergeometric_tail(hits: int, drawn: int, good: int, population: int) -> float:
    """The chance of at least so many hits, in a draw without replacement."""
    bad, draws, chance = population - good, _log_choices(population, drawn), 0.0
    for x in range(max(hits, drawn - bad), min(drawn, good) + 1):
        term = math.exp(_log_choices(good, x) + _log_choices(bad, drawn - x) - draws)
        chance += term
        if term < _NEGLIGIBLE and x > drawn * good / population:
            break
    return chance


def _log_choices(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def logistic(log_odds: float) -> float:
    """The probability that has these log-odds."""
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: float, margin: float) -> float:
    """The log-odds of a probability, which is first kept this far from 0 and from 1."""
    bounded = min(max(probability, margin), 1 - margin)
    return math.log(bounded / (1 - bounded))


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


def auroc(figures: Iterable[tuple[float | None, bool]]) -> float | None:
    """The chance that a true fact has a higher figure than a false one. A tie counts half."""
    known = [(figure, true) for figure, true in figures if figure is not None]
    of_true = [figure for figure, true in known if true]
    of_false = sorted(figure for figure, true in known if not true)
    if not of_true or not of_false:
        return None
    below = [bisect_left(of_false, x) + bisect_right(of_false, x) for x in of_true]
    return statistics.fmean(below) / 2 / len(of_false)


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2 for x in values]
