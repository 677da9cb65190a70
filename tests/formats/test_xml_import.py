"""GraphML and RDF/XML, and what their entities may do."""

from pathlib import Path

import networkx
import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.runs import small_run, triples
from tests.support.servers import Server

RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x.test/">
<rdf:Description rdf:about="http://x.test/Kish"><river>{}</river></rdf:Description></rdf:RDF>"""
GRAPH = """<graphml><key id="k" attr.name="relation"/><graph>
<edge source="Kish" target="n1"><data key="k">river</data></edge>
<node id="n1"><data key="name">{}</data></node></graph></graphml>"""
either = pytest.mark.parametrize("document", [RDF, GRAPH], ids=["rdf", "graphml"])


def saved(text, name="in.xml", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return name


def imported(name, **settings):
    return triples(lmkb.import_run(name, "run.db", force=True, **settings).output)


@either
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_entities_and_a_declared_encoding(document, encoding):
    top = f"""<?xml version="1.0" encoding="{encoding}"?>
        <!DOCTYPE x [<!ENTITY a 'Fir'> <!ENTITY b "&a;ât &amp; co">]>"""
    name = saved(top + document.format("&b;"), encoding=encoding)
    assert imported(name) == {("Kish", "river", "Firât & co")}


@either
@pytest.mark.parametrize(
    ("declared", "used", "cause"),
    [
        (
            '<!ENTITY a "xx">' + f'<!ENTITY b "{"&a;" * 30}"><!ENTITY c "{"&b;" * 30}">',
            "&c;",
            "1,000",
        ),
        (f'<!ENTITY a "{"x" * 999}">', "&a;" * 50_000, "10 times"),
        ('<!ENTITY a SYSTEM "secret.txt">', "&a;", "never read"),
        ('<!ATTLIST edge a CDATA "x">', "", "default"),
        ("", "<open>", "line"),
    ],
    ids=["nested", "repeated", "file", "default", "broken"],
)
def test_xml_that_is_refused(document, declared, used, cause):
    name = saved(f"<!DOCTYPE x [{declared}]>{document.format(used)}")
    assert cause in refusal("import", name, "-o", "run.db")


@either
def test_nothing_is_fetched(document):
    with Server(lambda received: {}) as server:
        assert imported(saved(f'<!DOCTYPE x SYSTEM "{server.url}/a">' + document.format("Nile")))
        saved(f'<!DOCTYPE x [<!ENTITY a SYSTEM "{server.url}/b">]>' + document.format("&a;"))
        assert "never read" in refusal("info", "in.xml")
    assert not server.received


def test_an_owl_file_may_hold_either_syntax():
    for text in (RDF.format("Nile"), '<a:x/Kish> <a:x/river> "Nile" .'):
        assert imported(saved(text, "in.owl")) == {("Kish", "river", "Nile")}
    assert "OWL/XML" in refusal("info", saved("<Ontology><Declaration/></Ontology>", "in.owl"))


def test_a_graph_from_networkx():
    graph = networkx.Graph()
    graph.add_nodes_from([(1, {"label": "Ur", "size": 3}), (2, {"label": "Ur"}), "Kish"])
    graph.add_edges_from([(1, 2, {"weight": 1, "type": "twin"}), (1, "Kish", {"weight": 2})])
    networkx.write_graphml(graph, "in.graphml")
    assert imported("in.graphml") == {("Ur", "twin", "Ur (2)")}
    for told in ("Left out 1 edge", "undirected", "size", "brackets"):
        assert told in " ".join(lmkb.info("run.db").notes)
    assert ("Ur", "near", "Kish") in imported("in.graphml", predicate="near")
    assert ("Ur", "2", "Kish") in imported("in.graphml", columns="source,weight,target")
    networkx.write_graphml(networkx.path_graph(2), "bare.graphml")
    assert "--predicate" in refusal("info", "bare.graphml")


def test_our_own_graphml_comes_back_whole():
    world = {"U\x1br": [("ne\x07dir", "şehir"), ("near", " Kish\r")], " Kish\r": [], "Alone": []}
    run = small_run(Path("a.db"), world, language="tr", class_predicate="ne\x07dir")
    first = cli("export", run, "-o", "-", "--format", "graphml").out
    assert imported(saved(first)) == triples(run)
    assert cli("export", "run.db", "-o", "-", "--format", "graphml").out == first
    back = lmkb.info("run.db")
    assert (back.seeds, back.layers, back.classes, back.notes) == (["U\x1br"], 2, 1, [])
