"""Different values where one is possible: within a run, and between runs."""

from collections.abc import Callable, Collection, Iterator, Sequence

from lmkb.conflicts.background import Background
from lmkb.conflicts.conflict import Conflict
from lmkb.conflicts.learning import Usage, learn
from lmkb.conflicts.relations import Relation
from lmkb.conflicts.subjects import Value, subjects
from lmkb.conflicts.values import Rivalry
from lmkb.core.wording import listed

_MOST_COMPARED = 12
"""Each value is compared with so many others, at most."""
_LIST_FROM = 4
"""A run that gives so many values for a predicate that was only learnt means them as a list."""


def several_values(run: Background, ignored: Collection[str]) -> Iterator[Conflict]:
    """Where a run gives a subject values that exclude each other."""
    for subject, relation, usage, values in _candidates([run], ignored):
        if usage and len({value.text for value in values}) >= _LIST_FROM:
            continue
        if rivals := _rivals(values, Rivalry(subject, relation, [run]).are_rivals):
            reason = (
                f"{subject} has different values for {_name(relation, rivals)} "
                f"({_texts(rivals)}), but {_why_one(relation, usage)}."
            )
            yield Conflict("several_values", reason, [value.fact for value in rivals])


def rival_values(runs: Sequence[Background], ignored: Collection[str]) -> Iterator[Conflict]:
    """Where runs give a subject values that exclude each other, and no one run gives both."""
    for subject, relation, usage, values in _candidates(runs, ignored):
        if rivals := _rivals_between_runs(subject, relation, values):
            reason = (
                f"The runs give {subject} different values for {_name(relation, rivals)} "
                f"({_texts(rivals)}), but {_why_one(relation, usage)}."
            )
            yield Conflict("rival_values", reason, [value.fact for value in rivals])


def _candidates(
    runs: Sequence[Background], ignored: Collection[str]
) -> Iterator[tuple[str, Relation, Usage | None, list[Value]]]:
    """Each subject that has more than one fact for a relation that takes one value."""
    learnt = learn(runs, ignored)

    def takes_one(relation: Relation) -> bool:
        return relation.one in ("always", "at a time") or relation in learnt

    for subject, values in subjects(runs, takes_one, ignored):
        for relation, given in values.items():
            if len(given) > 1:
                yield subject, relation, learnt.get(relation), given


def _rivals_between_runs(subject: str, relation: Relation, values: list[Value]) -> list[Value]:
    holders: dict[str, set[Background]] = {}
    for value in values:
        holders.setdefault(value.text, set()).add(value.source)
    rivalry = Rivalry(subject, relation, list(dict.fromkeys(value.source for value in values)))

    def are_rivals(first: str, second: str) -> bool:
        return holders[first].isdisjoint(holders[second]) and rivalry.are_rivals(first, second)

    return _rivals(values, are_rivals)


def _rivals(values: list[Value], are_rivals: Callable[[str, str], bool]) -> list[Value]:
    """Those of the values that have a rival among them."""
    texts = list(dict.fromkeys(value.text for value in values))
    found: set[str] = set()
    for at, first in enumerate(texts[:_MOST_COMPARED]):
        for second in texts[at + 1 :]:
            if not found.issuperset((first, second)) and are_rivals(first, second):
                found.update((first, second))
    return [value for value in values if value.text in found]


def _name(relation: Relation, values: list[Value]) -> str:
    return relation.name or values[0].row[1]


def _texts(values: list[Value]) -> str:
    return listed([f"“{text.strip()}”" for text in dict.fromkeys(value.text for value in values)])


def _why_one(relation: Relation, usage: Usage | None) -> str:
    if usage:
        return f"{usage.with_one:,} of the {usage.subjects:,} subjects with it have only one"
    return "only one can hold at a time" if relation.one == "at a time" else "it can have only one"
