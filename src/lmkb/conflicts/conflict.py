"""The record of a conflict, and the choice of which to report."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from lmkb.core.options import PATH, Options, any_of, choice, option, whole

ConflictKind = Literal["several_values", "cycle", "date_order", "rival_values", "wrong_type"]
KINDS: tuple[ConflictKind, ...] = get_args(ConflictKind)


@dataclass(frozen=True, slots=True)
class CitedFact:
    """A fact that takes part in a conflict."""

    subject: str
    predicate: str
    object: str
    run: str
    """The path of its run, as it was given."""
    id: int
    """Its number in that run."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """Facts that cannot all be true."""

    kind: ConflictKind
    reason: str
    """A sentence that says why."""
    facts: list[CitedFact]


@dataclass(frozen=True, kw_only=True)
class CheckSettings(Options):
    """Which conflicts are reported."""

    schema: str | None = option(
        None,
        replace(PATH, metavar="FILE"),
        "Hold the facts to this schema's types, and to its one = true.",
        "Options",
    )
    kind: tuple[str, ...] | None = option(
        None,
        replace(any_of(choice(*KINDS)), metavar="KIND"),
        f"Only conflicts of this kind: {', '.join(KINDS)}. Repeatable.",
        "Filters",
    )
    limit: int | None = option(None, whole(0), "The most conflicts to list.", "Filters")
