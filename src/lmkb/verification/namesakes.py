"""Telling a subject from its namesakes by what the run says of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from lmkb.text import without_brackets, words
from lmkb.verification.source import Subject

T = TypeVar("T")

_MISSES_TO_REJECT = 3


class Fit(NamedTuple):
    """How well a candidate agrees with the run's facts."""

    hits: int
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


def qualifier_hits(subject: Subject, description: str) -> int:
    """1 if what "Paris (Texas)" or "Paris, Texas" adds to the name is in the description."""
    name = without_brackets(subject.name).partition(", ")[0]
    added = set(words(subject.name)) - set(words(name))
    return int(bool(added) and added <= set(words(description)))
