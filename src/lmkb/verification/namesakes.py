"""Telling a subject from its namesakes by what the run says of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from lmkb.text import without_brackets, words
from lmkb.text.descriptions import read_description, stems_of
from lmkb.verification.source import Subject

T = TypeVar("T")

_MISSES_TO_REJECT = 3
_HITS_FOR_DESCRIPTION = 2
"""A description that is wholly borne out counts as so many facts."""


class Fit(NamedTuple):
    """How well a candidate agrees with the run's facts."""

    hits: float
    """The run's facts that a candidate bears out."""
    misses: int
    """Those on which it says something else."""


def choose(candidates: Sequence[T], fits: Iterable[Fit]) -> T | None:
    """The one that fits best, or None if the facts do not single one out."""
    ranked = sorted(zip(fits, candidates, strict=True), key=lambda pair: -pair[0].hits)
    if not ranked:
        return None
    (best, candidate), *others = ranked
    if others:
        return candidate if best.hits > others[0][0].hits else None
    return candidate if best.hits or best.misses < _MISSES_TO_REJECT else None


def why_none_fits(candidates: Sequence[object], thing: str) -> str:
    """Why `choose` chose none."""
    if len(candidates) > 1:
        return f"The run's facts do not single out one of the {len(candidates)} {thing}s so named."
    if candidates:
        return f"The only {thing} of this name fits none of the run's facts."
    return f"There is no {thing} of this name."


def search_names(name: str, aliases: Iterable[str] = ()) -> list[str]:
    """The names to look a subject up by, the most exact first."""
    bare = without_brackets(name)
    short = bare.partition(", ")[0]
    return list(dict.fromkeys([name, bare, bare.removeprefix("The "), short, *aliases]))


def with_description(fit: Fit, subject: Subject, about: str, stated: Iterable[str]) -> Fit:
    """Add how well a candidate bears out the subject's description, or else its qualifier.

    `about` is the source's own description of the candidate, and `stated` what else it says.
    """
    if not subject.description:
        return Fit(fit.hits + _qualifier_hits(subject, about), fit.misses)
    share = read_description(subject.name, subject.description).share_in(stems_of([about, *stated]))
    # Where the run knows of namesakes, a candidate with nothing for it is likely one of those.
    against = _MISSES_TO_REJECT if subject.has_namesakes else 0
    return Fit(fit.hits + share * _HITS_FOR_DESCRIPTION, fit.misses + against)


def _qualifier_hits(subject: Subject, description: str) -> int:
    """1 if what "Paris (Texas)" or "Paris, Texas" adds to the name is in the description."""
    name = without_brackets(subject.name).partition(", ")[0]
    added = set(words(subject.name)) - set(words(name))
    return int(bool(added) and added <= set(words(description)))
