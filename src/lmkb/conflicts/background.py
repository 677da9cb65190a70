"""What else a run says of a name, which may explain away what looks like a conflict."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from lmkb.conflicts import vocabulary
from lmkb.conflicts.conflict import CitedFact
from lmkb.conflicts.dates import dates_in, is_bc
from lmkb.conflicts.relations import among, senses_of
from lmkb.conflicts.vocabulary import Declaration, stems
from lmkb.store import checking, notes
from lmkb.store.run import Run

MOST_FACTS = 200
"""Of one name. More are not read, so that a hub costs no more than any other name."""
_MOST_CONTAINERS = 30
_REMEMBERED = 2_000
_SAMPLED_DATES = 1_000
_FEWEST_BC_DATES = 20


class Background:
    """One run, its predicates, and bounded look-ups of what it knows about a name."""

    def __init__(self, run: Run, declared: Sequence[Declaration] = ()) -> None:
        self.run = run
        self.language = run.meta.language or "en"
        self.senses = senses_of(run, declared)
        self._path = str(run.path)
        self._same = among(self.senses, vocabulary.SAME)
        self._within = among(self.senses, vocabulary.WITHIN)
        self.facts = lru_cache(_REMEMBERED // 10)(self._facts)
        self.other_names = lru_cache(_REMEMBERED)(self._other_names)
        self.containers = lru_cache(_REMEMBERED)(self._containers)
        self.bc_years = lru_cache(_REMEMBERED)(self._bc_years)

    def cite(self, row: checking.NumberedTriple) -> CitedFact:
        """A fact of this run, for a conflict."""
        subject, predicate, value, number = row
        return CitedFact(subject, predicate, value, self._path, number)

    def objects(self, name: str, predicates: Iterable[str]) -> set[str]:
        """The name's values for any of these predicates."""
        return {value for _, predicate, value, _ in self.facts(name) if predicate in predicates}

    def classes(self, name: str) -> set[str]:
        """The classes that the run gives to a name."""
        return self.objects(name, [self.run.class_predicate])

    def described_as(self, name: str, words: frozenset[str]) -> frozenset[str]:
        """Those of the words that the name, or a class of it, has."""
        return words & stems(" ".join([name, *self.classes(name)]))

    @cached_property
    def is_ancient(self) -> bool:
        """Whether most of the run's dates are BC, so that a bare year may be as well."""
        texts = checking.objects_with_digits(self.run, _SAMPLED_DATES)
        dates = [found[0] for found in map(dates_in, texts) if found]
        return sum(map(is_bc, dates)) >= max(_FEWEST_BC_DATES, len(dates) / 2)

    def _facts(self, name: str) -> list[checking.NumberedTriple]:
        return checking.about(self.run, name, MOST_FACTS)

    def _other_names(self, name: str) -> set[str]:
        return {*notes.aliases_of(self.run, name)[:MOST_FACTS], *self.objects(name, self._same)}

    def _containers(self, name: str) -> list[str]:
        """What the name lies within, at any remove."""
        found = [name]
        for place in found:
            wider = sorted(self.objects(place, self._within).difference(found))
            found += wider[: _MOST_CONTAINERS - len(found)]
        return found[1:]

    def _bc_years(self, name: str) -> list[int]:
        dates = (date for _, _, value, _ in self.facts(name) for date in dates_in(value))
        return [-date.first[0] for date in dates if is_bc(date)]
