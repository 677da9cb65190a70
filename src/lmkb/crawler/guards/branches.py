"""Branches that go on and on while saying nothing, or nothing about the topic."""

from collections.abc import Callable

from lmkb.core.records import Entity
from lmkb.crawler.guards.numerals import in_one_series
from lmkb.store.shape import Shape

_BARREN_GENERATIONS = 5
_ADRIFT_GENERATIONS = 6
"""One more than the longest such stretch in the published runs that ended by themselves."""
_CORE_DEPTH = 2
_CHAIN_WEIGHT = 0.25
"""A subject with one child costs little, as in a list of kings, and so counts for less."""


def is_barren(entity: Entity, shape: Shape) -> bool:
    """Generation after generation has brought new names, and no other news."""

    def only_names(subject: str) -> bool:
        return all(is_child for _, is_child in shape.new_objects(subject))

    return _persists(only_names, _BARREN_GENERATIONS, entity, shape)


def is_adrift(entity: Entity, shape: Shape) -> bool:
    """Generation after generation has mentioned no entity near the seeds."""

    def off_topic(subject: str) -> bool:
        return not shape.mentions_entity_within(subject, _CORE_DEPTH)

    deep_enough = (entity.depth or 0) > _CORE_DEPTH + _ADRIFT_GENERATIONS
    return deep_enough and _persists(off_topic, _ADRIFT_GENERATIONS, entity, shape)


def _persists(
    symptom: Callable[[str], bool], generations: int, entity: Entity, shape: Shape
) -> bool:
    if (entity.depth or 0) <= generations:
        return False
    weight = 0.0
    for forebear in shape.forebears(entity):
        if forebear.parent is None or not symptom(forebear.name):
            return False
        if in_one_series(forebear.name, forebear.parent):
            return False  # a series is judged as a family
        weight += 1 if shape.children(forebear.name) > 1 else _CHAIN_WEIGHT
        if weight >= generations:
            return True
    return False
