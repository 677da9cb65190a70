from pathlib import Path

import pytest

import lmkb
from lmkb.store import notes
from lmkb.store.files import read_run
from tests.support.cli import cli, refusal
from tests.support.runs import small_run, triples

SCHEMA = """
[classes.Company]
synonyms = ["corporation"]
[classes.City]

[predicates.founded]
of = "Company"
type = "year"
one = true
synonyms = ["foundedYear", "foundedIn"]

[predicates.parent]
of = "Company"
type = "Company"
inverse = ["subsidiary"]

[predicates.revenue]
type = "quantity"

[predicates.seat]
type = "City"
one = true
"""
WORLD = {
    "Siemens": [
        ("instanceOf", "corporations"),
        ("founded_year", "1847"),
        ("Founded In", "12 October 1847"),
        ("foundedIn", "Berlin"),
        ("hasSubsidiary", "Healthineers"),
        ("revenue", "€62.3 billion (group)"),
        ("seat", "Munich"),
        ("seat", "Werner"),
        ("motto", "Ingenuity for life"),
    ],
    "Healthineers": [("seat", "Erlangen"), ("subsidiary", "2021")],
    "Munich": [("instance of", "city"), ("founded", "1158")],
    "Werner": [("instanceOf", "person")],
}


@pytest.fixture
def files():
    Path("s.toml").write_text(SCHEMA)
    small_run(Path("in.db"), WORLD)


def rejected(path):
    with read_run(Path(path)) as run:
        return {(name, x.predicate, x.object): x.reason for name, x in notes.all_rejected(run)}


def test_facts_take_the_schemas_names_directions_and_types(files):
    result = lmkb.conform("in.db", "out.db", schema="s.toml")
    assert triples("out.db") == {
        ("Siemens", "instanceOf", "Company"),
        ("Siemens", "founded", "1847"),
        ("Healthineers", "parent", "Siemens"),
        ("Siemens", "revenue", "62300000000 EUR"),
        ("Siemens", "seat", "Munich"),
        ("Healthineers", "seat", "Erlangen"),
        ("Munich", "instanceOf", "City"),
    }
    assert (result.triples_before, result.kept, result.rejected, result.triples) == (14, 8, 6, 7)
    assert result.wordings["founded"] == {"founded_year": 1, "Founded In": 1}
    assert result.notes == {"turned": 1, "remark": 1, "coarser": 1, "superclass": 0, "unclassed": 2}


def test_what_does_not_fit_is_kept_in_its_own_words_with_the_reason(files):
    out = cli("conform", "in.db", "--schema", "s.toml", "-o", "out.db").out
    assert rejected("out.db") == {
        ("Siemens", "foundedIn", "Berlin"): "the value is not one year",
        ("Siemens", "seat", "Werner"): "the object is of the class person, not City",
        ("Siemens", "motto", "Ingenuity for life"): "the predicate is not in the schema",
        (
            "Healthineers",
            "subsidiary",
            "2021",
        ): "a date or a number cannot be turned into a subject",
        ("Munich", "founded", "1158"): "the subject is of the class city, not Company",
        ("Werner", "instanceOf", "person"): "the class is not in the schema",
    }
    assert "2  the value is not of its type" in out
    assert "predicates left out:\n  1  motto" in out


def test_the_original_wording_stays_reachable(files):
    lmkb.conform("in.db", "out.db", schema="s.toml")
    lmkb.export("out.db", "out.jsonl", provenance=True)
    exported = Path("out.jsonl").read_text("utf-8")
    assert all(x in exported for x in ("€62.3 billion (group)", "hasSubsidiary", "12 October 1847"))


def test_conforming_again_changes_nothing(files):
    lmkb.conform("in.db", "out.db", schema="s.toml")
    assert lmkb.conform("out.db", "again.db", schema="s.toml").rejected == 0
    assert triples("again.db") == triples("out.db")
    assert rejected("again.db") == rejected("out.db")


def test_corrections_hold_under_the_schemas_names(files):
    lmkb.correct("in.db", remove=("Siemens", "founded_year", "1847"))
    lmkb.conform("in.db", "out.db", schema="s.toml")
    assert ("Siemens", "founded", "1847") not in triples("out.db")
    assert ("Healthineers", "seat", "Erlangen") in triples("out.db")


def test_an_ensemble_of_runs_in_one_schema_has_it_too(files):
    for name in ("a.db", "b.db"):
        lmkb.conform("in.db", name, schema="s.toml")
    lmkb.ensemble(["a.db", "b.db"], "both.db", k=2)
    with read_run(Path("both.db")) as run:
        assert run.meta.schema["predicates"]["founded"]["type"] == "year"


def test_a_member_of_a_subclass_is_a_member():
    world = {"Ur": [("instanceOf", "ancient city"), ("founded", "c. 3800 BCE")]}
    world["Rome"] = [("instanceOf", "city")]
    small_run(Path("in.db"), world)
    Path("s.toml").write_text('[classes.City]\n[predicates.founded]\nof = "City"\ntype = "year"')
    (arranged,) = lmkb.consolidate("in.db", "clean", lexical=True, taxonomy=True).runs
    lmkb.conform(arranged, "out.db", schema="s.toml")
    assert {("Ur", "instanceOf", "City"), ("Ur", "founded", "c. 3800 BC")} < triples("out.db")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[predicate.a]", "no key 'predicate'; did you mean 'predicates'?"),
        ("[predicates.a]\nsynonym = []", "[predicates.a]: There is no key 'synonym'; did you mean"),
        ('[predicates.a]\ntype = "yaer"', "did you mean 'year'?"),
        ('[predicates.a]\ntype = "string"', "did you mean 'text'?"),
        ('[classes.Company]\n[predicates.a]\nof = "Compnay"', "did you mean 'Company'?"),
        ('[predicates.a]\nof = "Company"', "add a table [classes.Company]"),
        ('[predicates.a]\none = "maybe"', "one takes true or false"),
        ("[predicates.a]\nsynonyms = [1]", "synonyms takes names"),
        ('[predicates.a]\n[predicates.b]\nsynonyms = ["A"]', "already stands for [predicates.a]"),
        ('[predicates.a]\ninverse = ["a"]', "already stands for"),
        ("[classes.Company]", "There are no predicates"),
        ("[predicates.a", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(run, text, message):
    Path("s.toml").write_text(text)
    assert message in refusal("conform", run, "--schema", "s.toml", "-o", "out.db")
    assert not Path("out.db").exists()


def test_check_uses_the_types_and_one():
    Path("s.toml").write_text(SCHEMA + "[predicates.father]\none = false")
    world = {
        "Siemens": [("seat", "Munich"), ("Seat", "Berlin"), ("foundedIn", "Berlin")],
        "Cyrus": [("father", "Cambyses"), ("father", "Mitradates")],
    }
    small_run(Path("in.db"), world)

    def found(*arguments):
        conflicts = cli("check", *arguments, "--json").json["conflicts"]
        return {(x["kind"], *(fact["object"] for fact in x["facts"])) for x in conflicts}

    assert found("in.db") == {("several_values", "Cambyses", "Mitradates")}
    seats = ("several_values", "Munich", "Berlin")
    assert found("in.db", "--schema", "s.toml") == {seats, ("wrong_type", "Berlin")}
    lmkb.conform("in.db", "out.db", schema="s.toml")
    assert found("out.db") == {seats}
    assert "--schema" in refusal("check", "in.db", "--kind", "wrong_type")


def test_the_summary_says_why_fewer_facts_were_written_than_kept():
    run = small_run(Path("twice.db"), {"Adidas": [("founded", "1949"), ("foundedIn", "1949")]})
    Path("twice.toml").write_text('[predicates.founded]\nsynonyms = ["foundedIn"]')
    said = cli("conform", run, "--schema", "twice.toml", "-o", "once.db").out
    assert "Merged 1 kept fact with another" in said
