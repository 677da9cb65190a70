"""Choosing as much of an entity's surroundings as fits in a picture."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.store.run import Run

_FIRST_HOP, _INCOMING, _SECOND_HOP, _PER_NEIGHBOUR = 24, 14, 26, 3
_PER_PREDICATE = 8


@dataclass
class Branch:
    """A node of the picture's tree. Names and predicates alternate on the way outwards."""

    text: str
    kind: Literal["middle", "entity", "literal", "predicate", "more"]
    children: list["Branch"] = field(default_factory=list)

    @property
    def is_name(self) -> bool:
        """Whether it stands for a subject or an object."""
        return self.kind not in ("predicate", "more")


def neighbourhood(run: Run, name: str, where: FactFilter, hops: int) -> tuple[Branch, Branch]:
    """The facts that point to a name, and those that lead away from it."""
    incoming = _branches(run.facts(where, object=name), _INCOMING, inwards=True)
    outgoing = _branches(run.facts(where, subject=name), _FIRST_HOP)
    if hops > 1:
        entities = {x.text: x for p in outgoing for x in p.children if x.kind == "entity"}
        entities.pop(name, None)
        room = _SECOND_HOP
        for neighbour in entities.values():
            most = min(room, _PER_NEIGHBOUR, max(2, _SECOND_HOP // len(entities)))
            onward = (f for f in run.facts(where, subject=neighbour.text) if f.object != name)
            neighbour.children = _branches(onward, most, counted=False)
            room -= sum(len(predicate.children) for predicate in neighbour.children)
    return Branch(name, "middle", incoming), Branch(name, "middle", outgoing)


def _branches(
    facts: Iterable[Fact], most: int, *, inwards: bool = False, counted: bool = True
) -> list[Branch]:
    """At most so many facts, taken from each predicate in turn, and a count of the others."""
    totals: Counter[str] = Counter()
    candidates: list[tuple[int, Fact]] = []
    for fact in facts:
        if fact.predicate in totals or len(totals) < most:
            turn = totals[fact.predicate]
            if turn < _PER_PREDICATE:
                candidates.append((turn, fact))
        elif not counted:
            break
        totals[fact.predicate] += 1
    branches: dict[str, Branch] = {}
    for _, fact in sorted(candidates, key=lambda each: each[0])[:most]:
        branch = branches.setdefault(fact.predicate, Branch(fact.predicate, "predicate"))
        name = fact.subject if inwards else fact.object
        branch.children.append(Branch(name, "entity" if inwards or fact.is_entity else "literal"))
    rest = totals.total() - sum(len(branch.children) for branch in branches.values())
    if counted and rest > 0:
        return [*branches.values(), Branch(f"and {rest:,} more", "more")]
    return list(branches.values())
