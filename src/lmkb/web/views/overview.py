"""A run at a glance, and the list of its entities."""

from dataclasses import asdict
from typing import get_args

from lmkb.core.errors import InputError, suggestion
from lmkb.core.records import State
from lmkb.store import browse
from lmkb.store.evidence import verdict_counts
from lmkb.store.summary import summarise
from lmkb.web.views.reader import Paging, RunReader, View

_TOP = 10
_CLASSES_IN_A_ROW = 2
_MOST_REASONS = 12
STATES: tuple[State, ...] = get_args(State)


def overview(reader: RunReader) -> View:
    """The run's figures, and its largest entities, classes and predicates."""
    return {
        "info": reader.cached(summarise),
        "seeds": _seeds(reader),
        "verdicts": reader.cached(verdict_counts),
        "top_entities": name_counts(reader.cached(browse.hubs)[:_TOP]),
        "top_classes": name_counts(reader.cached(browse.class_sizes)[:_TOP]),
        "top_predicates": name_counts(reader.cached(browse.predicate_sizes)[:_TOP]),
    }


def _seeds(reader: RunReader) -> list[str]:
    return [seed for seed in reader.run.meta.seeds if reader.run.entity(seed)]


def name_counts(rows: list[browse.NameCount]) -> list[View]:
    """Names with their counts, as a view holds them."""
    return [row._asdict() for row in rows]


def starting_point(reader: RunReader) -> str | None:
    """The entity to show when none is asked for."""
    return next(iter(_seeds(reader) or [hub.name for hub in reader.cached(browse.hubs)[:1]]), None)


def entities(
    reader: RunReader, state: str | None = None, reason: str | None = None, page: int = 1
) -> View:
    """A page of the entities, or of those in one state or with one reason."""
    chosen = next((each for each in STATES if each == state), None)
    if state and not chosen:
        raise InputError(f"There is no state {state!r}; {suggestion(state, STATES)}")
    counts = reader.cached(browse.entity_counts)
    reasons = reader.cached(browse.reason_counts, chosen) if chosen else {}
    total = counts.get(chosen, 0) if chosen else sum(counts.values())
    reason = reason if chosen else None
    paging = Paging.of(page, reasons.get(reason, 0) if reason else total)
    rows = browse.entities_in(reader.run, chosen, reason or None, paging.size, paging.offset)
    return {
        "state": chosen,
        "reason": reason,
        "states": counts,
        "reasons": dict(list(reasons.items())[:_MOST_REASONS]),
        "entities": [
            {
                **asdict(row),
                "classes": browse.classes_of(reader.run, row.name, _CLASSES_IN_A_ROW),
                "facts": reader.run.count_facts(subject=row.name),
            }
            for row in rows
        ],
        "paging": paging,
    }
