import random
from collections import Counter
from pathlib import Path

import pytest

import lmkb
from lmkb.measure.forecast import Forecast, forecast_of
from tests.support.cli import cli
from tests.support.numbered import table
from tests.support.runs import small_run


def forecast(*sets):
    held = Counter(
        tuple(at for at, each in enumerate(sets) if item in each) for item in set().union(*sets)
    )
    return forecast_of(held, len(sets))


def test_five_published_runs_foretell_ten(shared):
    runs = sorted(shared.glob("data/minigptkb/dax40/*.db"))[:5]
    found = lmkb.compare(runs, lexical=True).categories
    in_ten = {"entities": 717, "literals": 1585, "predicates": 713, "triples": 5999}
    for category, truth in in_ten.items():
        assert found[category].forecast.at_twice_the_runs == pytest.approx(truth, rel=0.1)


@pytest.mark.parametrize("runs", [2, 3, 8])
def test_it_foretells_samples_of_a_known_population(runs):
    draw = random.Random(runs)
    samples = [{x for x in range(20_000) if draw.random() < 0.15} for _ in range(2 * runs)]
    found, seen, following = forecast(*samples[:runs]), set().union(*samples[:runs]), samples[runs]
    assert found.seen == len(seen)
    assert found.next_run_seen == pytest.approx(len(following & seen) / len(following), abs=0.03)
    assert found.next_run_new == pytest.approx(len(following - seen), rel=0.1)
    assert found.at_twice_the_runs == pytest.approx(len(set().union(*samples)), rel=0.03)


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        ([range(9)] * 2, Forecast(9, 1, 0, 9)),
        ([range(9)] * 3, Forecast(9, 1, 0, 9)),
        ([range(9), range(9), range(10)], Forecast(10, 1, 0, 10)),
        ([range(100), range(100, 200)], Forecast(200, pytest.approx(0.01, abs=0.001), 99, 397)),
        ([range(100), ()], Forecast(100, pytest.approx(0.02, abs=0.001), 49, 197)),
        ([(), ()], Forecast(0, None, 0, 0)),
        ([range(9)], Forecast(9, None, None, None)),
    ],
    ids=["twins", "triplets", "one extra", "disjoint", "one empty", "all empty", "a lone run"],
)
def test_degenerate_runs(sets, expected):
    assert forecast(*sets) == expected


def test_a_forecast_stays_within_its_bounds():
    draw = random.Random(0)
    for _ in range(500):
        sets = [draw.sample(range(12), draw.randint(0, 6)) for _ in range(draw.randint(2, 5))]
        found = forecast(*sets)
        assert found.seen + found.next_run_new <= found.at_twice_the_runs <= 2 * found.seen
        assert not found.seen or 0 <= found.next_run_seen <= 1


def test_it_is_in_the_text_the_json_and_the_report():
    command = "compare", table("a", range(100)), table("b", range(50, 150)), "--lexical"
    assert cli(*command, "--json").json["categories"]["triples"]["forecast"] == {
        "seen": 150,
        "next_run_seen": 0.75,
        "next_run_new": 25,
        "at_twice_the_runs": 188,
    }
    printed = cli(*command, "--report", "report.html").out
    assert "Triples 150 75.0% 25 188" in " ".join(printed.split())
    assert "From only 2 runs it is rough" in printed
    assert "With 4 runs there would be about 188." in Path("report.html").read_text("utf-8")
    assert "In 4 runs" not in cli(*command, "--format", "csv").out
    assert "Triples,150,75.0,25,188" in cli(*command, "--format", "csv", "--forecast").out


def test_near_copies_and_empty_runs_are_no_ground_for_it():
    twins = table("a", range(30)), table("b", range(30))
    assert "near copies among the runs make it too low" in cli("compare", *twins, "--lexical").out
    empty = [small_run(Path(name), {"Ur": []}) for name in ("c.db", "d.db")]
    printed = cli("compare", *empty, "--lexical", "--report", "report.html").out
    assert "Triples 0 - 0 0" in " ".join(printed.split())
