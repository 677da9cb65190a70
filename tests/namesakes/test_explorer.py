"""The explorer's pages across runs that gave their namesakes other titles."""

import pytest

import lmkb
from tests.namesakes.world import GOD, PLANET
from tests.web.client import fetch


@pytest.fixture
def explorer(runs):
    with lmkb.serve(runs, port=0, wait=False) as started:
        yield started


@pytest.mark.parametrize(
    ("run", "name", "side_by_side"),
    [
        ("sky", "Mercury", ["Mercury", PLANET]),
        ("myth", "Mercury", [GOD, "Mercury"]),
        ("sky", PLANET, ["Mercury", PLANET]),
    ],
)
def test_the_comparison_pairs_subjects_and_objects_by_description(
    explorer, run, name, side_by_side
):
    view = fetch(explorer, f"runs/{run}/compare.json", name=name).json
    assert [each["name"] for each in view["runs"]] == side_by_side
    assert (view["in_all"], view["in_one"]) == (5, 0)
    (row,) = (row for row in view["rows"] if row["named_in"])
    other = fetch(explorer, f"runs/{row['named_in']}/compare.json", name=row["object"]).json
    assert other["description"] == row["description"] != view["description"]


def test_namesakes_are_no_rivals_between_runs(explorer):
    assert fetch(explorer, "conflicts.json").json["conflicts"] == []
