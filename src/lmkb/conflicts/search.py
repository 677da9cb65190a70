"""The search for conflicts of every kind. The rest of lmkb calls only this module."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lmkb.conflicts.background import Background
from lmkb.conflicts.chronology import ends_before_starts, impossible_parents
from lmkb.conflicts.conflict import Conflict
from lmkb.conflicts.cycles import cycles
from lmkb.conflicts.one_value import rival_values, several_values
from lmkb.conflicts.orders import Graph
from lmkb.conflicts.relations import senses_of
from lmkb.conflicts.schemas import declared_by, wrong_types
from lmkb.conflicts.vocabulary import ORDERS, Declaration
from lmkb.core.records import Fact
from lmkb.schemas.schema import Schema, schema_of
from lmkb.store.run import Run

MOST_IN_PASSING = 25_000
"""Facts. A run of this size is checked in a second or two."""


def find_conflicts(
    *runs: Run, declared: Sequence[Declaration] = (), schema: Schema | None = None
) -> Iterator[Conflict]:
    """The conflicts within each run, and then those between the runs.

    What is `declared` of a relation outranks the vocabulary, and what the runs show. So does a
    `schema`, which is by default the one that each run conforms to.
    """
    backgrounds = [
        Background(run, [*declared, *declared_by(schema or schema_of(run), run)]) for run in runs
    ]
    all_reversed: set[str] = set()
    for run in backgrounds:
        graphs, reversed_wordings = [], set[str]()
        for order in ORDERS:
            whole = Graph(run, order)
            turned = whole.reversed_wordings()
            reversed_wordings |= turned
            graphs.append(Graph(run, order, whole.wordings - turned))
            # Whichever way a wording is meant, its own facts cannot lead in a circle.
            graphs += [Graph(run, order, {wording}) for wording in sorted(turned)]
        all_reversed |= reversed_wordings
        yield from several_values(run, reversed_wordings)
        for graph in graphs:
            yield from cycles(graph)
        yield from ends_before_starts(run)
        for graph in graphs:
            if graph.order.name == "descent" and graph.wordings.isdisjoint(reversed_wordings):
                yield from impossible_parents(graph)
        if schema:
            yield from wrong_types(run, schema)
    if len(backgrounds) > 1:
        yield from rival_values(backgrounds, all_reversed)


def known_to_take_one(run: Run) -> dict[str, bool]:
    """Whether a predicate takes one value, for those of the run whose wording settles that."""
    return {
        wording: sense.relation.one != "never" and not sense.is_inverse
        for wording, (sense, *_) in senses_of(run, ()).items()
        if sense.relation.one != "learnt"
    }


def conflicts_by_fact(run: Run) -> dict[int, list[Conflict]] | None:
    """Each fact's conflicts by its number, for a page. None where that would take too long."""
    if run.count("triples") > MOST_IN_PASSING:
        return None
    by_fact: dict[int, list[Conflict]] = {}
    for conflict in find_conflicts(run):
        for fact in conflict.facts:
            by_fact.setdefault(fact.id, []).append(conflict)
    return by_fact


def conflicts_of(
    facts: Iterable[Fact], by_fact: Mapping[int, list[Conflict]] | None
) -> list[Conflict] | None:
    """Those of `conflicts_by_fact` in which one of these facts takes part, each once."""
    if by_fact is None:
        return None
    return list({id(each): each for fact in facts for each in by_fact.get(fact.id, ())}.values())
