"""A run's facts by verdict, score and predicate, a page at a time. Each count scans them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.store.browse import NameCount, numbered
from lmkb.store.run import NAME_ID, Run, conditions
from lmkb.store.sql import all_of, text_of

Order = Literal["best", "worst"]

UNCHECKED = "unchecked"
"""Stands in for the verdict of a fact that has none."""
BANDS = 10

_VERDICT = f"iif(f.correction IS NULL, coalesce(f.verdict, '{UNCHECKED}'), 'supported')"
_ORDERS: dict[Order | None, str] = {
    "best": "f.score DESC, f.id",
    "worst": "f.score NULLS LAST, f.id",
    None: "f.id",
}


@dataclass(frozen=True)
class FactChoice:
    """Which facts are under review. As in every filter, the user's own count as supported."""

    verdict: str | None = None
    predicate: str | None = None
    min_score: float | None = None
    score_below: float | None = None


def chosen_facts(
    run: Run, choice: FactChoice, order: Order | None, limit: int, offset: int
) -> list[Fact]:
    """A stretch of the chosen facts, by their score or else as they were found."""
    source, values = _source(choice)
    query = f"SELECT f.id {source} ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
    return numbered(run, [id for (id,) in run.db.execute(query, [*values, limit, offset])])


def counts_by_verdict(run: Run, choice: FactChoice) -> dict[str, int]:
    """How many facts each verdict would choose, in the place of the chosen one."""
    source, values = _source(replace(choice, verdict=None))
    return dict(run.db.execute(f"SELECT {_VERDICT}, count(*) {source} GROUP BY 1", values))


def counts_by_band(run: Run, choice: FactChoice) -> list[int]:
    """How many facts each tenth of the scale would choose, in the place of the chosen scores."""
    source, values = _source(replace(choice, min_score=None, score_below=None))
    query = f"""SELECT min(CAST(f.score * {BANDS} AS INTEGER), {BANDS - 1}), count(*)
                {source} AND f.score IS NOT NULL GROUP BY 1"""
    counts = dict(run.db.execute(query, values))
    return [counts.get(band, 0) for band in range(BANDS)]


def counts_by_predicate(run: Run, choice: FactChoice, limit: int) -> list[NameCount]:
    """The predicates that would choose most facts, in the place of the chosen one."""
    source, values = _source(replace(choice, predicate=None))
    query = f"""SELECT {text_of("f.predicate")}, count(*) {source}
                GROUP BY f.predicate ORDER BY 2 DESC, 1 LIMIT ?"""
    return [NameCount(*row) for row in run.db.execute(query, [*values, limit])]


def has_scores(run: Run) -> bool:
    """Whether any fact has a score."""
    return run.db.execute("SELECT 1 FROM fact WHERE score IS NOT NULL").fetchone() is not None


def _source(choice: FactChoice) -> tuple[str, list[Any]]:
    """The clauses FROM and WHERE, with their parameters."""
    own = {
        f"{_VERDICT} = ?": choice.verdict,
        f"f.predicate = {NAME_ID}": choice.predicate,
        "f.score < ?": choice.score_below,
    }
    tests = {test: value for test, value in own.items() if value is not None}
    tests |= conditions(FactFilter.of({"min_score": choice.min_score}))
    return f"FROM fact f WHERE {all_of(tests)}", list(tests.values())
