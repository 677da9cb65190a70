"""All that a run knows about one name."""

import heapq
from dataclasses import dataclass
from itertools import islice
from typing import Unpack

from lmkb.core.errors import NotFound
from lmkb.core.files import PathLike
from lmkb.core.filters import FactFilter
from lmkb.core.names import canonical, folded, storable
from lmkb.core.options import read, whole
from lmkb.core.records import Fact, Rejected, State
from lmkb.formats.open import open_run
from lmkb.jobs.keywords import FilterKeywords
from lmkb.store import notes
from lmkb.store.run import Run
from lmkb.store.scores import Assessment, assessments_of, warn_if_stale

_NEAR_MATCHES = 5
_NEAR_ENOUGH = 70
_NAMES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Profile:
    """What `lmkb show` reports. The fields are its JSON keys."""

    name: str
    state: State | None
    """None for a name that is not an entity."""
    reason: str | None
    depth: int | None
    path: list[str]
    aliases: list[str]
    wikidata: str | None
    facts: list[Fact]
    incoming: list[Fact]
    incoming_total: int
    """All the facts that point to it, before filters and the limit."""
    abstentions: list[str]
    rejected: list[Rejected]
    assessments: list[Assessment]
    """Why each of `facts` has its score."""


def show(
    run: PathLike, name: str, *, limit: int = 50, **filters: Unpack[FilterKeywords]
) -> Profile:
    """A name's facts, up to `limit` facts that point to it, and its path from the seed.

    `filters` are `min_support`, `min_confidence`, `min_score` and `verdict`.
    """
    where, limit = FactFilter.of(filters), read("limit", whole(0), limit)
    with open_run(run) as opened:
        name = _find(opened, name)
        entity = opened.entity(name)
        facts = [*opened.facts(where, subject=name), *opened.facts(where, asked=name)]
        incoming = list(opened.facts(where, object=name, limit=limit))
        if any(fact.score is not None for fact in [*facts, *incoming]):
            warn_if_stale(opened)
        return Profile(
            name=name,
            state=entity.state if entity else None,
            reason=entity.reason if entity else None,
            depth=entity.depth if entity else None,
            path=opened.path_to(name),
            aliases=notes.aliases_of(opened, name),
            wikidata=notes.link_of(opened, name),
            facts=facts,
            incoming=incoming,
            incoming_total=opened.count_facts(object=name),
            abstentions=notes.abstentions_of(opened, name),
            rejected=notes.rejected_of(opened, name),
            assessments=assessments_of(opened, facts),
        )


def _find(run: Run, typed: str) -> str:
    name = canonical(typed)
    # Imported names are kept as they were published, so one may have spaces around it.
    for spelling in (storable(typed), name):
        if run.entity(spelling) or any(run.facts(subject=spelling, limit=1)):
            return spelling
    if len(owners := notes.names_with_alias(run, name)) == 1:
        return owners[0]
    if any(run.facts(object=name, limit=1)):
        return name
    near = ", ".join(map(repr, owners or _near_matches(run, name)))
    remedy = f"did you mean {near}?" if near else "lmkb info shows its seeds."
    raise NotFound(f"{run.path} has nothing named {name!r}; {remedy}")


def _near_matches(run: Run, name: str) -> list[str]:
    from rapidfuzz import fuzz, process

    wanted, names = folded(name), run.names("entities")
    scored: list[tuple[float, str]] = []
    while block := list(islice(names, _NAMES_AT_ONCE)):
        spellings = list(map(folded, block))
        alike = process.extract(wanted, spellings, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
        holding = [index for index, each in enumerate(spellings) if wanted and wanted in each]
        for index in {*(index for *_, index in alike), *holding}:
            scored.append((-fuzz.ratio(wanted, spellings[index]), block[index]))
        scored = heapq.nsmallest(_NEAR_MATCHES, scored)
    return [each for _, each in scored]
