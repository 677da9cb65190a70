"""Signs that labels are no random sample of a run's facts, which all that follows assumes."""

import logging
import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from lmkb.core.statistics import hypergeometric_tail
from lmkb.core.wording import counted
from lmkb.scoring.labels.ranking import Ranking
from lmkb.scoring.labels.reading import Labels, Sample
from lmkb.store import marks
from lmkb.store.corrections.reading import all_corrections, count_models_facts
from lmkb.store.run import Run
from lmkb.verification.sample import draw_key

log = logging.getLogger(__name__)

_STANDARD_ERRORS = 3.5
_RARE = 0.0005
"""A random sample shows each sign about this rarely, or lies so many standard errors out."""

_TAKEN_OUT = (
    "The ignored rows are less often true than the rest, as if facts had been taken out of the run "
    "for their marks."
)


def flaws_of(labels: Labels, ranking: Ranking, run: Run) -> Iterator[str]:
    """A sentence for each sign that is so plain that no promise may rest on the labels."""
    if labels.removed:
        yield (
            f"Corrections have taken out {counted(labels.removed, 'labelled fact')}, "
            "so the labels that are left flatter the run."
        )
    elif replaced := sum(sample.replaced for sample in labels.samples):
        yield (
            f"The run has changed since the sheet was drawn, and {counted(replaced, 'row')} "
            "would not be drawn now."
        )
    elif any(_was_cleaned(sample, run) for sample in labels.samples):
        yield (
            "Corrections have taken out the very facts that this random seed draws, so the labels "
            "flatter the run."
        )
    elif _ignored_are_worse(labels) and "false" not in labels.marks.values():
        yield _TAKEN_OUT
    # What the user has added ranks first, and is never drawn.
    drawable = count_models_facts(run)
    if _is_uneven([ranking.facts_below(label.score) / drawable for label in ranking.labels]):
        yield "The labelled facts score higher or lower than a random sample would."


def doubts_about(labels: Labels, run: Run) -> Iterator[str]:
    """A sentence for each sign that may have a harmless cause."""
    if labels.unmarked:
        yield (
            f"The sample has {counted(labels.unmarked, 'row')} without a mark. Skipped facts "
            "flatter the run, so mark them unverifiable."
        )
    if _is_uneven(marks.places_of_marked(run)):
        yield "The labelled facts came earlier or later in the run than a random sample would."
    if _ignored_are_worse(labels) and "false" in labels.marks.values():
        yield _TAKEN_OUT


def warn_of_doubts(doubts: Sequence[str]) -> None:
    """For whoever is about to give figures that rest on the labels."""
    for doubt in doubts:
        log.warning(f"{doubt} The figures hold only for a random sample, as lmkb audit draws it.")


def _was_cleaned(sample: Sample, run: Run) -> bool:
    """Whether too many of the removed facts would have been in the sample."""
    removed = [each.triple() for each in all_corrections(run) if each.action == "remove"]
    if not (removed and sample.facts):
        return False
    last = max(draw_key(fact.triple, sample.random_seed) for fact in sample.facts.values())
    within = sum(draw_key(triple, sample.random_seed) < last for triple in removed)
    drawn, whole = len(sample.facts) + within, run.count("triples") + len(removed)
    return hypergeometric_tail(within, len(removed), drawn, whole) < _RARE


def _ignored_are_worse(labels: Labels) -> bool:
    if labels.samples:
        return False  # The other rows of an audit's sheet are those of a second run.
    given = [*labels.marks.values(), *labels.ignored]
    not_true = len(given) - given.count("true")
    ignored_not_true = len(labels.ignored) - labels.ignored.count("true")
    return hypergeometric_tail(ignored_not_true, len(labels.ignored), not_true, len(given)) < _RARE


def _is_uneven(shares: Sequence[float]) -> bool:
    """Whether their mean is too far from a half, for numbers that were drawn from 0 to 1."""
    return abs(fmean(shares) - 0.5) > _STANDARD_ERRORS / math.sqrt(12 * len(shares))
