"""The tables, lists and databases that people in this field really have."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from lmkb.formats.seeds import read_seeds
from tests.support.cli import cli, refusal
from tests.support.runs import triples

KISH = {("Kish", "river", "Euphrates")}
WD = "http://www.wikidata.org/entity/"


def saved(text, name="in.csv"):
    Path(name).write_text(text if isinstance(text, str) else json.dumps(text), "utf-8")
    return name


def imported(text, name="in.csv", **settings):
    return triples(lmkb.import_run(saved(text, name), "run.db", force=True, **settings).output)


def refused(text, *flags, name="in.csv"):
    return refusal("import", saved(text, name), "-o", "refused.db", *flags)


def results(**terms):
    row = {
        name: {"type": "uri" if "://" in value else "literal", "value": value}
        for name, value in terms.items()
    }
    return {"head": {"vars": list(terms)}, "results": {"bindings": [row]}}


@pytest.mark.parametrize(
    "text",
    [
        "s,sLabel,p,pLabel,o,oLabel\nQ1,Kish,P2,river,Q3,Euphrates\n",
        "head_label;head;relation;tail;tail label\nKish;7;river;Euphrates;\n",
        "town,townLabel,how,what,whatLabel\nQ1,Kish,river,Q3,Euphrates\n",
        {"item": "Q1", "itemLabel": "Kish", "prop": "river", "value": "Euphrates"},
        "Source,Target,Type,Label\nKish,Euphrates,Directed,river\n",
        "source,target,type\nKish,Euphrates,river\n",
        {"sub_label": "Kish", "obj_label": "Euphrates", "predicate_id": "river", "x": [{"s": 1}]},
        {"nodes": [{"id": "Kish"}], "edges": [{"s": "Kish", "p": "river", "o": "Euphrates"}]},
        results(a="http://x.test/Kish", b="http://x.test/ns#river", c="Euphrates"),
        results(o=f"{WD}Q3", oLabel="Euphrates", s="Kish", p="river"),
    ],
)
def test_names_come_from_the_right_columns(text):
    assert imported(text) == KISH


def test_ids_keep_namesakes_apart_and_link_to_wikidata():
    text = f"item,itemLabel,p,o\n{WD}Q1,Ur,in,Iraq\n{WD}Q2,Ur,in,France\n{WD}Q1,Ur,near,Uruk\n"
    assert imported(text) == {
        *(("Ur", "in", "Iraq"), ("Ur", "near", "Uruk")),
        (f"Ur ({WD}Q2)", "in", "France"),
    }
    assert "owl:sameAs wd:Q1" in cli("export", "run.db", "-o", "-", "--format", "ttl").out
    assert "itemLabel" in lmkb.info("run.db").notes[0]
    assert (f"{WD}Q2", "in", "France") in imported(text, columns="item,p,o")


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target,Type,Weight\nKish,Euphrates,Undirected,1\n",
        "Source,Target,Type,Label\nKish,Euphrates,Directed,\n",
        "town,townLabel,water,waterLabel\nQ1,Kish,Q3,Euphrates\n",
        "town,River\nKish,Euphrates\n",
        "Kish\tEuphrates\n",
        [{"town": "Kish", "water": "Euphrates"}],
        {"sub_label": "Kish", "obj_label": "Euphrates", "evidences": [{"text": "a"}]},
        results(town=f"{WD}Q1", townLabel="Kish", water="Euphrates"),
    ],
)
def test_a_table_of_one_relation_needs_its_predicate(text):
    assert "--predicate" in refused(text)
    assert imported(text, predicate="river") == KISH


def test_a_predicate_beside_columns():
    text = "a,b,c\n1,Euphrates,Kish\n"
    assert imported(text, predicate="river", columns="c,b") == KISH
    assert "two beside --predicate" in refused(text, "--columns", "c,b")
    assert imported("s,p,o\nFritz Lang,directed,M\n") == {("Fritz Lang", "directed", "M")}


def test_a_relation_in_the_last_column_is_pointed_out():
    rows = [(f"king{n}", f"town{n}", ["ruled", "built"][n % 2]) for n in range(12)]
    text = "".join("\t".join(row) + "\n" for row in rows)
    assert "--columns 1,3,2" in cli("import", saved(text), "-o", "a.db").out
    assert imported(text, columns="1,3,2") == {(s, p, o) for s, o, p in rows}
    usual = "".join(f"{s}\t{p}\t{o}\n" for s, o, p in rows)
    assert "1,3,2" not in cli("import", saved(usual), "-o", "b.db").out


@pytest.mark.parametrize("predicate", ["isa", "IS-A", "INSTANCE_OF", "wdt:P31"])
def test_the_class_predicate_in_any_style(predicate):
    assert lmkb.info(saved(f"s,p,o\nKish,{predicate},town\nUr,{predicate},town\n")).classes == 1


@pytest.mark.parametrize(
    "text",
    [
        {"s": "Kish", "p": "river", "o": [["Euphrates", "Purattu"], ["Tigris"]]},
        "s,p,objects\nKish,river,\"[['Euphrates', 'Purattu'], 'Tigris']\"\n",
    ],
)
def test_an_inner_list_is_one_object_with_its_aliases(text):
    assert imported(text) == {*KISH, ("Kish", "river", "Tigris")}
    assert lmkb.show("run.db", "Purattu").name == "Euphrates"


def test_brackets_under_a_singular_heading_are_text():
    assert imported("s,p,object\na,b,['c']\n") == {("a", "b", "['c']")}


def test_two_lists_need_a_choice():
    text = {"kept": [["Kish", "river", "Euphrates"]], "dropped": [["Kish", "river", "Nile"]]}
    assert "(kept, dropped)" in refused(text)
    assert "--table" in refused(text)
    assert "did you mean 'kept'" in refused(text, "--table", "kep")
    assert imported(text, table="kept") == KISH


def test_two_tables_need_a_choice():
    with closing(sqlite3.connect("in.db")) as db:
        db.executescript(
            """CREATE TABLE "my facts" AS SELECT 'Kish' head, 'river' relation, 'Euphrates' tail;
               CREATE TABLE other AS SELECT 'a' subject, 'b' predicate, 7 object;
               CREATE TABLE log (line);"""
        )
    said = refusal("import", "in.db", "-o", "run.db")
    assert "(my facts, other)" in said
    assert "--table" in said
    assert triples(lmkb.import_run("in.db", "run.db", table="My Facts").output) == KISH
    with closing(sqlite3.connect("in.db")) as db:
        db.execute("CREATE TABLE triple AS SELECT * FROM other")
    assert "--table" in lmkb.import_run("in.db", "usual.db").notes[-1]
    assert triples("usual.db") == {("a", "b", "7")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("seeds.txt", "Leaf\nSeed\nName\n"),
        ("seeds.csv", "Leaf\nSeed\nName\n"),
        ("seeds.txt", "Seed\nLeaf\nName\n"),
        ("seeds.json", '["Seed", "Leaf", "Name"]'),
        ("seeds.csv", "Parts of plants\n\nseed\nLeaf\nSeed\nName\n"),
        ("seeds.csv", "part,partLabel\nQ1,Leaf\nQ2,Seed\nQ3,Name\n"),
    ],
)
def test_a_seed_may_read_like_a_header(name, text):
    assert sorted(read_seeds(saved(text, name))) == ["Leaf", "Name", "Seed"]


@pytest.mark.parametrize(
    ("name", "separator"), [("a.txt", ","), ("a.csv", ", "), ("a.txt", ";"), ("a.tsv", "\t")]
)
def test_a_row_of_a_table_is_never_a_seed(name, separator):
    saved("Town,River\nKish,Euphrates\nAssur,Tigris\n".replace(",", separator), name)
    assert "without a column named seed" in refusal("crawl", "--seeds-file", name, "-o", "a.db")


def test_names_with_commas_stay_seeds():
    assert read_seeds(saved("2,4-D\n1,3-Butadiene\n", "a.txt")) == ["2,4-D", "1,3-Butadiene"]
    assert read_seeds(saved("seed\nUr,Iraq\nKish,Iraq\n")) == ["Ur,Iraq", "Kish,Iraq"]


def test_nothing_is_known_of_how_a_table_ended():
    lmkb.import_run(saved("s,p,o\nKish,river,Euphrates\n"), "run.db", seed="Kish")
    for run in ("in.csv", "run.db"):
        assert cli("info", run, "--json").json["terminated"] is False
    assert "not known to have terminated" in cli("info", "run.db").out


def test_the_shared_cases(shared):
    def case(name, **settings):
        return lmkb.import_run(shared / "cases" / name, "run.db", force=True, **settings)

    def found(name, **settings):
        return {" ".join(triple) for triple in triples(case(name, **settings).output)}

    for name in ("graph.graphml", "graph.rdf", "graph.nq"):
        assert found(name) == {"Ur near Uruk"}
    for name in ("ids-and-labels.csv", "sparql-results.json"):
        assert found(name) == {"Ur country Iraq"}
    assert found("nested-evidence.jsonl") == {"Ur P17 Iraq", "Uruk P17 Iraq"}
    assert found("one-relation.csv", predicate="capital") == {"Lorne capital Northgate"}
    assert found("two-lists.json", table="sink") == {"Ur near Oslo"}
    assert found("order-a.ttl") == found("order-b.ttl") > {"Ur kind Town"}
    assert (case("alias-lists.jsonl").triples, case("python-list.csv").triples) == (2, 2)
    assert case("isa.tsv").classes == 1
    assert any("--columns 1,3,2" in note for note in case("relation-last.txt").notes)
    assert len(read_seeds(shared / "cases/seeds-with-seed.txt")) == 5
    for name, cause in {
        "edges-with-type.csv": "'Type' gives the direction",
        "one-relation.csv": "--predicate",
        "two-lists.json": "accepted, sink.*--table",
    }.items():
        with pytest.raises(lmkb.InputError, match=cause):
            case(name)
    with pytest.raises(lmkb.InputError, match="is a table"):
        read_seeds(shared / "cases/seeds-table.csv")
