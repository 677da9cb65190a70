"""Signs that labels are no random sample of a run's facts, which all that follows assumes."""

import logging
import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from lmkb.core.statistics import hypergeometric_tail
from lmkb.core.wording import counted
from lmkb.scoring.labels.ranking import Ranking
from lmkb.scoring.labels.reading import Labels

log = logging.getLogger(__name__)

_STANDARD_ERRORS = 3.5
_RARE = 0.0005
"""A random sample shows each sign about this rarely, or lies so many standard errors out."""


def doubts_about(labels: Labels, ranking: Ranking, fact_numbers: range) -> Iterator[str]:
    """A sentence for each sign."""
    if _is_uneven([ranking.share_above(label.score) for label in ranking.labels]):
        yield "The labelled facts score higher or lower than a random sample would."
    places = [(fact_numbers.index(fact) + 0.5) / len(fact_numbers) for fact in labels.marks]
    if _is_uneven(places):
        yield "The labelled facts came earlier or later in the run than a random sample would."
    if labels.removed:
        yield (
            f"Corrections have taken out {counted(labels.removed, 'labelled fact')}, "
            "so the labels that are left may flatter the run."
        )
    marks = [*labels.marks.values(), *labels.ignored]
    not_true = len(marks) - marks.count("true")
    ignored_not_true = len(labels.ignored) - labels.ignored.count("true")
    if hypergeometric_tail(ignored_not_true, len(labels.ignored), not_true, len(marks)) < _RARE:
        yield (
            "The ignored rows are less often true than the rest, as if facts had been taken out "
            "of the run for their marks."
        )


def warn_of_doubts(doubts: Sequence[str]) -> None:
    """For whoever is about to give figures that rest on the labels."""
    for doubt in doubts:
        log.warning(f"{doubt} The figures hold only for a random sample, as lmkb audit draws it.")


def _is_uneven(shares: Sequence[float]) -> bool:
    """Whether their mean is too far from a half, for numbers that were drawn from 0 to 1."""
    return abs(fmean(shares) - 0.5) > _STANDARD_ERRORS / math.sqrt(12 * len(shares))
