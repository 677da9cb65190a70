"""Graphs of about a given number of facts, each large in one way. The first subject is the seed."""

import math
import random

from benchmarks.score_scale import name


def named(number):
    return name(random.Random(number))


def day(number):
    return f"{1000 + number % 900}-{number % 11 + 1:02}-{number % 23 + 1:02}"


def hub(facts):
    """One subject with very many objects under a few predicates, and links back to it."""
    for number in range(facts // 4):
        yield "Hub", "child", named(number)
        yield "Hub", "birthDate", day(number)
        yield "Hub", "birthPlace", f"{named(number + facts)} Town"
        yield named(number), "father", "Hub"


def chain(facts):
    """One line of successors."""
    for number in range(facts // 3):
        yield named(number), "successor", named(number + 1)
        yield named(number), "instanceOf", "king"
        yield named(number), "birthDate", day(number)


def clique(facts):
    """Each entity is linked to every other, half of the time in a way that forbids a cycle."""
    size = math.isqrt(facts)
    for first in range(size):
        for second in range(size):
            yield named(first), "partOf" if (first + second) % 2 else "relatedTo", named(second)


def predicates(facts):
    """Each predicate occurs twice, in a tree of entities."""
    for number in range(facts):
        subject, predicate = number // 10, f"has{named(number % (facts // 2)).replace(' ', '')}"
        value = named(number // 5 + 1) if number % 5 == 0 else day(number)
        yield named(subject), predicate, value


def classes(facts):
    """Each class has two members, and shares its last word with many others."""
    for number in range(facts // 4):
        yield named(number), "instanceOf", f"{named(facts + number // 2).lower()} city"
        yield named(number), "founded", day(number)
        yield named(number), "twinnedWith", named(2 * number + 1)
        yield named(number), "twinnedWith", named(2 * number + 2)


def namesakes(facts):
    """All entities have one name, and differ in the brackets after it."""

    def title(number):
        return f"Springfield ({named(number)})"

    for number in range(facts // 4):
        yield title(number), "near", title(2 * number + 1)
        yield title(number), "near", title(2 * number + 2)
        yield title(number), "instanceOf", "city"
        yield title(number), "founded", day(number)


SHAPES = {each.__name__: each for each in (hub, chain, clique, predicates, classes, namesakes)}
