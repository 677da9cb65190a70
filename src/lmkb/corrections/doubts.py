"""Pointing out added facts that may not do what the user meant. They are added all the same."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from lmkb.core.records import Triple
from lmkb.schemas.conforming import conformer_for
from lmkb.schemas.outcomes import Misfit
from lmkb.schemas.schema import Schema, schema_of
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_MOST_WARNINGS = 5


def warn_of_doubts(run: Run, added: Sequence[Triple], takes_one: Mapping[str, bool]) -> None:
    """Warn of additions that break the run's schema, or that leave a rival value standing."""
    if schema := schema_of(run):
        declared = {name: x.one for name, x in schema.predicates.items() if x.one is not None}
        takes_one = {**takes_one, **declared}
        for doubt in islice(_misfits(run, schema, added), _MOST_WARNINGS):
            log.warning(doubt)
    for doubt in islice(_rivals(run, added, takes_one), _MOST_WARNINGS):
        log.warning(doubt)


def _misfits(run: Run, schema: Schema, added: Sequence[Triple]) -> Iterator[str]:
    conformer = conformer_for(run, schema)
    for triple in added:
        outcome = conformer.conform(triple)
        if isinstance(outcome, Misfit):
            yield (
                f"{tuple(triple)!r} does not fit the run's schema, since {outcome.reason}: "
                "if it is a slip, use --undo."
            )
        elif outcome.triple != triple:
            yield (
                f"The run's schema words {tuple(triple)!r} as {tuple(outcome.triple)!r}: "
                "use --undo, and add that."
            )


def _rivals(run: Run, added: Sequence[Triple], takes_one: Mapping[str, bool]) -> Iterator[str]:
    for subject, predicate, value in added:
        if takes_one.get(predicate):
            others = run.facts(subject=subject, predicate=predicate)
            if rival := next((x for x in others if x.object != value and not x.correction), None):
                yield (
                    f"The run still has {tuple(rival.triple)!r}, though {predicate} takes one "
                    "value: if that is wrong, use --remove."
                )
