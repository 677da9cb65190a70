"""A run's facts by verdict, score and predicate."""

from dataclasses import asdict, replace
from typing import get_args

from lmkb.core.errors import InputError, NotFound, suggestion
from lmkb.core.records import Verdict
from lmkb.store import reviewing, scores
from lmkb.store.browse import predicate_sizes
from lmkb.store.finding import nearest
from lmkb.store.reviewing import FactChoice, Order
from lmkb.web.views.overview import name_counts
from lmkb.web.views.reader import Paging, RunReader, View

_VERDICTS = (*get_args(Verdict), reviewing.UNCHECKED)
_ORDERS: tuple[Order, ...] = get_args(Order)
_MOST_PREDICATES = 12


def facts(reader: RunReader, choice: FactChoice, order: str | None = None, page: int = 1) -> View:
    """A page of the chosen facts, and how many each other verdict, score or predicate has."""
    run, choice = reader.run, _in_runs_words(reader, choice)
    is_scored, known_order = reader.cached(reviewing.has_scores), _read_order(order)
    by_verdict = reader.cached(reviewing.counts_by_verdict, choice)
    total = by_verdict.get(choice.verdict, 0) if choice.verdict else sum(by_verdict.values())
    paging = Paging.of(page, total)
    found = reviewing.chosen_facts(
        run, choice, known_order if is_scored else None, paging.size, paging.offset
    )
    by_predicate = reader.cached(reviewing.counts_by_predicate, choice, _MOST_PREDICATES)
    return {
        **asdict(choice),
        "order": known_order,
        "verdicts": {verdict: by_verdict.get(verdict, 0) for verdict in _VERDICTS},
        "histogram": reader.cached(reviewing.counts_by_band, choice) if is_scored else None,
        "predicates": name_counts(by_predicate),
        "facts": found,
        "assessments": scores.assessments_of(run, found),
        "stale_scores": reader.cached(scores.staleness) if is_scored else None,
        "paging": paging,
    }


def _in_runs_words(reader: RunReader, choice: FactChoice) -> FactChoice:
    if choice.verdict not in (None, *_VERDICTS):
        remedy = suggestion(str(choice.verdict), _VERDICTS)
        raise InputError(f"There is no verdict {choice.verdict!r:.80}; {remedy}")
    if choice.predicate is None:
        return choice
    if found := reader.resolve(choice.predicate, "predicate"):
        return replace(choice, predicate=found)
    near = nearest((each.name for each in reader.cached(predicate_sizes)), choice.predicate)
    remedy = f"did you mean {near[0]!r}?" if near else "see the list of predicates."
    raise NotFound(f"{reader.name} has no predicate named {choice.predicate!r:.200}; {remedy}")


def _read_order(order: str | None) -> Order:
    if order and order not in _ORDERS:
        raise InputError(f"There is no order {order!r:.80}; {suggestion(order, _ORDERS)}")
    return "worst" if order == "worst" else "best"
