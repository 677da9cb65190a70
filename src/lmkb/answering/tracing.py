"""Finding the facts behind each row of a result.

The query's patterns are matched again with the row's values filled in. Each match is then looked
up in the run itself, so nothing but a fact of the run can be cited.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from lmkb.answering.patterns import Pattern, Query
from lmkb.answering.spelling import Spelling
from lmkb.core.errors import NotFound
from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.formats.rdf.vocabulary import TYPE
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.results import Term
from lmkb.store.paths import shortest_path
from lmkb.store.run import Run

_MOST_FACTS_OF_A_PATTERN = 10_000
_ROW = "?lmkb_row"

Binding = dict[str, Term | None]
"""What each variable and constant of a query stands for, by its spelling."""


@dataclass
class Row:
    """A row of a result, with the facts that it rests on."""

    cells: list[Term | None]
    facts: dict[int, Fact] = field(default_factory=dict)
    is_complete: bool = True
    """False where the row has more matches than the engine gives at once."""


class Tracer:
    """Traces the results of queries on one run to its facts."""

    def __init__(self, run: Run, engine: QueryEngine) -> None:
        self.run, self.engine = run, engine
        self.spelling = Spelling(run, engine.vocabulary)
        self._facts_with = lru_cache(10_000)(self._look_up)

    def trace(
        self, query: Query, variables: Sequence[str], cells: Iterable[list[Term | None]]
    ) -> list[Row]:
        """These rows of the query's result with their facts. That of an ASK has no cells."""
        rows = [Row(each) for each in cells]
        waiting = dict(enumerate(rows))
        while waiting:
            matches, truncated = self._matches(query, variables, waiting)
            for number, binding in matches:
                row = rows[number]
                row.facts |= {fact.id: fact for fact in self._behind(query.patterns, binding)}
                row.is_complete = not truncated
                waiting.pop(number, None)
            if not truncated:
                break
        return rows

    def meanings(self, query: Query) -> Binding:
        """What the constants of a query stand for."""
        constants = list(dict.fromkeys(query.constants))
        if not constants:
            return {}
        result = self.engine.query(f"{query.prologue} SELECT {_columns(constants)} {{}}")
        return dict(zip(constants, result.rows[0], strict=True))

    def _matches(
        self, query: Query, variables: Sequence[str], rows: dict[int, Row]
    ) -> tuple[list[tuple[int, Binding]], bool]:
        terms = list(dict.fromkeys(term for each in query.patterns for term in _terms(each)))
        table = " ".join(
            f"({number} {' '.join(cell.ntriples if cell else 'UNDEF' for cell in row.cells)})"
            for number, row in rows.items()
        )
        header = " ".join([_ROW, *(f"?{name}" for name in variables)])
        result = self.engine.query(
            f"{query.prologue} SELECT DISTINCT {_ROW} {_columns(terms)} "
            f"{{ VALUES ({header}) {{ {table} }} {query.where} }}"
        )
        matches = [
            (int(number.value), dict(zip(terms, values, strict=True)))
            for number, *values in result.rows
            if number
        ]
        return matches, result.truncated

    def _behind(self, patterns: list[Pattern], binding: Binding) -> list[Fact]:
        """A pattern that the row says nothing of is cited only if the row has no other facts."""
        facts: list[Fact] = []
        unrelated = []
        for pattern in patterns:
            ends = binding[pattern.subject], binding[pattern.object]
            if all(ends) or (pattern.enclosed and any(ends)):
                facts += self._matching(pattern, binding)
            elif pattern.enclosed:
                unrelated.append(pattern)
        return facts or [fact for each in unrelated for fact in self._matching(each, binding)]

    def _matching(self, pattern: Pattern, binding: Binding) -> list[Fact]:
        start, end = binding[pattern.subject], binding[pattern.object]
        steps = [
            (term, step.forwards) for step in pattern.steps if (term := binding[step.predicate])
        ]
        direct = [
            fact
            for predicate, forwards in steps
            for fact in self._facts_with(predicate, *((start, end) if forwards else (end, start)))
        ]
        if direct or not (pattern.repeats and start and end):
            return direct
        names = self.spelling.name(start), self.spelling.name(end)
        if any(predicate.value == TYPE for predicate, _ in steps):
            below = FactFilter(class_=names[1])
            return list(self.run.facts(below, subject=names[0], predicate=self.run.class_predicate))
        allowed = {(self.spelling.name(predicate), forwards) for predicate, forwards in steps}
        with suppress(NotFound):
            return shortest_path(self.run, *names, lambda f, way: (f.predicate, way) in allowed)
        return []

    def _look_up(self, predicate: Term, subject: Term | None, value: Term | None) -> list[Fact]:
        if predicate.value == TYPE:
            match = {"predicate": self.run.class_predicate}
        elif named := self.engine.vocabulary.name_of(predicate.value):
            match = {"predicate": named[1]}
        else:
            return []  # A label, an alias or the like, which is no fact.
        if subject:
            match["subject"] = self.spelling.name(subject)
        if value and not value.datatype:
            match["object"] = self.spelling.name(value)
        facts = self.run.facts(None, limit=_MOST_FACTS_OF_A_PATTERN, best_first=False, **match)
        if value and value.datatype:
            return [fact for fact in facts if self.has_value(fact, value)]
        return list(facts)

    def has_value(self, fact: Fact, term: Term) -> bool:
        """Whether a fact's object is this typed value. The engine may drop zeros from a number."""
        if isinstance(own := self.spelling.object_in_rdf(fact), str) or not own.datatype:
            return False
        with suppress(ValueError):
            return float(own.value) == float(term.value)
        return own.value == term.value


def _terms(pattern: Pattern) -> Iterator[str]:
    yield from (pattern.subject, pattern.object)
    yield from (step.predicate for step in pattern.steps)


def _columns(terms: list[str]) -> str:
    return " ".join(f"({term} AS ?lmkb_{number})" for number, term in enumerate(terms))
