import pytest

from tests.support.conflicts import assert_one_conflict, conflicts_in


@pytest.mark.parametrize(
    "lines",
    [
        ["Al | born | 1955", "Al | died | 1879"],
        ["Al | birthDate | 1900-05-02", "Al | date of death | 1 May 1900"],
        ["Al | birthYear | 323 BC", "Al | deathYear | 356 BCE"],
        ["Al | born | AD 14", "Al | died | 63 BC"],
        ["Al | born | -44", "Al | died | -100"],
        ["Al | born | 5th century BC", "Al | died | 7th century BC"],
        ["Al | founded | 1990", "Al | dissolved | 1950"],
        ["Al | reignStart | 1750 BC", "Al | reignEnd | 1792 BC"],
        ["Al | startDate | 1945", "Al | endYear | 1939"],
        ["Al | father | Bo", "Al | born | 1900", "Bo | born | 1930"],
        ["Bo | child | Al", "Al | born | 400 BC", "Bo | born | 380 BC"],
        ["Al | mother | Bo", "Al | born | 1900", "Bo | died | 1850"],
    ],
)
def test_dates_in_an_impossible_order(lines):
    conflict = assert_one_conflict("date_order", *lines)
    assert all(line.split(" | ")[2] in conflict.reason for line in lines)


@pytest.mark.parametrize(
    "lines",
    [
        ["Al | born | 356 BC", "Al | died | 323 BC"],
        ["Al | born | 63 BC", "Al | died | AD 14"],
        ["Al | born | 356", "Al | died | 323"],
        ["Al | born | 1810", "Al | died | 1750 BC"],
        ["Al | born | 1810", "Al | died | 1750", "Al | reign | 1792–1750 BC"],
        ["Al | born | 5 May 1900", "Al | died | 1900"],
        ["Al | born | c. 1800 BC", "Al | died | 1830 BC"],
        ["Al | reignStart | 1950", "Al | warEnd | 1945"],
        ["Al | father | Bo", "Al | born | 1901", "Bo | born | 1870", "Bo | died | 1900"],
        ["Al | grandfather | Bo", "Al | born | 1900", "Bo | born | 1800", "Bo | died | 1850"],
        ["Al | parent | Bo", "Al | founded | 1900", "Bo | founded | 1990"],
    ],
)
def test_dates_that_can_be_in_order(lines):
    assert conflicts_in(*lines) == []


def test_a_bare_year_may_be_bc_in_a_run_on_antiquity():
    ancient = [f"King {n} | crowned | {600 + n} BC" for n in range(25)]
    assert conflicts_in("Al | born | 1810", "Al | died | 1750", *ancient) == []


def test_dates_show_that_a_run_means_parent_the_other_way_round():
    def family(predicate):
        for n in range(4):
            yield f"Elder {n} | {predicate} | Heir {n}"
            yield from (f"Elder {n} | born | 1900", f"Heir {n} | born | 1930")

    assert conflicts_in(*family("parent")) == []
    assert len(conflicts_in(*family("hasParent"))) == 4
