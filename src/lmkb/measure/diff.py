"""Why an entity is in one run and not in another: the paper's table 10, and its table 7."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from lmkb.core import progress
from lmkb.core.errors import NotFound
from lmkb.core.records import Triple
from lmkb.measure.lookalikes import Lookalikes
from lmkb.measure.metrics import shared_counts
from lmkb.store.descriptions import are_namesakes
from lmkb.store.finding import choice_among, namesakes_among, note_namesakes
from lmkb.store.overlap import label_of
from lmkb.store.run import Run

AbsenceReason = Literal[
    "missing parent",
    "missing predicate",
    "fuzzy match",
    "classified differently",
    "held back",
    "not yet asked",
    "no answer",
    "no parent",
]
Explanation = tuple[AbsenceReason, str | None, str]
Links = Mapping[str, str | None]
"""An entity's parents, shallowest first, each with the predicate that leads from it. There is
none where the model, asked about the parent, spoke of the entity instead."""

_REMEMBERED = 1_000
# By the parent's state in the other run. What asking would still mend comes first.
_UNASKED: dict[str, tuple[AbsenceReason, str]] = {
    "waiting": ("not yet asked", "still waits"),
    "held_back": ("held back", "was held back"),
    "failed": ("no answer", "failed"),
    "refused": ("no answer", "was refused"),
}


@dataclass(frozen=True)
class Absence:
    """Why a run lacks an entity."""

    entity: str
    reason: AbsenceReason
    related: str | None
    """The parent, or the lookalike, that the reason rests on."""
    detail: str


@dataclass(frozen=True)
class OneSided:
    """The entities that `run` has and `other` lacks, shallowest first."""

    run: str
    other: str
    reasons: dict[AbsenceReason, int]
    absences: list[Absence]


@dataclass(frozen=True)
class HeldTriple:
    """A triple about one entity, and the runs that hold it."""

    predicate: str
    object: str
    runs: list[str]


@dataclass(frozen=True)
class SharedTriples:
    """One entity's triples across runs."""

    entity: str
    shared_matrix: list[list[int]]
    by_triple: list[HeldTriple]


def one_sided(runs: Mapping[str, Run], name: str, other: str, only: str | None = None) -> OneSided:
    """Explain all the entities that the other run lacks, or just the one that `only` names."""
    own, theirs = runs[name], runs[other]
    lacking = sorted(
        (entity.depth is None, entity.depth, entity.name)
        for entity in (own.entities() if only is None else [own.entity(only)])
        if entity and not theirs.entity(entity.name)
    )
    explainer = _Explainer(own, theirs)
    absences = []
    with progress.step(f"Explaining the entities of {name}", len(lacking), "entities") as advance:
        for *_, entity in lacking:
            absences.append(Absence(entity, *explainer.explain(entity)))
            advance(1)
    counts = Counter(absence.reason for absence in absences)
    reasons = {reason: counts[reason] for reason in get_args(AbsenceReason)}
    return OneSided(name, other, reasons, absences)


def shared_triples(runs: Mapping[str, Run], entity: str) -> SharedTriples:
    """Set the runs' triples about one entity side by side."""
    names = list(runs)
    held: dict[Triple, tuple[int, ...]] = {}
    for position, run in enumerate(runs.values()):
        for fact in run.facts(subject=entity):
            held[fact.triple] = (*held.get(fact.triple, ()), position)
    if not held and not any(run.entity(entity) for run in runs.values()):
        if titles := namesakes_among(list(runs.values()), entity):
            raise choice_among(entity, titles, "these runs")
        near = next(filter(None, (Lookalikes(run).of(entity) for run in runs.values())), None)
        remedy = f"did you mean {near!r}?" if near else "check its spelling."
        raise NotFound(f"No run has the entity {entity!r}; {remedy}")
    note_namesakes(entity, list(runs.values()))
    triples = [
        HeldTriple(triple.predicate, triple.object, [names[at] for at in held[triple]])
        for triple in sorted(held, key=lambda each: (-len(held[each]), each))
    ]
    return SharedTriples(entity, shared_counts(Counter(held.values()), len(runs)), triples)


class _Explainer:
    """Says why the other run lacks entities of the own one."""

    def __init__(self, own: Run, other: Run) -> None:
        self._own, self._other = own, other
        self._lookalikes, self._seeds = Lookalikes(other), set(own.meta.seeds)
        # A hub is asked about once for each of its neighbours.
        self._pointing_to = lru_cache(_REMEMBERED)(_pointing_to)
        self._count_there = lru_cache(_REMEMBERED)(other.count_facts)

    def explain(self, entity: str) -> Explanation:
        if label_of(self._other, entity) is False:
            return "classified differently", None, "it is a literal there"
        if self._other.count_facts(object=entity):
            if self._other.ending == "finished":
                return "classified differently", None, "it is an object with no label there"
            return "not yet asked", None, "it waits for its label there"
        links = _links_to(entity, self._own)
        if (twin := self._lookalikes.of(entity)) and self._are_namesakes(entity, twin):
            twin = None
        if twin := twin or self._rewording(entity, links):
            return "fuzzy match", twin, f"it is {twin!r} there"
        if links:
            return self._by_parents(links)
        return "no parent", None, "it is a seed" if entity in self._seeds else "no fact leads to it"

    def _are_namesakes(self, first: str, second: str) -> bool:
        return are_namesakes(first, second, [self._own, self._other])

    def _rewording(self, entity: str, links: Links) -> str | None:
        """An entity that takes this one's place under a parent, with words added or left out."""
        ranks, found = {parent: rank for rank, parent in enumerate(links)}, []
        for name in self._lookalikes.extending(entity) if links else ():
            here, there = (self._pointing_to(run, name) for run in (self._own, self._other))
            if name not in links and entity not in here and not self._are_namesakes(entity, name):
                parents = (each for each in ranks.keys() & there.keys() if each not in here)
                found += [(ranks[parent], there[parent], name) for parent in parents]
        return min(found)[-1] if found else None

    def _by_parents(self, links: Links) -> Explanation:
        present = [found for parent in links if (found := self._other.entity(parent))]
        for state, (reason, what) in _UNASKED.items():
            if parent := next((each for each in present if each.state == state), None):
                why = f" ({parent.reason})" if parent.reason else ""
                return reason, parent.name, f"its parent {parent.name!r} {what} there{why}"
        if present:
            name, predicate = present[0].name, links[present[0].name]
            if predicate is None:
                return "missing predicate", name, f"its parent {name!r} does not lead to it there"
            count = self._count_there(subject=name, predicate=predicate)
            has = "other objects for" if count else "no"
            return "missing predicate", name, f"its parent {name!r} has {has} {predicate!r} there"
        for name in links:
            if label_of(self._other, name) is False and self._own.entity(name):
                return "classified differently", name, f"its parent {name!r} is a literal there"
        name, *more = links
        which = f"parents {name!r} and {len(more)} more are" if more else f"parent {name!r} is"
        return "missing parent", name, f"its {which} not there"


def _links_to(entity: str, run: Run) -> Links:
    facts = sorted(run.facts(object=entity), key=lambda f: (f.depth is None, f.depth, f.triple))
    links: dict[str, str | None] = {
        fact.asked_subject: fact.predicate for fact in facts if fact.asked_subject != entity
    }
    if (found := run.entity(entity)) and found.parent and found.parent != entity:
        links.setdefault(found.parent, None)
    return links


def _pointing_to(run: Run, name: str) -> dict[str, int]:
    """The subjects that have this object, each with the number of its first such fact."""
    return {fact.subject: fact.id for fact in sorted(run.facts(object=name), key=lambda f: -f.id)}
