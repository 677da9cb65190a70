"""Learning from runs which relations take one value."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from lmkb.conflicts.background import Background
from lmkb.conflicts.relations import Relation
from lmkb.conflicts.subjects import Value, subjects
from lmkb.conflicts.values import are_distinct, is_figure
from lmkb.core.statistics import wilson

# The least share of subjects with one value that a run must show with 95% confidence. With one
# exception, that takes 11, 18 and 53 subjects.
_FOR_FIGURES = 0.6
_FOR_NOUNS = 0.74
_FOR_OTHER_WORDINGS = 0.9
_SAMPLED = 20
_MOST_WITH_SEVERAL = 0.05
"""Beyond a first exception. More are no slips: some subjects do have several."""
_SETTLED_FROM = 200
_MOST_DISPUTED = 0.5
"""Where runs disagree more often than this, each has picked one of many true values."""


@dataclass(slots=True)
class Usage:
    """How many subjects have a relation, and in what way."""

    subjects: int = 0
    with_figures: int = 0
    """Of the first few, those whose value is a date or a number."""
    with_several: int = 0
    """Some run gives them several values."""
    shared: int = 0
    """More than one run gives them a value."""
    disputed: int = 0
    """Each run gives them one value, but not the same."""

    @property
    def with_one(self) -> int:
        """The subjects to which no run gives several values."""
        return self.subjects - self.with_several

    @property
    def plainly_takes_several(self) -> bool:
        """Whether it is a waste of time to compare more values."""
        return self.with_several >= max(_SETTLED_FROM, self.subjects / 2)

    def takes_one(self, least_share: float) -> bool:
        """Whether a second value is an exception."""
        return (
            wilson(self.with_one, self.subjects).low >= least_share
            and self.with_several <= 1 + self.subjects * _MOST_WITH_SEVERAL
            and self.disputed <= self.shared * _MOST_DISPUTED
        )


def learn(runs: Sequence[Background], ignored: Collection[str] = ()) -> dict[Relation, Usage]:
    """The relations that take one value in these runs, of those that are not known in advance."""
    usages = defaultdict[Relation, Usage](Usage)
    for _, values in subjects(runs, lambda relation: relation.one == "learnt", ignored):
        for relation, given in values.items():
            usage = usages[relation]
            if usage.plainly_takes_several:
                continue
            usage.subjects += 1
            if usage.subjects <= _SAMPLED:
                usage.with_figures += is_figure(given[0].text)
            if len(given) == 1:
                continue
            by_run = [list(own) for _, own in groupby(given, lambda value: value.source)]
            if any(map(_are_several, by_run)):
                usage.with_several += 1
            elif len(by_run) > 1:
                usage.shared += 1
                usage.disputed += _are_several(given)
    in_english = all(run.language == "en" for run in runs)
    return {
        relation: usage
        for relation, usage in usages.items()
        if usage.takes_one(_least_share(relation, usage, in_english))
    }


def _least_share(relation: Relation, usage: Usage, in_english: bool) -> float:
    """Only in English can the vocabulary rule a predicate out, or a noun be told from a verb."""
    if in_english and usage.with_figures > min(usage.subjects, _SAMPLED) / 2:
        return _FOR_FIGURES
    return _FOR_NOUNS if in_english and relation.is_noun else _FOR_OTHER_WORDINGS


def _are_several(values: list[Value]) -> bool:
    first, *others = dict.fromkeys(value.text for value in values)
    return any(are_distinct(first, other, values[0].source.language) for other in others)
