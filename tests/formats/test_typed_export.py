"""Wide tables, and the types that a conformed run has in each format."""

import csv
import io
import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import networkx
import openpyxl
import pyarrow.parquet
import pytest
import rdflib
from rdflib.namespace import RDFS

import lmkb
from lmkb.core.records import Claim
from lmkb.store.files import read_run, write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.runs import small_run, triples, triples_of

SCHEMA = {
    "classes": {"Company": {}, "City": {}},
    "predicates": {
        "founded": {"description": "The year", "of": "Company", "type": "year", "one": True},
        "seat": {"of": "Company", "type": "City", "one": True},
        "revenue": {"type": "quantity"},
        "employees": {"type": "integer"},
        "listedOn": {"type": "date"},
        "renamedOn": {"type": "date"},
        "public": {"type": "boolean"},
        "product": {"type": "text"},
        "splitIn": {"type": "year", "one": False},
    },
}
WORLD = {
    "Siemens": [
        ("instanceOf", "Company"),
        ("founded", "1874"),
        ("seat", "Munich"),
        ("revenue", "62300000000 EUR"),
        ("employees", "about 311000"),
        ("listedOn", "1988-07-01"),
        ("renamedOn", "1966-10-01"),
        ("public", "true"),
        ("product", "trains"),
        ("product", "=1+1"),
        ("splitIn", "1999"),
        ("splitIn", "2020"),
    ],
    "Egibi": [
        ("instanceOf", "Company"),
        ("founded", "c. 606 BC"),
        ("revenue", "9.5"),
        ("revenue", "9.5 talents"),
        ("listedOn", "1850-02-03"),
        ("renamedOn", "0539-10 BC"),
        ("public", "false"),
    ],
    "SAP": [("instanceOf", "Company"), ("founded", "1972"), ("revenue", "7000000000 EUR")],
    "Munich": [("instanceOf", "City")],
}
XSD = rdflib.Namespace("http://www.w3.org/2001/XMLSchema#")
KB = rdflib.Namespace("https://example.org/kb/")


@pytest.fixture
def conformed(tmp_path):
    """Siemens has a second year of founding, which is the better scored."""
    path = small_run(tmp_path / "conformed.db", WORLD, schema=SCHEMA)
    with write_run(path) as run:
        writer = Writer(run)
        writer.add_fact(Claim("Siemens", "founded", "1847"), score=0.9)
        writer.add_literal("1847")
    return path


def wide_rows(run, *flags):
    out = cli("export", run, "--wide", "-o", "-", *flags).out
    return {row["subject"]: row for row in csv.DictReader(io.StringIO(out, newline=""))}


def test_a_wide_table_takes_the_best_of_rivals_and_lists_the_rest(conformed):
    rows = wide_rows(conformed, "--class", "Company")
    assert list(rows) == ["Egibi", "SAP", "Siemens"]
    assert list(rows["Siemens"].items()) == [
        ("subject", "Siemens"),
        ("founded", "1847"),
        ("founded_qualifier", ""),
        ("seat", "Munich"),
        ("revenue", "62300000000"),
        ("revenue_unit", "EUR"),
        ("employees", "311000"),
        ("employees_qualifier", "about"),
        ("listedOn", "1988-07-01"),
        ("renamedOn", "1966-10-01"),
        ("public", "True"),
        ("product", "trains; =1+1"),
        ("splitIn", "1999; 2020"),
        ("instanceOf", "Company"),
    ]
    assert rows["Egibi"]["founded"] == "-606"
    said = cli("export", conformed, "--wide", "-o", "all.csv").out
    assert "4 rows of 14 columns" in said
    assert "rival values in 2 cells: revenue 1, founded 1." in said
    shape = cli("export", conformed, "--wide", "-o", "all.jsonl", "--json").json["wide"]
    assert (shape["rivals"], shape["lists"]) == (2, ["product", "splitIn"])
    last = json.loads(Path("all.jsonl").read_text("utf-8").splitlines()[-1])
    assert (last["listedOn"], last["splitIn"]) == ("1988-07-01", [1999, 2020])


def test_a_correction_outranks_the_score_and_is_typed(conformed):
    cli("correct", conformed, "--add", "Siemens", "founded", "12 October 1846")
    assert wide_rows(conformed)["Siemens"]["founded"] == "1846"


def test_without_a_schema_the_run_tells_lists_from_rivals(tmp_path):
    facts = {
        "child": ["Irène", "Ève"],
        "birthPlace": ["Warsaw", "Cracow", "Lodz"],
        "nobelIn": ["1903", "1911", "1912"],
        "xyzzy": ["a", "b", "c"],
        "plugh": ["a", "b"],
        "Subject": ["physics"],
        "=cmd()": ["x"],
    }
    world = {"Curie": [(name, value) for name, values in facts.items() for value in values]}
    assert wide_rows(small_run(tmp_path / "run.db", world))["Curie"] == {
        "subject": "Curie",
        "child": "Irène; Ève",
        "birthPlace": "Warsaw",
        "nobelIn": "1903",
        "xyzzy": "a; b; c",
        "plugh": "a",
        "Subject_2": "physics",
        "'=cmd()": "x",
    }


def test_wide_needs_a_table_without_provenance(run):
    assert "ttl is none" in refusal("export", run, "--wide", "-o", "x.ttl")
    assert "--provenance" in refusal("export", run, "--wide", "--provenance", "-o", "x.csv")


def test_parquet_has_typed_columns(conformed):
    lmkb.export(conformed, "out.parquet", wide=True, class_="Company")
    table = pyarrow.parquet.read_table("out.parquet")
    assert [str(table[x].type) for x in ("founded", "revenue", "public")] == [
        "int64",
        "double",
        "bool",
    ]
    columns = table.to_pydict()
    assert columns["founded"] == [-606, 1972, 1847]
    assert columns["listedOn"] == [date(1850, 2, 3), None, date(1988, 7, 1)]
    assert columns["renamedOn"] == ["0539-10 BC", None, "1966-10-01"]
    assert columns["product"] == [None, None, ["trains", "=1+1"]]


def test_a_workbook_has_typed_cells(conformed):
    lmkb.export(conformed, "out.xlsx", wide=True, class_="Company")
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    egibi, _, siemens = (dict(zip(header, row, strict=True)) for row in rows)
    assert (siemens["founded"], siemens["revenue"]) == (1847, 62_300_000_000)
    assert siemens["public"] is True
    assert (siemens["listedOn"], egibi["listedOn"]) == (datetime(1988, 7, 1), "1850-02-03")


def test_text_stays_text_in_a_workbook(tmp_path):
    texts = [
        "=1+1",
        "{=A1}",
        "007",
        "1-2",
        "http://example.org",
        "<r><t>a</t>&</r>",
        "a\nb",
        "بابل",
    ]
    world = {"Ur": [("has", text) for text in texts]}
    lmkb.export(small_run(tmp_path / "run.db", world), "out.xlsx")
    cells = list(openpyxl.load_workbook("out.xlsx").active["C"])[1:]
    assert [(x.value, x.data_type, x.hyperlink) for x in cells] == [(x, "s", None) for x in texts]
    lmkb.import_run("out.xlsx", "back.db")
    assert triples("back.db") == triples_of(world)


def test_a_workbook_keeps_to_the_limits_of_excel(tmp_path, monkeypatch):
    run = small_run(tmp_path / "run.db", {"Ur": [("has", "x" * 40_000), ("is", "old")]})
    assert "Cut 1 cell" in cli("export", run, "-o", "cut.xlsx").err
    monkeypatch.setattr("lmkb.formats.exporting.workbook.MAX_ROWS", 2)
    assert "at most 2 rows" in refusal("export", run, "-o", "long.xlsx")
    assert not Path("long.xlsx").exists()


def test_rdf_has_datatypes_domains_and_ranges(conformed):
    lmkb.export(conformed, "out.ttl")
    graph = rdflib.Graph().parse("out.ttl")

    def value(subject, predicate):
        return graph.value(KB[f"entity/{subject}"], KB[f"predicate/{predicate}"])

    assert value("Egibi", "founded").toPython() == -606
    assert value("Siemens", "revenue").toPython() == Decimal(62_300_000_000)
    assert value("Siemens", "listedOn").toPython() == date(1988, 7, 1)
    assert value("Egibi", "public").toPython() is False
    assert value("Egibi", "renamedOn").datatype == XSD.gYearMonth
    assert graph.value(KB["predicate/founded"], RDFS.domain) == KB["class/Company"]
    ranges = [
        graph.value(KB[f"predicate/{x}"], RDFS.range) for x in ("founded", "seat", "renamedOn")
    ]
    assert ranges == [XSD.integer, KB["class/City"], RDFS.Literal]


@pytest.mark.parametrize("form", ["ttl", "nt", "jsonld", "graphml"])
@pytest.mark.parametrize("provenance", [False, True])
def test_a_typed_export_comes_back(conformed, form, provenance):
    lmkb.export(conformed, f"out.{form}", provenance=provenance)
    lmkb.import_run(f"out.{form}", "back.db")
    assert triples("back.db") == triples(conformed)
    with read_run("back.db") as back:
        assert back.meta.schema == (None if form == "graphml" else SCHEMA)


def test_a_damaged_schema_costs_no_facts(conformed):
    lmkb.export(conformed, "out.nt")
    text = Path("out.nt").read_text("utf-8").replace(r"\"year\"", "[7]")
    Path("out.nt").write_text(text, "utf-8")
    assert "schema in out.nt cannot be read" in lmkb.import_run("out.nt", "back.db").notes[0]
    assert triples("back.db") == triples(conformed)


def test_typed_values_compare_as_such_in_sparql(conformed, caplog):
    patterns = {
        "old": "?c p:founded ?x FILTER (?x < 1900)",
        "BC": "?c p:founded ?x FILTER (?x < -600)",
        "large": "?c p:revenue ?x FILTER (?x > 8e9)",
        "euros": '?f rdf:subject ?c ; <https://example.org/kb/term/unit> "EUR"',
        "listed": '?c p:listedOn ?x FILTER (?x < "1900-01-01"^^xsd:date)',
        "renamed": "?c p:renamedOn ?x FILTER (YEAR(?x) < 1900)",
        "public": "?c p:public true",
    }
    union = " UNION ".join(f'{{ {x} BIND ("{name}" AS ?test) }}' for name, x in patterns.items())
    found = {name: set() for name in patterns}
    for row in lmkb.query(conformed, f"SELECT * {{ {union} ?c rdfs:label ?name }}").rows:
        found[row["test"]].add(row["name"])
    assert found == {
        "old": {"Siemens", "Egibi"},
        "BC": {"Egibi"},
        "large": {"Siemens"},
        "euros": {"Siemens", "SAP"},
        "listed": {"Egibi"},
        "renamed": {"Egibi"},
        "public": {"Siemens"},
    }
    assert "Some dates of p:renamedOn are only a year or a month" in caplog.text


def test_graphml_nodes_have_typed_properties(conformed):
    lmkb.export(conformed, "out.graphml")
    graph = networkx.read_graphml("out.graphml")
    siemens = graph.nodes["Siemens"]
    assert (siemens["founded"], siemens["revenue"], siemens["public"]) == (1847, 6.23e10, True)
    assert (siemens["revenue_unit"], siemens["splitIn"]) == ("EUR", "1999; 2020")
    assert "seat" not in siemens
    assert graph.has_edge("Siemens", "Munich")


def test_neo4j_nodes_have_typed_properties_and_their_classes(conformed):
    def siemens():
        lmkb.export(conformed, "out.neo4j", force=True)
        with Path("out.neo4j/nodes.csv").open(encoding="utf-8", newline="") as file:
            return next(row for row in csv.DictReader(file) if row["name"] == "Siemens")

    assert siemens().items() >= {
        (":LABEL", "Entity;Company"),
        ("founded:long", "1847"),
        ("revenue:double", "62300000000.0"),
        ("listedOn:date", "1988-07-01"),
        ("public:boolean", "true"),
        ("product:string[]", "trains;=1+1"),
        ("splitIn:long[]", "1999;2020"),
    }
    cli("correct", conformed, "--add", "Siemens", "product", "a;b")
    assert json.loads(siemens()["product:string"]) == ["a;b", "trains", "=1+1"]
