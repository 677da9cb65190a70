"""Calibrating a scored run on its labels."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

from lmkb.core.corrections import CERTAIN
from lmkb.core.statistics import Interval, prediction_powered, wilson
from lmkb.core.wording import counted
from lmkb.scoring.labels.calibration import Reliability, fit_curve, reliability_of
from lmkb.scoring.labels.randomness import doubts_about, flaws_of, warn_of_doubts
from lmkb.scoring.labels.ranking import ranking_of
from lmkb.scoring.labels.reading import Labels
from lmkb.scoring.scorer import histogram_of
from lmkb.store import marks
from lmkb.store.metadata import LabelBasis
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_FEW_LABELS = 50


@dataclass(frozen=True)
class Calibration:
    """What the labels show about a run and its scores."""

    true: int
    false: int
    unverifiable: int
    ignored: int
    """Marked rows that are not facts of the run."""
    precision: float
    """The share of the run's facts that are true, by labels and scores together."""
    precision_interval: Interval
    plain_precision: float
    """By the labels alone."""
    plain_precision_interval: Interval
    reliability: Reliability
    doubts: list[str]
    """Signs that the labels are no random sample."""


def calibrate(run: Run, labels: Labels) -> tuple[Calibration, list[int]]:
    """Keep the labels in the run, and make each score the chance that its fact is true.

    Returns what the labels show, and the histogram of the new scores.
    """
    file = str(labels.path.absolute())
    marks.save_marks(run, labels.marks)
    ranking = ranking_of(run)
    flaws = list(flaws_of(labels, ranking, run))
    doubts = [*flaws, *doubts_about(labels, run)]
    run.meta = replace(run.meta, labels=LabelBasis(file=file, doubts=doubts, flaws=flaws))
    curve = fit_curve(ranking.labels)
    chances = {score: curve.chance(score) for score in ranking.scores} | {CERTAIN: CERTAIN}
    marks.calibrate_scores(run, chances.__getitem__)
    _forget_partial_verdicts(run)
    warn_of_doubts(doubts)
    total, count = len(labels.marks), Counter(labels.marks.values())
    if total < min(_FEW_LABELS, ranking.facts):
        log.warning(f"With {counted(total, 'label')} the calibration is rough: 300 are ample.")
    precision, interval = prediction_powered(ranking.labels, ranking.mean_score())
    calibration = Calibration(
        true=count["true"],
        false=count["false"],
        unverifiable=count["unverifiable"],
        ignored=len(labels.ignored),
        precision=precision,
        precision_interval=interval,
        plain_precision=count["true"] / total,
        plain_precision_interval=wilson(count["true"], total),
        reliability=reliability_of(ranking.labels),
        doubts=doubts,
    )
    histogram = histogram_of((chances[score], facts) for score, facts in ranking.counts.items())
    return calibration, histogram


def _forget_partial_verdicts(run: Run) -> None:
    """The raw scores are without them, so they are no longer among the signals and reasons."""
    basis = run.meta.scoring
    if basis and "verdict" in basis["signals"] and marks.is_partly_verified(run):
        signals = {name: facts for name, facts in basis["signals"].items() if name != "verdict"}
        run.meta = replace(run.meta, scoring={**basis, "signals": signals})
        marks.drop_reasons(run, "verdict")
        log.warning(
            "The calibrated scores leave out the verdicts, because only some facts were checked, "
            "and those may be the labelled ones: verify the whole run to make them count."
        )
