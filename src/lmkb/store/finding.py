"""Finding what a user typed among a run's names, or else the nearest ones."""

import heapq
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from lmkb.core.errors import NotFound
from lmkb.core.filters import FactFilter
from lmkb.core.iterables import batched
from lmkb.core.names import bare_name, canonical, folded, storable
from lmkb.core.records import NameKind
from lmkb.core.wording import listed
from lmkb.store import browse, notes
from lmkb.store.corrections.reading import is_banned, is_pruned
from lmkb.store.descriptions import namesakes_of
from lmkb.store.run import Run

log = logging.getLogger(__name__)

Filter = TypeVar("Filter", bound=FactFilter)

_NEAR_MATCHES = 5
_MOST_CHOICES = 10
_NEAR_ENOUGH = 70
_NAMES_AT_ONCE = 20_000


def find_name(run: Run, typed: str) -> str:
    """The entity or literal with this name or alias, or the one whose title has this bare name."""
    name = canonical(typed)
    # Imported names are kept as they were published, so one may have spaces around it.
    for spelling in (storable(typed), name):
        if run.entity(spelling) or any(run.facts(subject=spelling, limit=1)):
            return spelling
    is_object = any(run.facts(object=name, limit=1))
    if name == bare_name(name) and not is_object and (titles := namesakes_of(run, name)):
        if titles[1:]:
            raise choice_among(name, titles, run.path)
        if not is_banned(run, name) and not is_pruned(run, name):
            return titles[0][0]
    if len(owners := notes.names_with_alias(run, name)) == 1:
        name = owners[0]
        if not is_pruned(run, name) or run.entity(name):
            return name
    if is_object:
        return name
    if is_banned(run, name):
        raise NotFound(f"{name!r} is banned from {run.path}: lmkb correct --undo takes that back.")
    if is_pruned(run, name):
        raise NotFound(f"Corrections keep {name!r} out of {run.path}: lmkb correct lists them.")
    near = owners or [title for title, _ in namesakes_of(run, name)[:_NEAR_MATCHES]]
    near = near or nearest(run.names("entities"), name)
    raise _not_found(run, f"nothing named {name!r}", near, "lmkb info shows its seeds.")


def choose_name(run: Run, typed: str) -> str:
    """As `find_name`, with a note where a bare name may have been meant for a namesake."""
    note_namesakes(name := find_name(run, typed), [run])
    return name


def note_namesakes(name: str, runs: Sequence[Run]) -> None:
    """Say which of its bearers a bare name was taken for, if it has several."""
    bearers = dict(namesakes_among(runs, name)) if name == bare_name(name) else {}
    own = bearers.pop(name, None)
    if bearers:
        meant = f"is taken for {own!r:.200}" if own else "is taken as it stands"
        log.info(f"{name!r} {meant}. For a namesake, give {_described(bearers.items())}.")


def namesakes_among(runs: Sequence[Run], name: str) -> list[tuple[str, str]]:
    """Those of all the runs, each with its first description."""
    return sorted(dict(x for run in reversed(runs) for x in namesakes_of(run, name)).items())


def choice_among(name: str, titles: Iterable[tuple[str, str]], where: object) -> NotFound:
    """The error for a name that no entity has as it stands, but some do with a qualifier."""
    return NotFound(f"{name!r} needs a title in {where}: give {_described(titles)}.")


def _described(titles: Iterable[tuple[str, str]]) -> str:
    return listed([f"{title!r} for {text!r:.200}" for title, text in titles], _MOST_CHOICES)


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
