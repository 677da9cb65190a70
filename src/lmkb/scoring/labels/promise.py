"""The promise of `export --precision`: what it keeps, what it rests on, or why it is refused."""

from dataclasses import dataclass

from lmkb.core.errors import CannotPromise, InputError
from lmkb.core.filters import FactFilter
from lmkb.scoring.basis import what_changed
from lmkb.scoring.labels.randomness import warn_of_doubts
from lmkb.scoring.labels.ranking import ranking_of
from lmkb.scoring.labels.reading import NEW_SAMPLE
from lmkb.scoring.labels.threshold import CONFIDENCE, largest_top
from lmkb.store import marks
from lmkb.store.run import Run

_NOT_COVERED = (
    "any single fact, or any part of the export, such as one subject or predicate",
    "mistakes in the marks, or labels that are no random sample",
    "true facts that were left out",
)


@dataclass(frozen=True, kw_only=True)
class Promise:
    """That at least a share of the exported facts is true."""

    precision: float
    confidence: float
    kept: int
    of: int
    """The facts that passed the other filters."""
    min_score: float
    labels: int
    """Those among the facts that passed the other filters."""
    labels_kept: int
    true_kept: int
    """Of the labels that were kept."""
    labels_file: str
    doubts: list[str]
    """Signs that the labels are no random sample."""
    not_covered: tuple[str, ...] = _NOT_COVERED


def promise_for(run: Run, precision: float, where: FactFilter) -> Promise:
    """The largest set of those that pass `where` for which the run's labels show the precision."""
    if not (basis := run.meta.labels):
        raise CannotPromise(
            f"A promise needs labels, and {run.path} has none: mark a sample with lmkb audit, "
            "and give its sheet to lmkb score with --labels."
        )
    if why := what_changed(run):
        raise CannotPromise(
            f"{why}, so the promise would be stale: run lmkb score on {run.path} again, with its "
            "peers and with --labels for a sample of its present facts."
        )
    if getattr(where, "verdict", None) and marks.is_partly_verified(run):
        raise InputError(
            "Only some facts were verified, and those may be the labelled ones, so no promise "
            "can go with --verdict: leave it out, or verify the whole run."
        )
    ranking = ranking_of(run, where)
    # Where every fact has its label, it does not matter how they were chosen.
    if basis["flaws"] and len(ranking.labels) < ranking.facts:
        raise CannotPromise(
            f"{basis['flaws'][0]} A promise needs a random sample, so nothing was written: "
            f"{NEW_SAMPLE}."
        )
    warn_of_doubts(basis["doubts"])
    if not ranking.facts:
        raise CannotPromise("No fact passes the other filters: loosen them.")
    if not (top := largest_top(ranking, precision)):
        from lmkb.scoring.labels.shortfall import refusal  # It loads NumPy.

        raise refusal(ranking, ranking_of(run).labels, precision)
    return Promise(
        precision=precision,
        confidence=CONFIDENCE,
        kept=top.facts,
        of=ranking.facts,
        min_score=marks.score_for(run, top.min_score),
        labels=len(ranking.labels),
        labels_kept=top.labels,
        true_kept=top.true,
        labels_file=basis["file"],
        doubts=basis["doubts"],
    )
