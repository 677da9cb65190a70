"""Branches that go on and on while saying nothing, or nothing about the topic."""

from collections.abc import Callable

from lmkb.core.records import Entity
from lmkb.crawler.guards.guard import Context
from lmkb.store.graph_queries import GraphQueries
from lmkb.text.series import in_one_series

_BARREN_GENERATIONS = 5
_DRIFT_GENERATIONS = 6
"""One more than the longest such stretch in the published runs that ended by themselves."""
_CORE_DEPTH = 2
_CHAIN_WEIGHT = 0.25
"""A subject with one child costs little, as in a list of kings, and so counts for less."""


def barren(entity: Entity, context: Context) -> str | None:
    """Generation after generation has brought new names, and no other news."""

    def only_names(subject: str) -> bool:
        return all(is_child for _, is_child in context.graph.new_objects(subject))

    return "barren" if _persists(only_names, _BARREN_GENERATIONS, entity, context.graph) else None


def drift(entity: Entity, context: Context) -> str | None:
    """Generation after generation has mentioned no entity near the seeds."""

    def off_topic(subject: str) -> bool:
        return not context.graph.mentions_entity_within(subject, _CORE_DEPTH)

    if not context.settings.topic or (entity.depth or 0) <= _CORE_DEPTH + _DRIFT_GENERATIONS:
        return None
    return "drift" if _persists(off_topic, _DRIFT_GENERATIONS, entity, context.graph) else None


def _persists(
    symptom: Callable[[str], bool], generations: int, entity: Entity, graph: GraphQueries
) -> bool:
    if (entity.depth or 0) <= generations:
        return False
    weight = 0.0
    for ancestor in graph.ancestors(entity):
        if ancestor.parent is None or not symptom(ancestor.name):
            return False
        if in_one_series(ancestor.name, ancestor.parent):
            return False  # a series is judged as a family
        weight += 1 if graph.children(ancestor.name) > 1 else _CHAIN_WEIGHT
        if weight >= generations:
            return True
    return False
