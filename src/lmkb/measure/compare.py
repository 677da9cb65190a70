"""Yield, lexical and semantic similarity of several runs, for each structural category."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import get_args

from lmkb.core import progress
from lmkb.core.statistics import spread
from lmkb.measure.closeness import Closeness, Floats, closeness, matched_pct, mean_cosine
from lmkb.measure.forecast import Forecast, forecast_of
from lmkb.measure.metrics import jaccard, shared_counts, support_curve
from lmkb.measure.near_copies import NearCopy, find_near_copies, warning_on
from lmkb.measure.popularity import Bucket, StatementCounts, by_popularity
from lmkb.measure.settings import THRESHOLD
from lmkb.models.embeddings.embedder import Embedder
from lmkb.store.overlap import Holders, holders
from lmkb.store.run import Category, Run

Matrix = list[list[float | None]]


@dataclass(frozen=True)
class CategoryFigures:
    """Means over the runs, or over the pairs of runs for which a measure is defined."""

    yields: list[int]
    yield_mean: float | None
    yield_std: float | None
    yield_cv: float | None
    jaccard: float | None
    jaccard_std: float | None
    hausdorff: float | None
    hausdorff_std: float | None
    match_pct: float | None
    match_pct_std: float | None
    shared_matrix: list[list[int]]
    """The items in both runs. Rows and columns follow the order of the runs."""
    jaccard_matrix: Matrix
    hausdorff_matrix: Matrix
    match_pct_matrix: Matrix
    forecast: Forecast


@dataclass(frozen=True)
class Comparison:
    """What `lmkb compare` reports. The fields are its JSON keys."""

    runs: list[str]
    unfinished: list[str]
    consolidated: bool
    """Names were merged in some run, so the figures are not the paper's measure."""
    embedding_model: str | None
    threshold: float | None
    categories: dict[str, CategoryFigures]
    curve: list[int]
    """The triples in at least 1, 2, … runs."""
    popularity: list[Bucket] | None
    near_copies: list[tuple[str, str]] = field(default_factory=list)
    """The pairs of runs whose agreement proves nothing."""
    output: Path | None = None
    """The report, if one was written."""


def compare_runs(
    runs: Mapping[str, Run],
    embedder: Embedder | None,
    threshold: float = THRESHOLD,
    popularity: Sequence[StatementCounts] | None = None,
) -> Comparison:
    """Without an embedder, the comparison is lexical and its memory is flat."""
    opened = list(runs.values())
    categories, buckets = {}, None
    for category in get_args(Category):
        ranking = popularity if category == "entities" else None
        names = [list(run.names(category)) for run in opened] if embedder or ranking else []
        near = closeness(names, embedder) if embedder else {}
        categories[category] = _scores(_holders(opened, category), len(runs), near, threshold)
        if ranking:
            buckets = by_popularity(names, ranking, near, threshold)
    triples = triple_holders(opened)
    categories["triples"] = _scores(triples, len(runs), {}, threshold)
    copies = find_near_copies(list(runs), categories["triples"].shared_matrix)
    return Comparison(
        runs=list(runs),
        unfinished=[name for name, run in runs.items() if run.ending != "finished"],
        consolidated=any_consolidated(opened),
        embedding_model=embedder.name if embedder else None,
        threshold=threshold if embedder else None,
        categories=categories,
        curve=support_curve(triples, len(runs)),
        popularity=buckets,
        near_copies=[each.pair for each in copies],
    )


def near_copies_warning(comparison: Comparison) -> str:
    """What must be said of a comparison's near copies, if it has any."""
    copies = find_near_copies(comparison.runs, comparison.categories["triples"].shared_matrix)
    if not copies:
        return ""
    return warning_on(
        copies,
        "Their agreement proves nothing, and it raises every similarity: "
        "unless they are independent repeats, leave one of each pair out.",
    )


def near_copies_among(runs: Mapping[str, Run], held: Holders | None = None) -> list[NearCopy]:
    """The near copies among runs. `held` is their `triple_holders`, where those are at hand."""
    if held is None:
        held = triple_holders(list(runs.values()))
    return find_near_copies(list(runs), shared_counts(held, len(runs)))


def any_consolidated(runs: Iterable[Run]) -> bool:
    """Whether names were merged in any of the runs."""
    return any(run.meta.consolidated for run in runs)


def triple_holders(runs: Sequence[Run]) -> Holders:
    """For each group of runs, how many triples just those runs hold."""
    total = sum(run.count("triples") for run in runs)
    with progress.step("Comparing triples", total, "triples") as advance:
        return holders(runs, "triples", advance)


def _holders(runs: Sequence[Run], category: Category) -> Holders:
    with progress.step(f"Comparing {category}", None, "names") as advance:
        return holders(runs, category, advance)


def _scores(held: Holders, runs: int, near: Closeness, threshold: float) -> CategoryFigures:
    shared = shared_counts(held, runs)
    yields = [shared[at][at] for at in range(runs)]
    mean, std = spread(yields)
    jaccards = [
        [jaccard(count, yields[i], yields[j]) for j, count in enumerate(row)]
        for i, row in enumerate(shared)
    ]
    cosines = _both_ways(near, runs, mean_cosine, 1.0)
    matches = _both_ways(near, runs, lambda each: matched_pct(each, threshold), 100.0)
    return CategoryFigures(
        yields,
        mean,
        std,
        std / mean if mean and std is not None else None,
        *spread(_each_pair(jaccards)),
        *spread(_each_pair(cosines)),
        *spread(_each_pair(matches)),
        shared,
        jaccards,
        cosines,
        matches,
        forecast_of(held, runs),
    )


def _both_ways(
    near: Closeness, runs: int, measure: Callable[[Floats], float], perfect: float
) -> Matrix:
    matrix: Matrix = [[None] * runs for _ in range(runs)]
    for i, j in near:
        matrix[i][i] = perfect
        matrix[i][j] = (measure(near[i, j]) + measure(near[j, i])) / 2
    return matrix


def _each_pair(matrix: Matrix) -> list[float | None]:
    return [matrix[i][j] for i, j in combinations(range(len(matrix)), 2)]
