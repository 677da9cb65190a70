"""What a schema adds to the search: which predicates take one value, and of what type."""

from collections import defaultdict
from collections.abc import Iterator

from lmkb.conflicts.background import Background
from lmkb.conflicts.conflict import Conflict
from lmkb.conflicts.vocabulary import Declaration
from lmkb.core.records import Triple
from lmkb.schemas.conformer import Conformer, Sense
from lmkb.schemas.conforming import conformer_for
from lmkb.schemas.outcomes import Misfit
from lmkb.schemas.schema import Schema
from lmkb.store import checking
from lmkb.store.run import Run

_FIGURES = ("integer", "number", "year", "date", "quantity")


def declared_by(schema: Schema | None, run: Run) -> list[Declaration]:
    """The predicates that say whether they take one value, in the wordings of a run."""
    if schema is None:
        return []
    conformer = Conformer(schema, run.class_predicate)
    wordings = defaultdict[Sense | None, list[str]](list)
    for wording in checking.predicates(run):
        wordings[conformer.sense_of(wording)].append(wording)
    return [
        Declaration(
            name=name,
            wordings=wordings[Sense(name)],
            inverse=wordings[Sense(name, is_inverse=True)],
            one="always" if predicate.one else "never",
            values="figure" if predicate.type in _FIGURES else "any",
            is_exact=True,
        )
        for name, predicate in schema.predicates.items()
        if predicate.one is not None
    ]


def wrong_types(run: Background, schema: Schema) -> Iterator[Conflict]:
    """Each fact with a predicate of the schema whose subject or object is not of its type."""
    conformer = conformer_for(run.run, schema)
    for row in checking.by_subject(run.run, list(filter(conformer.sense_of, run.senses))):
        subject, wording, value, _ = row
        outcome = conformer.conform(Triple(subject, wording, value))
        if isinstance(outcome, Misfit) and outcome.cause in ("subject", "object", "value"):
            reason = f"{subject} has a fact for {wording} that breaks the schema: {outcome.reason}."
            yield Conflict("wrong_type", reason, [run.cite(row)])
