"""Descriptions and namesakes in the commands that read one run."""

import csv
import json
from pathlib import Path

import pytest

import lmkb
from lmkb.store.descriptions import all_descriptions
from lmkb.store.files import read_run
from tests.namesakes.world import GOD, PLANET, described_run
from tests.support.cli import cli
from tests.support.runs import triples


def descriptions(path):
    with read_run(path) as run:
        return dict(all_descriptions(run))


def test_show_describes_an_entity_and_lists_its_namesakes():
    shown = cli("show", "sky.db", "Mercury", "--json").json
    assert shown["description"] == "innermost planet"
    assert shown["namesakes"] == [{"name": GOD, "description": "Roman god"}]
    lines = [" ".join(line.split()) for line in cli("show", "sky.db", GOD).out.splitlines()]
    assert lines[:2] == [GOD, "Roman god"]
    assert lines[lines.index("Namesakes") + 1] == "Mercury innermost planet"
    assert GOD in cli("show", "sky.db", "Mercury (deity)", status=1).err


COMMANDS = [
    ["facts", "--subject", "Mercury"],
    ["facts", "--object", "Mercury"],
    ["export", "-o", "picture.svg", "--around", "Mercury"],
    ["correct", "--ban", "Mercury"],
    ["correct", "--add", "Mercury", "colour", "grey"],
]


@pytest.mark.parametrize("command", [*COMMANDS, ["diff", "sky.db", "--entity", "Mercury"]])
def test_a_command_says_which_bearer_it_took_a_bare_name_for(command):
    note = (
        f"'Mercury' is taken for 'innermost planet'. For a namesake, give {GOD!r} for 'Roman god'."
    )
    assert note in cli(command[0], "sky.db", *command[1:]).err


@pytest.mark.parametrize("command", [["show", "Mercury"], *COMMANDS])
def test_a_bare_name_that_no_entity_has_is_refused_with_the_choice(runs, command):
    lmkb.ensemble(runs, "both.db", k=2)
    message = cli(command[0], "both.db", *command[1:], status=1).err
    assert f"give {GOD!r} for 'Roman god', {PLANET!r} for 'innermost planet'." in message


def test_an_only_title_is_shown_for_its_bare_name_but_never_corrected():
    described_run(Path("one.db"), {"Ur (city): Sumerian city": [("river", "Euphrates")]})
    assert lmkb.show("one.db", "Ur").name == "Ur (city)"
    assert "give 'Ur (city)'" in cli("correct", "one.db", "--ban", "Ur", status=1).err


@pytest.mark.parametrize(
    "file",
    [
        *("a.ttl", "a.nt", "a.jsonld", "a.graphml", "a.sqlite"),
        *("a.csv", "a.tsv", "a.jsonl", "a.parquet", "a.xlsx"),
    ],
)
def test_descriptions_come_back_from_an_export(file):
    odd = {'Ur: =1+1, "old" <city>; مدينة': [("near", "Ur (2)")], "Ur (2): a leaf": []}
    for source in ("sky.db", described_run(Path("odd.db"), odd)):
        lmkb.export(source, file, provenance=True, force=True)
        lmkb.import_run(file, "back.db", force=True)
        assert descriptions("back.db") == descriptions(source) != {}
        assert triples("back.db") == triples(source)


def test_each_format_has_a_place_for_descriptions():
    query = 'SELECT ?name { [] schema:description "Roman god"; rdfs:label ?name }'
    assert GOD in cli("query", "sky.db", query).out
    assert cli("export", "sky.db", "-o", "-").out.splitlines()[0] == "subject,predicate,object"
    lmkb.export("sky.db", "wide.csv", wide=True)
    lmkb.export("sky.db", "neo4j", format="neo4j")
    for file, key in [("wide.csv", "subject"), ("neo4j/nodes.csv", "name")]:
        rows = csv.DictReader(Path(file).read_text("utf-8-sig").splitlines())
        assert {row[key]: row["description"] for row in rows}[GOD] == "Roman god"


def test_namesakes_are_rival_values_unless_one_may_lie_in_the_other():
    world = {
        "Ann: poet": [("father", "John Smith"), ("father", "John Smith (tailor)")],
        "John Smith: explorer": [],
        "John Smith (tailor): tailor": [],
        "Bob: poet": [("birthPlace", "Salzburg"), ("birthPlace", "Salzburg (Land)")],
        "Salzburg: seat of Mozart": [("locatedIn", "Salzburg (Land)")],
        "Salzburg (Land): part of Austria": [],
    }
    [conflict] = lmkb.check(described_run(Path("told.db"), world)).conflicts
    assert {fact.object for fact in conflict.facts} == {"John Smith", "John Smith (tailor)"}
    plain = {key.partition(":")[0]: facts for key, facts in world.items()}
    assert lmkb.check(described_run(Path("plain.db"), plain)).conflicts == []


def test_a_translation_knows_which_namesake_a_bare_name_is_and_translates_descriptions():
    german = {
        "Mercury": "Quecksilber",
        "Mercury (innermost planet)": "Merkur (innerster Planet)",
        GOD: "Merkur (römischer Gott)",
        "Roman god": "römischer Gott",
    }

    def model(messages, schema):
        labels = json.loads(messages[-1]["content"])
        return json.dumps({label: german.get(label, label) for label in labels})

    lmkb.translate("sky.db", "de.db", to="de", model=model)
    assert ("Merkur", "namedAfter", german[GOD]) in triples("de.db")
    assert descriptions("de.db")[german[GOD]] == "römischer Gott"


def test_namesakes_stay_apart_in_a_translation_that_drops_their_qualifiers():
    def model(messages, schema):
        labels = json.loads(messages[-1]["content"])
        return json.dumps({x: "Merkur" if x.startswith("Mercury") else x for x in labels})

    lmkb.translate("sky.db", "de.db", to="de", model=model)
    assert [each.name for each in lmkb.show("de.db", "Merkur").namesakes] == ["Merkur (2)"]


def test_conforming_keeps_titles_and_descriptions():
    Path("schema.toml").write_text(
        '[classes.deity]\n[predicates.namedAfter]\ntype = "deity"\ninverse = ["eponymOf"]\n'
        '[predicates.child]\ntype = "text"\n'
    )
    lmkb.conform("sky.db", "conformed.db", schema="schema.toml")
    assert triples("conformed.db") >= {("Mercury", "namedAfter", GOD), ("Maia", "child", GOD)}
    assert lmkb.show("conformed.db", "Mercury").namesakes[0].description == "Roman god"
