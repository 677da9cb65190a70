"""The facts of one or more runs, a subject at a time and sorted into relations."""

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from lmkb.conflicts.background import Background
from lmkb.conflicts.conflict import CitedFact
from lmkb.conflicts.relations import Relation
from lmkb.store import checking

MOST_VALUES = 50
"""For one subject and relation in each run. Further ones are not looked at."""


class Value(NamedTuple):
    """What one fact says that a subject's value is. In "A father of B", that is A for B."""

    text: str
    source: Background
    row: checking.NumberedTriple

    @property
    def fact(self) -> CitedFact:
        """The fact as it stands in its run."""
        return self.source.cite(self.row)


Values = dict[Relation, list[Value]]


def subjects(
    runs: Sequence[Background], wanted: Callable[[Relation], bool], ignored: Collection[str] = ()
) -> Iterator[tuple[str, Values]]:
    """Each subject in order of name, with its values for the wanted relations.

    Facts with an `ignored` wording are left out.
    """
    streams = [_subjects_of(run, wanted, ignored) for run in runs]
    for name, found in groupby(heapq.merge(*streams, key=itemgetter(0)), itemgetter(0)):
        pooled: Values = {}
        for _, values in found:
            for relation, given in values.items():
                pooled.setdefault(relation, []).extend(given)
        yield name, pooled


def _subjects_of(
    run: Background, wanted: Callable[[Relation], bool], ignored: Collection[str]
) -> Iterator[tuple[str, Values]]:
    forward: dict[str, list[Relation]] = {}
    inverse: dict[str, list[Relation]] = {}
    for wording, senses in run.senses.items():
        for relation, is_inverse in senses:
            if wanted(relation) and wording not in ignored:
                (inverse if is_inverse else forward).setdefault(wording, []).append(relation)
    said = ((row[0], row[2], forward, row) for row in checking.by_subject(run.run, forward))
    implied = ((row[2], row[0], inverse, row) for row in checking.by_object(run.run, inverse))
    for name, found in groupby(heapq.merge(said, implied, key=itemgetter(0)), itemgetter(0)):
        values: Values = {}
        for _, text, relations, row in found:
            for relation in relations[row[1]]:
                if len(given := values.setdefault(relation, [])) < MOST_VALUES:
                    given.append(Value(text, run, row))
        yield name, values
