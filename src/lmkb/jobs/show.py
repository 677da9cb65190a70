"""All that a run knows about one name."""

from dataclasses import dataclass, field
from typing import Unpack

from lmkb.conflicts.conflict import Conflict
from lmkb.conflicts.search import conflicts_by_fact, conflicts_of
from lmkb.core.files import PathLike
from lmkb.core.filters import FactFilter
from lmkb.core.options import read, whole
from lmkb.core.records import Fact, Rejected, State
from lmkb.formats.open import open_run
from lmkb.jobs.keywords import FilterKeywords
from lmkb.store import notes
from lmkb.store.descriptions import description_of, namesakes_of
from lmkb.store.finding import find_name, with_class_found
from lmkb.store.scores import Assessment, assessments_of, warn_if_stale


@dataclass(frozen=True)
class Namesake:
    """An entity that only its title and description tell from another."""

    name: str
    description: str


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
    conflicts: list[Conflict] | None
    """Those in which one of `facts` takes part. None for a run too large to check in passing."""
    description: str | None = None
    namesakes: list[Namesake] = field(default_factory=list)
    """The other entities that have the same bare name."""


def show(
    run: PathLike, name: str, *, limit: int = 50, **filters: Unpack[FilterKeywords]
) -> Profile:
    """A name's facts, up to `limit` facts that point to it, and its path from the seed.

    `filters` are `min_support`, `min_confidence`, `min_score` and `verdict`, which may be a list.
    """
    where, limit = FactFilter.of(filters), read("limit", whole(0), limit)
    with open_run(run) as opened:
        name, where = find_name(opened, name), with_class_found(opened, where)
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
            conflicts=conflicts_of(facts, conflicts_by_fact(opened)),
            description=description_of(opened, name),
            namesakes=[Namesake(*each) for each in namesakes_of(opened, name) if each[0] != name],
        )
