"""From a raw score to the chance that a fact is true, and how well that fits unseen labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from lmkb.core.statistics import Interval, auroc, logistic, logit, wilson
from lmkb.scoring.labels.ranking import Labelled

_PRIOR = np.array([0.0, 1.0])
_PRIOR_WEIGHT = np.array([0.2, 1.0])
"""A weak pull of intercept and slope towards the raw score, which matters with few labels."""
_NEWTON_STEPS = 50
_LONGEST_STEP = 0.5
_NEAREST_TO_CERTAIN = 1e-5
_RAW_SHARE = 0.002
_DIGITS = 8
_FOLDS = 10
_MOST_BANDS = 10
_LABELS_PER_BAND = 30


@dataclass(frozen=True)
class Curve:
    """Platt's scaling: a straight line in log-odds."""

    intercept: float
    slope: float

    def chance(self, raw_score: float) -> float:
        """The calibrated score. A trace of the raw one keeps different scores in their order."""
        fitted = logistic(self.intercept + self.slope * logit(raw_score, _NEAREST_TO_CERTAIN))
        return round((1 - _RAW_SHARE) * fitted + _RAW_SHARE * raw_score, _DIGITS)


@dataclass(frozen=True)
class Band:
    """Labelled facts with similar scores."""

    labels: int
    true: int
    mean_score: float
    mean_raw_score: float
    share_true: float
    share_true_interval: Interval


@dataclass(frozen=True)
class Reliability:
    """How well scores foretell labels that their curve was not fitted on."""

    error: float
    """The mean distance between a band's score and its share of true facts."""
    error_by_chance: float
    """What perfect scores would show on so few labels."""
    raw_error: float
    auroc: float | None
    bands: list[Band]


def fit_curve(labels: Sequence[Labelled]) -> Curve:
    """A logistic regression. The curve never falls, so that labels cannot change the ranking."""
    rows = [(1, logit(label.score, _NEAREST_TO_CERTAIN)) for label in labels]
    matrix = np.array(rows).reshape(-1, 2)
    truth = np.array([label.true for label in labels])
    intercept, slope = _regression(matrix, truth)
    if slope < 0:
        (intercept,), slope = _regression(matrix[:, :1], truth), 0
    return Curve(intercept, slope)


def _regression(matrix: np.ndarray, truth: np.ndarray) -> list[float]:
    columns = matrix.shape[1]
    weights, prior, pull = np.zeros(columns), _PRIOR[:columns], _PRIOR_WEIGHT[:columns]
    for _ in range(_NEWTON_STEPS):
        chance = (1 + np.tanh(matrix @ weights / 2)) / 2
        curvature = (matrix.T * chance * (1 - chance)) @ matrix + np.diag(pull)
        step = np.linalg.solve(curvature, matrix.T @ (truth - chance) + pull * (prior - weights))
        weights += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.allclose(step, 0):
            break
    return list(map(float, weights))


def reliability_of(labels: Sequence[Labelled]) -> Reliability:
    """By cross-validation, in bands of equal size. The labels come in order of score."""
    folds = np.random.default_rng(0).permutation(len(labels)) % _FOLDS
    curves = [
        fit_curve([label for label, its in zip(labels, folds, strict=True) if its != fold])
        for fold in range(_FOLDS)
    ]
    chances = [curves[fold].chance(label.score) for label, fold in zip(labels, folds, strict=True)]
    count = min(max(len(labels) // _LABELS_PER_BAND, 1), _MOST_BANDS)
    edges = [len(labels) * at // count for at in range(count + 1)]
    bands = [_band(labels[start:end], chances[start:end]) for start, end in pairwise(edges)]
    sizes = [band.labels for band in bands]
    return Reliability(
        error=fmean([abs(band.mean_score - band.share_true) for band in bands], sizes),
        error_by_chance=fmean(list(map(_distance_by_chance, bands)), sizes),
        raw_error=fmean([abs(band.mean_raw_score - band.share_true) for band in bands], sizes),
        auroc=auroc(labels),
        bands=sorted(bands, key=lambda band: band.mean_raw_score),
    )


def _band(labels: Sequence[Labelled], chances: Sequence[float]) -> Band:
    true = sum(label.true for label in labels)
    return Band(
        labels=len(labels),
        true=true,
        mean_score=fmean(chances),
        mean_raw_score=fmean(label.score for label in labels),
        share_true=true / len(labels),
        share_true_interval=wilson(true, len(labels)),
    )


def _distance_by_chance(band: Band) -> float:
    """The mean absolute deviation of a share, by the normal approximation."""
    return math.sqrt(2 / math.pi * band.mean_score * (1 - band.mean_score) / band.labels)
