"""RDF from other programs."""

import random
from pathlib import Path

import pytest
import rdflib

import lmkb
from tests.support.cli import cli, refusal
from tests.support.runs import triples
from tests.support.servers import Server

TURTLE = """
@prefix ex: <http://example.com/ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:Q7 a ex:Physicist ; ex:bornIn ex:Warsaw_Old%20Town ; ex:code "007" ; ex:height 1.10 .
ex:Q7 rdfs:label "Maria Skłodowska"@pl, "Marie Curie"@en .
ex:bornIn rdfs:label "born in" .
"""
FACTS = {
    ("Marie Curie", "instanceOf", "Physicist"),
    ("Marie Curie", "born in", "Warsaw Old Town"),
    ("Marie Curie", "code", "007"),
    ("Marie Curie", "height", "1.10"),
}


def imported(text, name="in.ttl", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    lmkb.import_run(name, "run.db")
    return triples("run.db")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_labels_become_names_and_iris_entities(encoding):
    assert imported(TURTLE, encoding=encoding) == FACTS
    info = lmkb.info("run.db")
    assert (info.entities, info.classes) == (2, 1)


@pytest.mark.parametrize("syntax", ["nt", "json-ld"])
def test_the_syntax_is_told_from_the_content(syntax):
    assert imported(rdflib.Graph().parse(data=TURTLE).serialize(format=syntax), "graph") == FACTS


def test_namesakes_and_blank_nodes_stay_apart():
    assert imported("<a:x/Paris> <a:x/twin> <a:y/Paris>, [ <a:x/size> 1 ] .") == {
        ("Paris", "twin", "Paris (a:y/Paris)"),
        ("Paris", "twin", "_:b1"),
        ("_:b1", "size", "1"),
    }


@pytest.mark.parametrize("name", ["in.nq", "in.txt"])
def test_the_graphs_of_n_quads_are_read_as_one(name):
    ends = ['"Iraq"@en <a:g>', '"Iraq" _:h', "<a:x/Sumer>"]
    text = "".join(f"<a:x/Ur> <a:x/in> {end} .\n" for end in ends)
    assert imported(text, name) == {("Ur", "in", "Iraq"), ("Ur", "in", "Sumer")}


def test_the_order_of_statements_has_no_say():
    text = """
        ex:Q7 rdfs:label "Madame Curie"@en ; ex:in <a:b/Paris>, <a:a/Paris>, <a:c/Paris> .
        <a:c/Paris> rdfs:label "Paris" ; ex:code 1 . <a:a/Paris> ex:code 2, 3, 4 .
        ex:Q7 ex:won [ ex:year 1903 ], [ ex:year 1911 ], [ ex:by [] ], [ ex:by [] ] .
        ex:Q7 ex:list (1 1 1 1) ."""
    lines = rdflib.Graph().parse(data=TURTLE + text).serialize(format="nt").splitlines()
    exports = set()
    for seed in range(6):
        Path("in.nt").write_text("\n".join(random.Random(seed).sample(lines, len(lines))), "utf-8")
        exports.add(cli("export", "in.nt", "-o", "-", "--provenance").out)
    assert len(exports) == 1
    assert "\nParis,code,1," in exports.pop()


def test_bad_turtle_names_its_line():
    Path("in.ttl").write_text(TURTLE + "ex:a ex:b .", "utf-8")
    assert "line 7" in refusal("import", "in.ttl", "-o", "run.db")


def test_a_remote_context_is_never_fetched():
    with Server(lambda received: {"@context": {}}) as server:
        Path("in.jsonld").write_text(f'{{"@context": "{server.url}/c", "@id": "a:b", "c": "d"}}')
        assert "not valid jsonld" in refusal("import", "in.jsonld", "-o", "run.db")
    assert not server.received
