"""Whether two values of one subject exclude each other."""

from collections.abc import Sequence

from lmkb.conflicts.background import Background
from lmkb.conflicts.dates import are_apart, dates_in, in_either_era
from lmkb.conflicts.names import may_be_one
from lmkb.conflicts.relations import Relation
from lmkb.conflicts.vocabulary import (
    COUNTRIES,
    HEDGES,
    LASTING,
    REGIONS,
    SIZES,
    is_placeholder,
    stems,
)
from lmkb.store.descriptions import are_namesakes
from lmkb.text import Date, is_value, name_key, relate, without_brackets
from lmkb.text.dates import may_be_date

_MOST_WORDS = 8
_LONGEST_NAME = 200
_MOST_OTHER_NAMES = 10


def is_figure(value: str) -> bool:
    """Whether a value is a date, a number or a range of them."""
    return may_be_date(value) and is_value(value)


def are_distinct(first: str, second: str, language: str) -> bool:
    """Whether two values are more than two ways to say one thing. Both may yet be true."""
    if is_placeholder(first) or is_placeholder(second):
        return False
    if max(len(first), len(second)) > _LONGEST_NAME:
        return first != second
    if (ours := dates_in(first)) and (theirs := dates_in(second)):
        return are_apart(ours, theirs)
    if is_figure(first) and is_figure(second):
        return relate(first, second, language) == "different"
    return not may_be_one(first, second, language)


def possible_dates(value: str, subjects: Sequence[str], runs: Sequence[Background]) -> list[Date]:
    """Every date that a value can mean, given what the runs know of these subjects."""
    bc_years = [year for run in runs for subject in subjects for year in run.bc_years(subject)]
    return in_either_era(dates_in(value), bc_years, ancient=any(run.is_ancient for run in runs))


class Rivalry:
    """Compares the values that one subject has for a relation that takes one."""

    def __init__(self, subject: str, relation: Relation, runs: Sequence[Background]) -> None:
        self._subject, self._relation, self._runs = subject, relation, runs

    def are_rivals(self, first: str, second: str) -> bool:
        """True only where nothing in the values or in the runs would let both be true."""
        if not (self._is_asserted(first) and self._is_asserted(second)):
            return False
        if is_figure(first) != is_figure(second):
            return False
        if are_namesakes(first, second, [each.run for each in self._runs]):
            return not self._may_have_changed() and not self._may_contain(first, second)
        if not are_distinct(first, second, self._runs[0].language):
            return False
        if is_figure(first):
            return self._figures_differ(first, second)
        return not self._may_have_changed() and self._names_differ(first, second)

    def _is_asserted(self, value: str) -> bool:
        """False for a guess, a description, and a value that comes with its time or a remark."""
        if len(value) > _LONGEST_NAME or len(value.split()) > _MOST_WORDS or stems(value) & HEDGES:
            return False
        bare = without_brackets(value)
        if is_figure(value):
            return self._relation.values in ("figure", "any") and bare == value
        is_dated = any(each.isdigit() for each in value) and bare != value
        return self._relation.values != "figure" and not is_dated

    def _figures_differ(self, first: str, second: str) -> bool:
        ours, theirs = (possible_dates(x, [self._subject], self._runs) for x in (first, second))
        return are_apart(ours, theirs)

    def _may_have_changed(self) -> bool:
        """An empire has had several capitals, and all of them are true of it."""
        if self._relation.one == "always":
            return False
        is_history = self._relation.one == "at a time" and any(
            run.is_ancient or run.bc_years(self._subject) for run in self._runs
        )
        return is_history or any(run.described_as(self._subject, LASTING) for run in self._runs)

    def _names_differ(self, first: str, second: str) -> bool:
        # "his uncle" describes someone, and may describe the one who is named beside it.
        described = [value[0].islower() and not value[-1].isdigit() for value in (first, second)]
        if any(described) and (self._relation.one == "learnt" or not all(described)):
            return False
        if self._relation.values in ("place", "any") and self._may_be_nested(first, second):
            return False
        return not any(self._are_linked(run, first, second) for run in self._runs)

    def _may_contain(self, first: str, second: str) -> bool:
        """Whether one namesake may lie in the other, as a city does in the state of its name."""
        if self._relation.values not in ("place", "any"):
            return False
        return self._may_be_nested(first, second) or any(
            first in run.containers(second) or second in run.containers(first) for run in self._runs
        )

    def _may_be_nested(self, first: str, second: str) -> bool:
        """Whether they are places of different sizes, so that one may lie in the other."""
        ours, theirs = (place.partition(",")[0] for place in (first, second))
        keys = name_key(ours), name_key(theirs)
        if not REGIONS.isdisjoint(keys):
            return True
        if not COUNTRIES.isdisjoint(keys):
            return not COUNTRIES.issuperset(keys)
        return any(
            run.described_as(ours, SIZES) != run.described_as(theirs, SIZES) for run in self._runs
        )

    def _are_linked(self, run: Background, first: str, second: str) -> bool:
        """Whether the run knows one value as another name for the other, or as lying within it."""
        for ours, theirs in ((first, second), (second, first)):
            related = sorted(run.other_names(ours))[:_MOST_OTHER_NAMES]
            if self._relation.values != "person":
                related += run.containers(ours)
            if any(may_be_one(name[:_LONGEST_NAME], theirs, run.language) for name in related):
                return True
        return False
