"""Running a model's query, and keeping of its result only what the run's facts bear out."""

import re
from collections.abc import Iterable

from lmkb.answering.outcome import Finding
from lmkb.answering.patterns import Query, read_query
from lmkb.answering.tracing import Row, Tracer
from lmkb.core.errors import InputError
from lmkb.core.records import Fact
from lmkb.sparql.results import Term
from lmkb.text import predicate_words, words

MAX_ROWS = 100

_NUMBER = re.compile(r"[+\-.\d]")


class NothingFound(InputError):
    """A valid query matches no fact."""


class FromMemory(InputError):
    """A query brings its own answer with it."""


def find(tracer: Tracer, sparql: str, question: str) -> Finding:
    """What a query finds. Each `InputError` says how the query could be mended."""
    result = tracer.engine.query(sparql)
    query = read_query(sparql)
    cells = [[]] if result.boolean else result.rows[:MAX_ROWS]
    rows = [row for row in tracer.trace(query, result.variables, cells) if row.facts]
    rows = [row for row in rows if result.boolean or any(row.cells)]
    if not rows:
        raise NothingFound("The query matches no fact.")
    if _brings_own_answer(tracer, query, result.variables, rows, question):
        raise FromMemory("The query spells out its own answer: select what its patterns find.")
    if not query.is_ordered:
        rows.sort(key=_best_score, reverse=True)
    facts = {id: fact for row in rows for id, fact in row.facts.items()}
    is_cut = result.truncated or len(result.rows) > MAX_ROWS
    return Finding(
        sparql,
        [[_wording(tracer, cell, row) for cell in row.cells] for row in rows],
        list(facts.values()),
        truncated=is_cut or not all(row.is_complete for row in rows),
    )


def words_in(facts: Iterable[Fact]) -> set[str]:
    """All the words of these facts."""
    names = {name for f in facts for name in (f.subject, predicate_words(f.predicate), f.object)}
    return {word for name in names for word in words(name)}


def _brings_own_answer(
    tracer: Tracer, query: Query, variables: list[str], rows: list[Row], question: str
) -> bool:
    """A query can state a value outright, or pick among the run's names by what a model recalls."""
    spelt = {
        constant: frozenset(words(tracer.spelling.name(term)))
        for constant, term in tracer.meanings(query).items()
        if term
    }
    supplied = {spelt[constant] for constant in query.supplied if spelt.get(constant)}
    # A count may well equal a number in the query, as in LIMIT 1.
    names = {spelt[constant] for constant in spelt if not _NUMBER.match(constant)}
    asked = set(words(question))
    for row in rows:
        cells = zip(variables, row.cells, strict=True)
        values = {name: frozenset(words(_wording(tracer, x, row))) for name, x in cells if x}
        stated = [each for each in supplied if any(each <= value for value in values.values())]
        stated += (values[name] for name in query.fixed if name in values)
        if stated and not all(map(words_in(row.facts.values()).issuperset, stated)):
            return True
        if names.issuperset(values.values()) and not all(map(asked.issuperset, values.values())):
            return True
    return False


def _best_score(row: Row) -> float:
    return max(1.0 if fact.correction else fact.score or 0.0 for fact in row.facts.values())


def _wording(tracer: Tracer, cell: Term | None, row: Row) -> str:
    """A typed value is given in its fact's own words, which have the unit."""
    if cell and cell.datatype:
        for fact in row.facts.values():
            if tracer.has_value(fact, cell):
                return fact.object
    return tracer.spelling.name(cell) if cell else ""
