from graphlib import CycleError, TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.conflicts import assert_one_conflict, conflicts_in


@pytest.mark.parametrize(
    "lines",
    [
        ["Al | father | Al"],
        ["Al | father | Bo", "Bo | father | Al"],
        ["Al | father | Bo", "Al | fatherOf | Bo"],
        ["Al | mother | Bo", "Cy | hasChild | Bo", "Cy | sonOf | Al"],
        ["Al | successor | Bo", "Al | predecessor | Bo"],
        ["Al | succeededBy | Bo", "Cy | precededBy | Bo", "Al | follows | Cy"],
        ["Al | partOf | Bo", "Al | hasPart | Bo"],
        ["Al | locatedIn | Bo", "Bo | is part of | Al"],
        ["Al | parentCompany | Bo", "Al | subsidiary | Bo"],
        ["Al | subclassOf | Bo", "Bo | subclassOf | Al"],
    ],
)
def test_facts_that_lead_in_a_circle(lines):
    beside = ["Zed | father | Al", "Al | spouse | Bo"]
    assert "Al" in assert_one_conflict("cycle", *lines, beside=beside).reason


@pytest.mark.parametrize(
    "lines",
    [
        ["Al | father | Bo", "Bo | child | Al", "Bo | fatherOf | Al", "Al | sonOf | Bo"],
        ["Al | spouse | Bo", "Bo | spouse | Al", "Al | borders | Bo", "Bo | borders | Al"],
        ["Al | father | Bo", "Bo | predecessor | Al"],
        ["Al | parent | Bo", "Al | parent | Cy", "Bo | parent | Di", "Cy | parent | Di"],
        ["Al | successor | Unknown", "Al | predecessor | Unknown"],
        ["Luxembourg | locatedIn | Luxembourg"],
        ["Day | followedBy | Night", "Night | followedBy | Day", "Night | instanceOf | phase"],
        [
            *("Cleveland | predecessor | Arthur", "Cleveland | successor | Harrison"),
            *("Cleveland | predecessor | Harrison", "Cleveland | successor | McKinley"),
        ],
    ],
)
def test_facts_that_only_seem_to(lines):
    assert conflicts_in(*lines) == []


def test_a_wording_that_the_run_means_the_other_way_round():
    lines = [
        f"Elder {n} | {predicate} | Heir {n}{child}"
        for n in range(3)
        for child in range(2)
        for predicate in ("father", "fatherOf")
    ]
    assert_one_conflict("cycle", "Al | father | Bo", "Bo | father | Al", beside=lines)


def test_a_long_circle_is_one_conflict_with_a_short_reason():
    lines = [f"King {n} | successor | King {(n + 1) % 3000}" for n in range(3000)]
    assert len(assert_one_conflict("cycle", *lines).reason) < 200


def has_cycle(edges):
    sorter = TopologicalSorter()
    for lower, upper in edges:
        sorter.add(lower, upper)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


@settings(max_examples=25)
@given(st.sets(st.tuples(*[st.sampled_from("BCDEFGH")] * 2), min_size=1, max_size=16))
def test_each_conflict_is_a_circle_and_none_is_left_without_them(edges):
    found = conflicts_in(*(f"{lower} | partOf | {upper}" for lower, upper in sorted(edges)))
    circles = [{(fact.subject, fact.object) for fact in each.facts} for each in found]
    for circle in circles:
        assert has_cycle(circle)
        assert not any(has_cycle(circle - {edge}) for edge in circle)
    assert not has_cycle(edges.difference(*circles))
