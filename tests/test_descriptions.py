"""Descriptions and titles in a run file."""

from pathlib import Path

import pytest

from lmkb.core.names import bare_name
from lmkb.core.records import Entity
from lmkb.store import descriptions
from lmkb.store.deriving.derivation import Renaming
from lmkb.store.files import read_run, write_run
from lmkb.store.writer import Writer
from tests.support.runs import small_run
from tests.test_deriving import derived

DESCRIBED = {
    "Hermes": "Greek god",
    "Mercury": "planet",
    "Mercury (god)": "Roman god",
    "Mercury (god) temple": "ruin",
    "Mercury Records": "label",
}


@pytest.fixture
def path():
    with write_run(path := small_run(Path("run.db"), {"Sun": [("orbitedBy", "Mercury")]})) as run:
        writer = Writer(run)
        for name, description in DESCRIBED.items():
            writer.add_entity(Entity(name, 1, description=description))
    return path


@pytest.mark.parametrize(
    ("title", "bare"),
    [
        ("Mercury (planet)", "Mercury"),
        ("Ur (historic) (town)", "Ur"),
        ("Frankfurt (Oder) station", "Frankfurt (Oder) station"),
        ("(500) Days", "(500) Days"),
        ("f(x)", "f(x)"),
        ("A (b) c)", "A (b) c)"),
    ],
)
def test_a_bare_name_lacks_only_final_qualifiers(title, bare):
    assert bare_name(title) == bare


def test_namesakes_are_found_and_told_apart(path):
    with read_run(path) as run:
        assert dict(descriptions.all_descriptions(run)) == DESCRIBED
        assert (run.entity("Mercury").description, run.entity("Sun").description) == (
            "planet",
            None,
        )
        both = [("Mercury", "planet"), ("Mercury (god)", "Roman god")]
        assert descriptions.namesakes_of(run, "Mercury (god)") == both
        apart = [name for name in DESCRIBED if descriptions.are_namesakes(name, "Mercury", [run])]
        assert apart == ["Mercury (god)"]


def test_a_merged_entity_keeps_the_description_of_the_name_that_stays(path):
    class Merging(Renaming):
        def name(self, text):
            return "Mercury (god)" if text == "Hermes" else text

    with read_run(derived(path, Merging())) as run:
        assert descriptions.description_of(run, "Mercury (god)") == "Roman god"
        assert descriptions.description_of(run, "Hermes") is None
