import tomllib
from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.runs import small_run

NAMES = ["Aster", "Birch", "Cedar", "Dahlia", "Elm", "Fern"]


def firms():
    world = {}
    for number, name in enumerate(NAMES):
        world[name] = [
            ("instanceOf", "Company" if number else "companies"),
            ("founded" if number % 3 else "yearFounded", str(1850 + number)),
            ("employees", str(1900 + number)),
            ("revenue", f"€{number + 1}.5 billion"),
            ("postalCode", f"8033{number}"),
            ("founder", founder := f"Anna {name}son"),
            ("usedIn" if number % 2 else "usedFor", "Trade"),
        ]
        world[founder] = [("instanceOf", "person"), ("founderOf", name)]
        world[name].append(("listedIn", "DAX"))
        world[founder].append(("companyListedIn", "DAX"))
    return world


def test_a_proposal_has_what_the_run_shows():
    result = lmkb.schema(small_run(Path("firms.db"), firms()))
    found = result.predicates
    assert set(result.classes) == {"Company", "person"}
    assert found["founded"] == {
        "of": "Company",
        "type": "year",
        "one": True,
        "synonyms": ["yearFounded"],
    }
    assert found["founder"] == {"of": "Company", "type": "person", "inverse": ["founderOf"]}
    types = [found[name]["type"] for name in ("employees", "revenue", "postalCode")]
    assert types == ["integer", "quantity", "text"]
    assert {"usedIn", "usedFor", "listedIn", "companyListedIn"} < set(found)
    assert "# 6 facts, such as: Aster · founded · 1850" in result.toml


def test_what_is_printed_can_be_given_to_conform_whatever_the_names():
    odd = ['say "hi"', "a.b]\n[c", "ключ", "x\x1b\x7f\u2028y", "back\\slash", "+++", " padded "]
    world = {"A": [(name, f"{name}\nz") for name in odd] + [("instanceOf", "year")]}
    small_run(Path("odd.db"), world)
    Path("s.toml").write_text(text := cli("schema", "odd.db").out, "utf-8")
    assert set(tomllib.loads(text)["predicates"]) == {name.strip() for name in odd}
    assert lmkb.conform("odd.db", "out.db", schema="s.toml").rejected == 0


def test_an_edited_file_is_not_replaced_unasked(run):
    cli("schema", run, "-o", "s.toml")
    assert "--force" in refusal("schema", run, "-o", "s.toml")


def test_a_run_without_facts_has_no_schema():
    assert "no facts" in refusal("schema", small_run(Path("empty.db"), {"A": []}))


@pytest.mark.parametrize(
    ("name", "predicates"), [("dax40GPTKB.db", 206), ("babylonGPTKB.csv", 1028)]
)
def test_an_unedited_proposal_keeps_most_facts_in_few_predicates(shared, name, predicates):
    result = lmkb.schema(shared / "data/minigptkb/released" / name)
    assert result.kept >= 0.7 * result.triples
    assert len(result.predicates) + 1 <= predicates / 3
