import csv
import io
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pyarrow.parquet
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import OWL, RDF, RDFS, SKOS

import lmkb
from lmkb.core.names import storable
from lmkb.core.records import Claim, Origin, Triple
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, small_run, triples, triples_of

PLAIN = ["csv", "tsv", "jsonl", "parquet", "sqlite", "ttl", "nt", "jsonld", "graphml"]
NAMES = [
    *("<script>alert(1)</script>", 'say "hi"', "it's", "two\nlines", "cr\r\nlf", "a\tb\nc", "a\\b"),
    *(
        "../x",
        "..",
        "CON",
        "=1+1",
        "'=1+1",
        "-5",
        "-5 BC",
        "@home",
        "a;=1",
        "#1",
        "# 1",
        "50%25",
        "a&b",
    ),
    *("👩‍🔬", "بابل", "x" * 500, "Ur", "UR", "a b", "a_b", "a\xa0b", "a\u2028b", "007", "NA"),
    *(" padded ", "", "e\u0301", "é", "subject"),
]
AWKWARD = {
    name: [(name, NAMES[at - 1]), ("instanceOf", f"{name} kind")] for at, name in enumerate(NAMES)
} | {"subject": [("predicate", "object")]}
KB = rdflib.Namespace("https://example.org/kb/")


@pytest.fixture
def awkward(tmp_path):
    return small_run(tmp_path / "awkward.db", AWKWARD)


@pytest.fixture
def annotated(run):
    """With one fact that has every figure, and with an alias, a link and a taxonomy."""
    with write_run(run) as opened:
        opened.meta = replace(opened.meta, sources=["a.db", "b.db"])
        writer = Writer(opened)
        claim = Claim("Warsaw", "river", "Vistula", "Warszawa", support=3, confidence=0.75)
        fact = writer.add_fact(claim, verdict="supported")
        writer.add_literal("Vistula")
        writer.add_origins(fact, [Origin(1, Triple("Warsaw", "onRiver", "Wisła"), None)])
        writer.add_alias("Warsaw", "Warszawa")
        writer.add_link("Warsaw", "Q270")
        writer.add_subclass("city", "place")
    return run


def rows_of(*arguments):
    return list(csv.DictReader(io.StringIO(cli("export", *arguments, "-o", "-").out, newline="")))


@pytest.mark.parametrize("form", PLAIN)
@pytest.mark.parametrize("provenance", [False, True])
def test_awkward_names_come_back(awkward, form, provenance):
    lmkb.export(awkward, f"out.{form}", provenance=provenance)
    lmkb.import_run(f"out.{form}", "back.db")
    assert triples("back.db") == triples_of(AWKWARD)


TEXTS = st.one_of(st.text(max_size=6), st.text(" \t\r\n,;|\"'=-_.%#\ufeff1a", max_size=5))


@settings(max_examples=25)
@given(st.lists(st.tuples(*[TEXTS.map(storable)] * 3).filter(any), min_size=1, max_size=8))
def test_any_names_come_back(facts):
    world = {subject: [(p, o) for s, p, o in facts if s == subject] for subject, _, _ in facts}
    with tempfile.TemporaryDirectory() as folder:
        source = small_run(Path(folder, "run.db"), world)
        for form in ("csv", "tsv", "jsonl", "ttl", "jsonld", "graphml"):
            written = lmkb.export(source, Path(folder, f"out.{form}")).output
            assert triples(lmkb.import_run(written, f"{written}.db").output) == set(facts)


def test_csv_is_ordered_by_subject_and_then_as_given(run):
    expected = [(s, p, o) for s in sorted(CURIE) for p, o in CURIE[s]]
    assert [tuple(row.values()) for row in rows_of(run)] == expected
    assert cli("export", run, "-o", "-").out.startswith("subject,predicate,object\nMarie Curie,")


def test_formulas_are_escaped_unless_raw(awkward):
    subjects = {row["subject"] for row in rows_of(awkward)}
    assert subjects - set(NAMES) == {"''=1+1", "'-5 BC", "'@home"}
    assert set(NAMES) - subjects == {"=1+1", "-5 BC", "@home"}
    assert {row["subject"] for row in rows_of(awkward, "--raw")} == set(NAMES)


def test_provenance(annotated):
    lmkb.export(annotated, "out.parquet", min_support=1, provenance=True)
    lmkb.export(annotated, "out.jsonl", min_support=1, provenance=True)
    record = json.loads(Path("out.jsonl").read_bytes())
    assert pyarrow.parquet.read_table("out.parquet").to_pylist() == [record]
    assert record == {
        "subject": "Warsaw",
        "predicate": "river",
        "object": "Vistula",
        "object_type": "literal",
        "depth": 1,
        "support": 3,
        "confidence": 0.75,
        "verdict": "supported",
        "asked_subject": "Warsaw",
        "stated_subject": "Warszawa",
        "reply": None,
        "sources": ["b.db"],
        "originals": [["Warsaw", "onRiver", "Wisła"]],
        "correction": None,
        "score": None,
    }
    assert "7 November 1867" in rows_of(annotated, "--reply-text")[0]["reply_text"]


@pytest.mark.parametrize("form", ["csv", "sqlite", "graphml"])
def test_labels_and_figures_come_back_with_provenance(annotated, form):
    lmkb.export(annotated, f"out.{form}", provenance=True)
    assert lmkb.info(f"out.{form}").entities == len(CURIE)
    flags = ["--min-support", 3, "--min-confidence", 0.75, "--verdict", "supported"]
    assert [row["object"] for row in rows_of(f"out.{form}", *flags)] == ["Vistula"]


def test_a_filter_also_selects_the_nodes(run):
    assert lmkb.export(run, "out.sqlite", max_depth=1).triples == 5
    with closing(sqlite3.connect("out.sqlite")) as db:
        nodes = dict(db.execute("SELECT name, type FROM node"))
    assert nodes.keys() == {"Marie Curie", *(value for _, value in CURIE["Marie Curie"])}
    assert (nodes["Warsaw"], nodes["scientist"]) == ("instance", "literal")
    assert "No fact passes --min-support" in cli("export", run, "-o", "-", "--min-support", 2).err


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdflib_reads_one_graph_from_all_three_syntaxes(awkward):
    graphs = [
        set(rdflib.Graph().parse(lmkb.export(awkward, f"out.{form}", provenance=True).output))
        for form in ("ttl", "nt", "jsonld")
    ]
    assert graphs[0] == graphs[1] == graphs[2]
    labels = [str(o) for s, p, o in graphs[0] if p == RDFS.label and s.startswith(KB["entity/"])]
    assert sorted(labels) == sorted(NAMES)


def test_rdf_carries_types_aliases_links_and_the_taxonomy(annotated):
    graph = rdflib.Graph().parse(lmkb.export(annotated, "out.ttl").output)
    warsaw = KB["entity/Warsaw"]
    assert set(graph) >= {
        (warsaw, KB["predicate/country"], KB["entity/Poland"]),
        (warsaw, KB["predicate/river"], rdflib.Literal("Vistula")),
        (warsaw, RDF.type, KB["class/city"]),
        (warsaw, SKOS.altLabel, rdflib.Literal("Warszawa")),
        (warsaw, OWL.sameAs, rdflib.URIRef("http://www.wikidata.org/entity/Q270")),
        (KB["class/city"], RDFS.subClassOf, KB["class/place"]),
        (KB["class/place"], RDFS.label, rdflib.Literal("place")),
    }
    graph.serialize("shuffled.nt", format="nt", encoding="utf-8")
    assert set(rdflib.Graph().parse(lmkb.export("shuffled.nt", "again.ttl").output)) == set(graph)


@pytest.mark.parametrize("base", ["http://kb.test/v1", "http://kb.test/#", "urn:kb:"])
def test_a_base_iri(run, base):
    lmkb.export(run, "out.nt", base_iri=base)
    assert all(subject.startswith(base) for subject in rdflib.Graph().parse("out.nt").subjects())
    assert triples(lmkb.import_run("out.nt", "back.db").output) == triples(run)


def test_networkx_reads_the_graphml(awkward):
    graph = networkx.read_graphml(lmkb.export(awkward, "out.graphml", provenance=True).output)
    name = dict(graph.nodes(data="label", default=""))
    edges = {(name[a], label, name[b]) for a, b, label in graph.edges(data="label", default="")}
    assert edges == triples_of(AWKWARD)


def test_neo4j_relationships_join_its_nodes(run):
    lmkb.export(run, "neo", format="neo4j")
    nodes, links = (
        list(csv.DictReader(Path("neo", name).read_text("utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    name = {node["id:ID"]: node["name"] for node in nodes}
    assert {(name[x[":START_ID"]], x[":TYPE"], name[x[":END_ID"]]) for x in links} == triples(run)
    assert {node["name"] for node in nodes if node[":LABEL"] == "Entity"} == set(CURIE)


def test_neo4j_formulas_are_escaped_unless_raw():
    run = small_run(Path("run.db"), {"=1+1": [("@p", "-3")]})
    for raw, mark in ((False, "'"), (True, "")):
        lmkb.export(run, "neo", format="neo4j", raw=raw, force=True)
        assert f'"{mark}=1+1",0,' in Path("neo/nodes.csv").read_text()
        assert '"-3",,' in Path("neo/nodes.csv").read_text()
        assert f'"{mark}@p"' in Path("neo/relationships.csv").read_text()


@pytest.mark.parametrize("form", ["csv", "tsv", "jsonl", "ttl", "jsonld", "graphml", "svg"])
def test_a_terminal_gets_no_control_codes_unless_raw(form, monkeypatch, caplog):
    run = small_run(Path("run.db"), {"Ur": [("p", "a\x1b[2J\x9b\u202e")]})

    def shown(is_terminal, **settings):
        monkeypatch.setattr(sys, "stdout", out := io.StringIO())
        out.isatty = lambda: is_terminal
        lmkb.export(run, "-", format=form, **settings)
        return out.getvalue()

    assert not set(shown(True)) & set("\x1b\x9b\u202e")
    assert shown(True, raw=True) == shown(False)
    assert form == "svg" or "\x9b" in shown(False)
    assert "no effect" not in caplog.text


def drawn(*arguments):
    picture = ElementTree.fromstring(cli("export", *arguments, "-o", "-", "--format", "svg").out)
    return picture.findall(".//{*}g[@class]")


def test_a_picture_of_an_unknown_name_is_not_found(run):
    assert "'Nobody'" in cli("export", run, "-o", "out.svg", "--around", "Nobody", status=1).err
    assert [path.name for path in Path().iterdir()] == ["run.db"]


def test_the_picture_shows_both_directions(run):
    texts = [label.findtext("{*}text") for label in drawn(run, "--around", "Warsaw", "--hops", 1)]
    assert texts == [
        *("birthPlace", "Marie Curie", "capital", "Poland"),
        *("Warsaw", "instanceOf", "city", "country", "Poland"),
    ]


def test_a_crowded_picture_has_no_overlaps_and_counts_the_rest():
    world = {"Hub": [(f"p{at % 5}", name) for at, name in enumerate(NAMES)], **AWKWARD}
    labels = drawn(small_run(Path("hub.db"), world))
    assert f"and {len(NAMES) - 24} more" in [label.findtext("{*}text") for label in labels]
    sides = ("x", "y", "width", "height")
    boxes = [[float(label.find("{*}rect").get(side)) for side in sides] for label in labels]
    for at, (x, y, width, height) in enumerate(boxes):
        for u, v, wide, high in boxes[:at]:
            assert x + width <= u or u + wide <= x or y + height <= v or v + high <= y


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out.xyz"], "--format"),
        (["-o", "-", "--format", "parquet"], "standard output"),
        (["-o", "run.db", "--force"], "replace an input"),
        (["-o", "missing/out.csv"], "no folder"),
        (["-o", "out.ttl", "--base-iri", "http://a b/"], "--base-iri"),
    ],
)
def test_a_refused_export_leaves_nothing(run, arguments, cause):
    assert cause in refusal("export", run, *arguments)
    assert [path.name for path in Path().iterdir()] == ["run.db"]


@pytest.mark.parametrize("form", ["csv", "parquet", "sqlite", "neo4j"])
def test_an_export_that_fails_halfway_leaves_nothing(run, form):
    with closing(sqlite3.connect(run)) as db, db:
        db.execute("UPDATE reply SET text = x'00ff' WHERE asked = 'Warsaw'")
    assert "damaged" in refusal("export", run, "-o", "out", "--format", form, "--reply-text")
    assert [path.name for path in Path().iterdir()] == ["run.db"]
