"""What can become of a triple under a schema."""

from typing import Literal, NamedTuple

from lmkb.core.records import Triple

Cause = Literal["predicate", "class", "subject", "object", "value", "ambiguous"]
CAUSES: dict[Cause, str] = {
    "predicate": "the predicate is not in the schema",
    "class": "the class is not in the schema",
    "subject": "the subject is of another class",
    "object": "the object is of another class",
    "value": "the value is not of its type",
    "ambiguous": "the value can be read in several ways",
}

Note = Literal["turned", "remark", "coarser", "superclass", "unclassed"]
NOTES: dict[Note, str] = {
    "turned": "turned round",
    "remark": "without a remark in brackets",
    "coarser": "a date cut down to its year",
    "superclass": "moved up the taxonomy to a class of the schema",
    "unclassed": "kept, though the run gives no class to check",
}


class Misfit(NamedTuple):
    """Why a triple does not fit."""

    cause: Cause
    reason: str
    """As it is kept with the rejected claim."""


class Fit(NamedTuple):
    """A triple in the schema's words."""

    triple: Triple
    notes: tuple[Note, ...] = ()
    """What was done to it beyond respelling, or could not be checked."""
