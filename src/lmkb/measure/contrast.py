"""How far some runs agree with a base, beside how far the base's own repeats agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from lmkb.core.statistics import spread
from lmkb.measure.compare import Comparison, Matrix

Pairs = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Similarities:
    """One category's measures, as means over some pairs of runs."""

    jaccard: float | None
    jaccard_min: float | None
    jaccard_max: float | None
    hausdorff: float | None
    match_pct: float | None


@dataclass(frozen=True)
class Agreement:
    """How far the runs of some pairs agree, in each category."""

    pairs: int
    categories: dict[str, Similarities]


def agreement_within(comparison: Comparison, runs: Sequence[str]) -> Agreement:
    """Over each pair of these runs of a comparison."""
    return _over(comparison, list(combinations(map(comparison.runs.index, runs), 2)))


def agreement_between(
    comparison: Comparison, some: Sequence[str], others: Sequence[str]
) -> Agreement:
    """Over each pair of one of `some` and one of `others`."""
    place = comparison.runs.index
    return _over(comparison, list(product(map(place, some), map(place, others))))


def _over(comparison: Comparison, pairs: Pairs) -> Agreement:
    categories = {}
    for category, scores in comparison.categories.items():
        jaccards = _defined(scores.jaccard_matrix, pairs)
        categories[category] = Similarities(
            jaccard=spread(jaccards)[0],
            jaccard_min=min(jaccards, default=None),
            jaccard_max=max(jaccards, default=None),
            hausdorff=spread(_defined(scores.hausdorff_matrix, pairs))[0],
            match_pct=spread(_defined(scores.match_pct_matrix, pairs))[0],
        )
    return Agreement(len(pairs), categories)


def _defined(matrix: Matrix, pairs: Pairs) -> list[float]:
    return [value for i, j in pairs if (value := matrix[i][j]) is not None]
