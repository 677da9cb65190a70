"""A schema for a run: its main classes, and its main relations with all that the run shows."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import TypeVar

from lmkb.conflicts.background import Background
from lmkb.conflicts.learning import learn
from lmkb.conflicts.values import are_distinct
from lmkb.consolidation.cluster import Cluster
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.pool import pool_facts
from lmkb.core.languages import base_language
from lmkb.core.names import canonical
from lmkb.core.records import Fact
from lmkb.induction.value_types import value_type
from lmkb.induction.wordings import inverses, merge_synonyms
from lmkb.schemas.conformer import Conformer
from lmkb.schemas.schema import VALUE_TYPES, Class, Predicate, Schema
from lmkb.schemas.spellings import loose_key, spelling_key
from lmkb.store.run import Run

T = TypeVar("T")

SAMPLED_FACTS = 50_000
"""A larger run is judged by a sample of its subjects, which has about so many."""

_MOST_OF_A_SUBJECT = 10_000
_COVERED = 0.85
"""The share of the facts that the main classes, and the main predicates, are to cover."""
_FEW = 10
"""So many classes or predicates are quickly read, and none of them is left out."""
_MOST_CLASSES = 100
_MOST_PREDICATES = 300
_NEARLY_ALL = 0.9
_FEWEST_MEMBERS = 2


def propose(run: Run) -> Schema:
    """A schema that keeps most of a run's facts, in a third of its predicates or fewer."""
    graph = pool_facts(run, _sample(run))
    classes = _classes(graph)
    merge_synonyms(graph)
    conformer = Conformer(Schema(classes, {}), run.class_predicate)
    candidates = [
        each
        for each in graph.predicates.clusters()
        if each.size and canonical(each.name) and not any(map(conformer.sense_of, each.uses))
    ]
    turned = defaultdict[Cluster, list[Cluster]](list)
    for inverse, predicate in (found := inverses(graph, candidates)).items():
        turned[predicate].append(inverse)
    sizes = {
        each: sum(part.size for part in (each, *turned[each]))
        for each in candidates
        if each not in found
    }
    # The predicate that gives classes is one of the third.
    most = min(run.count("predicates") // 3 - 1, _MOST_PREDICATES)
    evidence = _Evidence(run, graph, conformer.class_named)
    predicates = [evidence.predicate(each, turned[each]) for each in _main(sizes, most)]
    return Schema(classes, {each.name: each for each in predicates})


def _sample(run: Run) -> Iterator[Fact]:
    """The facts of some subjects. The first is always among them, since it may be the only one."""
    every = math.ceil(run.count("triples") / SAMPLED_FACTS)
    for place, (subject, facts) in enumerate(groupby(run.facts(), attrgetter("subject"))):
        if not place or zlib.crc32(subject.encode()) % every == 0:
            yield from islice(facts, _MOST_OF_A_SUBJECT)


def _main(sizes: dict[T, int], most: int) -> list[T]:
    """The largest, until they cover most facts. Ties keep their order."""
    chosen: list[T] = []
    missing = _COVERED * sum(sizes.values())
    for each, size in Counter(sizes).most_common(max(most, _FEW)):
        if missing <= 0 and len(chosen) >= _FEW:
            break
        chosen.append(each)
        missing -= size
    return chosen


def _classes(graph: Graph) -> dict[str, Class]:
    """The main classes, each under the commonest of its spellings."""
    facts = (edge for each in graph.predicates.clusters() for edge in each.edges())
    members = Counter(
        sorted(canonical(edge.object.name) for edge in facts if graph.gives_class(edge))
    )
    spellings = defaultdict[str, list[str]](list)
    for spelling, _ in members.most_common():
        if spelling:
            spellings[loose_key(spelling)].append(spelling)
    sizes = {tuple(names): sum(members[name] for name in names) for names in spellings.values()}
    classes = [
        Class(
            name.title() if name in VALUE_TYPES else name, synonyms=_spelt_otherwise(name, others)
        )
        for name, *others in _main(sizes, _MOST_CLASSES)
    ]
    return {each.name: each for each in classes}


def _spelt_otherwise(name: str, others: Sequence[str]) -> tuple[str, ...]:
    return tuple(other for other in others if spelling_key(other) != spelling_key(name))


class _Evidence:
    """What a run shows of each relation."""

    def __init__(self, run: Run, graph: Graph, class_named: Callable[[str], str | None]) -> None:
        self._graph, self._class_named = graph, class_named
        self._language = base_language(run.meta.language)
        self._background = Background(run)
        self._learnt = learn([self._background])

    def predicate(self, relation: Cluster, turned: Sequence[Cluster]) -> Predicate:
        """The entry of a relation, and of those that are its inverse."""
        pairs = [(edge.subject, edge.object) for edge in relation.edges()]
        pairs += [(edge.object, edge.subject) for each in turned for edge in each.edges()]
        type = value_type(relation.uses, [value.name for _, value in pairs], self._language)
        is_figure = type not in ("text", "boolean")
        if type == "text":
            type = self._common_class([value for _, value in pairs]) or type
        return Predicate(
            canonical(relation.name),
            of=self._common_class([subject for subject, _ in pairs]),
            type=type,
            one=True if self._takes_one(relation, pairs, is_figure=is_figure) else None,
            synonyms=tuple(x for x in _wordings([relation]) if x != canonical(relation.name)),
            inverse=_wordings(turned),
        )

    def _common_class(self, things: Collection[Cluster]) -> str | None:
        """The class of nearly all that have any, if most of them do."""
        known = [classes for thing in things if (classes := self._graph.classes_of(thing))]
        counts = Counter(
            name
            for classes in known
            for name in {self._class_named(each.name) for each in classes}
            if name
        )
        if not counts or len(known) < max(_FEWEST_MEMBERS, len(things) / 2):
            return None
        name = max(sorted(counts), key=counts.__getitem__)
        return name if counts[name] >= _NEARLY_ALL * len(known) else None

    def _takes_one(
        self, relation: Cluster, pairs: Sequence[tuple[Cluster, Cluster]], *, is_figure: bool
    ) -> bool:
        """Whether `check` holds it to one value, and the facts of all its wordings mostly agree."""
        senses = (each for wording in relation.uses for each in self._background.senses[wording])
        if not any(
            known in self._learnt
            or (known.one in ("always", "at a time") and (known.values == "figure") == is_figure)
            for known, is_inverse in senses
            if not is_inverse
        ):
            return False
        ordered = sorted((subject.name, value.name) for subject, value in pairs)
        values = [[value for _, value in own] for _, own in groupby(ordered, lambda pair: pair[0])]
        agreeing = sum(
            not any(are_distinct(first, other, self._language) for other in others)
            for first, *others in values
        )
        return agreeing >= _NEARLY_ALL * len(values)


def _wordings(relations: Collection[Cluster]) -> tuple[str, ...]:
    """Their names, the most used first."""
    uses = {canonical(name): count for each in relations for name, count in each.uses.items()}
    return tuple(sorted(filter(None, uses), key=lambda name: (-uses[name], name)))
