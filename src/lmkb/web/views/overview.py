"""A run at a glance, and the list of its entities."""

from dataclasses import asdict
from typing import get_args

from lmkb.core.errors import InputError, suggestion
from lmkb.core.records import State
from lmkb.store import browse
from lmkb.store.evidence import verdict_counts
from lmkb.store.summary import summarise
from lmkb.web.views.source import Paging, Source, View

_TOP = 10
_CLASSES_IN_A_ROW = 2
_MOST_REASONS = 12
STATES: tuple[State, ...] = get_args(State)


def overview(source: Source) -> View:
    """The run's figures, and its largest entities, classes and predicates."""
    return {
        "info": source.once(summarise),
        "seeds": _seeds(source),
        "verdicts": source.once(verdict_counts),
        "top_entities": tallies(source.once(browse.hubs)[:_TOP]),
        "top_classes": tallies(source.once(browse.class_sizes)[:_TOP]),
        "top_predicates": tallies(source.once(browse.predicate_sizes)[:_TOP]),
    }


def _seeds(source: Source) -> list[str]:
    return [seed for seed in source.run.meta.seeds if source.run.entity(seed)]


def tallies(rows: list[browse.Tally]) -> list[View]:
    """Names with their counts, as a view holds them."""
    return [row._asdict() for row in rows]


def starting_point(source: Source) -> str | None:
    """The entity to show when none is asked for."""
    return next(iter(_seeds(source) or [hub.name for hub in source.once(browse.hubs)[:1]]), None)


def entities(
    source: Source, state: str | None = None, reason: str | None = None, page: int = 1
) -> View:
    """A page of the entities, or of those in one state or with one reason."""
    chosen = next((each for each in STATES if each == state), None)
    if state and not chosen:
        raise InputError(f"There is no state {state!r}; {suggestion(state, STATES)}")
    counts = source.once(browse.entity_counts)
    reasons = source.once(browse.reason_counts, chosen) if chosen else {}
    total = counts.get(chosen, 0) if chosen else sum(counts.values())
    reason = reason if chosen else None
    paging = Paging.of(page, reasons.get(reason, 0) if reason else total)
    rows = browse.entities_in(source.run, chosen, reason or None, paging.size, paging.offset)
    return {
        "state": chosen,
        "reason": reason,
        "states": counts,
        "reasons": dict(list(reasons.items())[:_MOST_REASONS]),
        "entities": [
            {
                **asdict(row),
                "classes": browse.classes_of(source.run, row.name, _CLASSES_IN_A_ROW),
                "facts": source.run.count_facts(subject=row.name),
            }
            for row in rows
        ],
        "paging": paging,
    }
