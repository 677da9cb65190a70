"""Finding what a user typed among a run's names, or else the nearest ones."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from lmkb.core.errors import NotFound
from lmkb.core.filters import FactFilter
from lmkb.core.iterables import batched
from lmkb.core.names import canonical, folded, storable
from lmkb.core.records import NameKind
from lmkb.store import browse, notes
from lmkb.store.corrections.reading import is_banned, is_pruned
from lmkb.store.run import Run

Filter = TypeVar("Filter", bound=FactFilter)

_NEAR_MATCHES = 5
_NEAR_ENOUGH = 70
_NAMES_AT_ONCE = 20_000


def find_name(run: Run, typed: str) -> str:
    """The entity or literal with this name or alias."""
    name = canonical(typed)
    # Imported names are kept as they were published, so one may have spaces around it.
    for spelling in (storable(typed), name):
        if run.entity(spelling) or any(run.facts(subject=spelling, limit=1)):
            return spelling
    if len(owners := notes.names_with_alias(run, name)) == 1:
        name = owners[0]
        if not is_pruned(run, name) or run.entity(name):
            return name
    if any(run.facts(object=name, limit=1)):
        return name
    if is_banned(run, name):
        raise NotFound(f"{name!r} is banned from {run.path}: lmkb correct --undo takes that back.")
    if is_pruned(run, name):
        raise NotFound(f"Corrections keep {name!r} out of {run.path}: lmkb correct lists them.")
    near = owners or nearest(run.names("entities"), name)
    raise _not_found(run, f"nothing named {name!r}", near, "lmkb info shows its seeds.")


def find_term(run: Run, typed: str, kind: NameKind) -> str:
    """The predicate or class with this name or alias."""
    for name in (typed, *notes.names_with_alias(run, typed)):
        if kind in browse.kinds_of(run, name):
            return name
    sizes = browse.predicate_sizes(run) if kind == "predicate" else browse.class_sizes(run)
    names = [each.name for each in sizes]
    commonest = ", ".join(map(repr, names[:_NEAR_MATCHES]))
    remedy = f"the commonest are {commonest}." if names else "it has none at all."
    raise _not_found(run, f"no {kind} {typed!r}", nearest(names, typed), remedy)


def with_class_found(run: Run, where: Filter) -> Filter:
    """The filter with its class, if it has one, as the run names it."""
    return replace(where, class_=find_term(run, where.class_, "class")) if where.class_ else where


def nearest(names: Iterable[str], name: str) -> list[str]:
    """The few names that are most like this one, or that hold it."""
    from rapidfuzz import fuzz, process

    wanted = folded(name)
    scored: list[tuple[float, str]] = []
    for block in batched(names, _NAMES_AT_ONCE):
        spellings = list(map(folded, block))
        alike = process.extract(wanted, spellings, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
        holding = [index for index, each in enumerate(spellings) if wanted and wanted in each]
        for index in {*(index for *_, index in alike), *holding}:
            scored.append((-fuzz.ratio(wanted, spellings[index]), block[index]))
        scored = heapq.nsmallest(_NEAR_MATCHES, scored)
    return [each for _, each in scored]


def _not_found(run: Run, what: str, near: Sequence[str], otherwise: str) -> NotFound:
    remedy = f"did you mean {', '.join(map(repr, near))}?" if near else otherwise
    return NotFound(f"{run.path} has {what}; {remedy}")
