"""A set of facts in order of score, of which a random sample is labelled."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from lmkb.core.filters import FactFilter
from lmkb.store import marks
from lmkb.store.run import Run


class Labelled(NamedTuple):
    """A labelled fact, with the score that it had before any label was seen."""

    score: float
    true: bool


class Top(NamedTuple):
    """All facts from some score upwards."""

    min_score: float
    facts: int
    labels: int
    true: int
    """Of the labels."""


class Ranking:
    """The top sets that a threshold can choose. Facts with equal scores are never parted."""

    def __init__(self, counts: Mapping[float, int], labels: Iterable[Labelled]) -> None:
        """`counts` is the number of facts with each score."""
        self.counts = counts
        self.scores = sorted(counts, reverse=True)
        self.sizes = list(accumulate(counts[score] for score in self.scores))
        self.facts = sum(counts.values())
        self.labels = sorted(labels, key=lambda label: -label.score)
        self._true = [0, *accumulate(label.true for label in self.labels)]

    def top(self, facts: float) -> Top:
        """The smallest top set with at least so many facts, or else the whole."""
        at = bisect_left(self.sizes, min(facts, self.facts))
        min_score = self.scores[at]
        labels = bisect_left(self.labels, True, key=lambda label: label.score < min_score)
        return Top(min_score, self.sizes[at], labels, self._true[labels])

    def facts_below(self, score: float) -> float:
        """How many facts rank below one with this score. A tie counts half."""
        at = bisect_left(self.scores, True, key=lambda each: each <= score)
        return self.facts - self.sizes[at] + self.counts[score] / 2

    def mean_score(self) -> float:
        """Over all facts, labelled or not."""
        return sum(score * count for score, count in self.counts.items()) / self.facts


def ranking_of(run: Run, where: FactFilter | None = None) -> Ranking:
    """That of a scored run's facts that pass a filter, with the labels that it keeps."""
    labels = [Labelled(score, mark == "true") for score, mark in marks.marked_scores(run, where)]
    return Ranking(marks.raw_score_counts(run, where), labels)
