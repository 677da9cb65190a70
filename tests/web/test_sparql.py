"""SPARQL from the command line and over the W3C's protocol."""

import csv
import io
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import urlencode

import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.query import Result
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, SPARQLWrapper

import lmkb
from lmkb.core import progress
from lmkb.formats.rdf.vocabulary import encoded
from lmkb.sparql import dataset
from tests.support.cli import cli, refusal, spawn
from tests.support.large import large_run
from tests.support.runs import small_run
from tests.support.servers import Server
from tests.web.client import fetch
from tests.web.runs import AWKWARD_NAMES

CITIES = "SELECT ?name { ?city a c:city ; rdfs:label ?name } ORDER BY ?name"
CSV = ("--format", "csv")
EVERYTHING = "CONSTRUCT WHERE { ?s ?p ?o }"
RUNAWAY = f"SELECT (COUNT(*) AS ?n) {{ {' '.join(f'?s{n} ?p{n} ?o{n} .' for n in range(9))} }}"


def test_the_command_prints_names_numbers_and_truth(run):
    counted = (
        "SELECT ?class (COUNT(*) AS ?n) ?none { ?x a ?class } GROUP BY ?class ?none ORDER BY ?class"
    )
    assert cli("query", run, counted).out.splitlines()[1].split() == [
        "chemical",
        "element",
        "1",
        "-",
    ]
    result = cli("query", run, counted, "--json").json
    assert result["rows"][1] == {"class": "https://example.org/kb/class/city", "n": 2, "none": None}
    assert cli("query", run, "ASK { e:Poland p:capital e:Paris }").out == "false\n"


def test_the_command_has_the_formats_of_other_tables(run):
    query = "SELECT ?x (true AS ?yes) (1867 AS ?year) { e:Poland p:capital ?x }"
    assert cli("query", run, query, *CSV).out.endswith("/entity/Warsaw,true,1867\n")
    assert "| Warsaw | true | 1867 |" in cli("query", run, query, "--format", "markdown").out
    assert "Warsaw & true & 1867" in cli("query", run, query, "--format", "latex").out
    assert cli("query", run, query, "--format", "json").json["rows"][0]["yes"] is True
    assert "disagree" in refusal("query", run, query, *CSV, "--json")


@pytest.mark.parametrize(
    ("query", "header"),
    [
        ("SELECT * { ?s p:capital ?o }", "s,o"),
        ("# ?o\nselect distinct*{ $s p:capital ?o }", "s,o"),
        ("SELECT (COALESCE(?s, ?o) AS ?x) ?o { SELECT * { ?s p:capital ?o } }", "x,o"),
    ],
)
def test_columns_come_in_the_order_of_the_query(run, query, header):
    assert cli("query", run, query).out.split() == [*header.split(","), "Poland", "Warsaw"]


@pytest.mark.parametrize("query", ["SELECT * { e:Nobody ?p ?o }", "DESCRIBE e:Nobody"])
def test_an_empty_result_is_an_answer_and_says_so(run, query):
    assert cli("query", run, query).err.startswith("Nothing matches.\nNext, search for")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Irène", "utf-16"), ("Irène", "cp1252"), ("Ire\u0300ne", "utf-8")]
)
def test_a_query_comes_from_any_file_or_from_standard_input(runs, name, encoding):
    (file := Path("my.query")).write_text(f"ASK {{ ?x rdfs:label '{name}' }}", encoding)
    assert cli("query", runs["rich"], file).out == "true\n"
    with file.open("rb") as piped:
        assert spawn("query", runs["rich"], "-", stdin=piped).communicate() == ("true\n", "")


@pytest.mark.parametrize("name", ["awkward", "rich", "literals"])
def test_queries_see_just_what_the_rdf_export_holds(runs, name):
    base = ["--base-iri", "urn:kb:"]
    texts = [*AWKWARD_NAMES, "a\\b\\u0041", "\x01\b\t\f\r\x1f\x7f\x85\u2028\uffff", "/", "12", ""]
    run = runs.get(name) or small_run(Path("a.db"), {"Uruk": [("says", text) for text in texts]})
    cli("export", run, "-o", "all.nt", *base)
    constructed = lmkb.query(run, EVERYTHING, base_iri=base[1]).ntriples
    assert set(rdflib.Graph().parse(data=constructed)) == set(rdflib.Graph().parse("all.nt"))


def test_output_holds_nothing_that_a_terminal_or_spreadsheet_would_obey(run):
    for query in ("SELECT ?x {%s}", "CONSTRUCT { e:a p:b ?x } {%s}"):
        out = cli("query", run, query % r'BIND("\u001b[2J\u009b" AS ?x)').out
        assert out.isascii()
        assert "\x1b" not in out
    assert cli("query", run, "SELECT ('=1+1' AS ?x) {}", *CSV).out == "x\n'=1+1\n"


def test_results_are_capped_and_say_so(run):
    capped = cli("query", run, CITIES, "--max-rows", 1, "--json")
    assert (capped.json["rows"], capped.json["truncated"]) == ([{"name": "Paris"}], True)
    assert "cut at 1 row" in capped.err
    with lmkb.serve(run, port=0, max_rows=2, wait=False) as explorer:
        assert "Lmkb-Truncated" not in fetch(explorer, "sparql", query=CITIES).headers
        cut = fetch(explorer, "sparql", query="SELECT * { ?s ?p ?o }")
        assert (cut.headers["Lmkb-Truncated"], cut.json["truncated"]) == ("2", True)
        assert len(cut.json["results"]["bindings"]) == 2
        assert "cut at 2 rows" in fetch(explorer, "query", query=EVERYTHING).text


def test_bad_queries_get_one_sentence(run):
    assert "line 2, column" in refusal("query", run, "SELECT ?x\nWHERE { ?x ?y }")
    assert "unbound" in refusal("query", run, "SELECT ?x { ?s ?p ?o } GROUP BY ?s")
    assert "empty" in refusal("query", run, " ")
    assert "Cannot read missing.rq" in refusal("query", run, "missing.rq")
    assert "time limit of 0.2 s" in refusal("query", run, RUNAWAY, "--timeout", "200ms")


def test_a_runaway_or_a_crash_ends_only_that_query(run):
    with lmkb.serve(run, port=0, timeout=2, wait=False) as explorer, ThreadPoolExecutor() as pool:
        runaway = pool.submit(fetch, explorer, "sparql", query=RUNAWAY, status=500)
        assert fetch(explorer, "sparql", query="ASK {}").json["boolean"]
        assert "time limit of 2 s" in runaway.result().text
        deep = urlencode({"query": "ASK " + "{" * 100_000 + "}" * 100_000}).encode()
        assert "nested too deeply" in fetch(explorer, "sparql", data=deep, status=500).text
        assert fetch(explorer, "sparql", query="ASK {}").json["boolean"]


def test_a_large_run_is_indexed_once_for_each_state(run, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "MOST_FACTS_IN_MEMORY", 0)
    first, second = (cli("query", run, CITIES, *CSV) for _ in range(2))
    assert first.out == second.out == "name\nParis\nWarsaw\n"
    assert ("Indexing" in first.err, "Indexing" in second.err) == (True, False)
    small_run(tmp_path / "new.db", {"Ur": [("instanceOf", "city")]}).replace(run)
    assert cli("query", run, CITIES, *CSV).out == "name\nUr\n"
    assert len(list(Path(os.environ["LMKB_CACHE"]).glob("sparql/*/*"))) == 1


def test_indexing_reports_progress_and_leaves_no_index_when_it_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "MOST_FACTS_IN_MEMORY", 0)
    run, gains = large_run(tmp_path / "large.db", 45_000), []

    def count_facts(advance):
        shown = progress.display.set(lambda *step: nullcontext(advance))
        try:
            return lmkb.query(run, "SELECT (COUNT(*) AS ?n) { ?s p:instanceOf ?o }").rows
        finally:
            progress.display.reset(shown)

    with pytest.raises(KeyboardInterrupt):
        count_facts(lambda gain: signal.default_int_handler(signal.SIGINT, None))
    assert [path.name for path in Path(os.environ["LMKB_CACHE"]).glob("sparql/*/*")] == ["draft"]
    assert count_facts(gains.append) == [{"n": 4_500}]
    assert (len(gains), sum(gains)) == (3, 45_000)


@pytest.mark.parametrize(("method", "direct"), [(GET, False), (POST, False), (POST, True)])
def test_sparqlwrapper_queries_the_endpoint(explorer, method, direct):
    client = SPARQLWrapper(explorer.sparql, returnFormat=JSON)
    client.setMethod(method)
    if direct:
        client.setRequestMethod(POSTDIRECTLY)
    client.setQuery("SELECT ?who { ?who rdfs:label 'Irène' }")
    (row,) = client.queryAndConvert()["results"]["bindings"]
    assert row == {"who": {"type": "uri", "value": "https://example.org/kb/entity/Irène"}}


def test_sparqlwrapper_works_with_its_defaults(explorer):
    client = SPARQLWrapper(explorer.sparql)
    client.setQuery(CITIES)
    assert len(client.queryAndConvert().getElementsByTagName("result")) == 2
    client.setQuery("DESCRIBE e:Warsaw")
    assert rdflib.Literal("Warsaw") in set(client.queryAndConvert().objects())


@pytest.mark.parametrize(
    ("media_type", "format"),
    [
        ("application/sparql-results+json", "json"),
        ("application/sparql-results+xml", "xml"),
        ("text/csv", "csv"),
        ("text/tab-separated-values", "tsv"),
    ],
)
def test_each_table_format_carries_awkward_names(explorer, media_type, format):
    query = "SELECT ?name ?unbound (1 AS ?one) { e:Hub p:knows/rdfs:label ?name }"
    accept = {"Accept": f"text/html, */*;q=0.1, {media_type};q=0.9"}
    reply = fetch(explorer, "runs/awkward/sparql", query=query, headers=accept)
    assert reply.headers.get_content_type() == media_type
    rows = list(Result.parse(io.BytesIO(reply.text.encode()), format))
    assert sorted(str(row.name) for row in rows) == sorted(AWKWARD_NAMES)
    assert {(row.unbound, str(row.one)) for row in rows} == {(None, "1")}


def test_xml_keeps_white_space_and_replaces_what_it_cannot_hold(explorer):
    accept = {"Accept": "application/sparql-results+xml"}
    query = r'SELECT (" a\r\nb\u0001 " AS ?text) ("c"@de AS ?word) (BNODE() AS ?node) {}'
    reply = fetch(explorer, "sparql", query=query, headers=accept)
    (row,) = Result.parse(io.BytesIO(reply.text.encode()), "xml")
    assert row[:2] == (rdflib.Literal(" a\r\nb\ufffd "), rdflib.Literal("c", "de"))
    assert isinstance(row.node, rdflib.BNode)
    assert "<boolean>true<" in fetch(explorer, "sparql", query="ASK {}", headers=accept).text


@pytest.mark.parametrize(
    "media_type",
    ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"],
)
def test_each_graph_format_is_read_by_rdflib(explorer, media_type):
    reply = fetch(explorer, "sparql", query="DESCRIBE e:Warsaw", headers={"Accept": media_type})
    assert len(rdflib.Graph().parse(data=reply.text, format=media_type)) == 4


def test_the_editors_download_is_safe_in_a_spreadsheet(explorer):
    reply = fetch(explorer, "sparql", query="SELECT ('=1+1' AS ?x) {}", download=1)
    assert list(csv.reader(reply.text.splitlines())) == [["\ufeffx"], ["'=1+1"]]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({}, 400),
        ({"query": "SELEC"}, 400),
        ({"query": "ASK {}", "default-graph-uri": "urn:x"}, 400),
        ({"query": "ASK {}", "data": b"query=ASK{}"}, 400),
        ({"data": b"query=%FF"}, 400),
        ({"query": "PREFIX x: <urn:x#>\n# a note\ndelete where { ?s ?p ?o }"}, 400),
        ({"data": b"update=CLEAR+ALL"}, 403),
        ({"data": b"CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 403),
        ({"query": "ASK {}", "headers": {"Accept": "image/png"}}, 406),
        ({"data": b"ASK {}", "headers": {"Content-Type": "text/plain"}}, 415),
    ],
)
def test_updates_and_malformed_requests_are_refused(explorer, request_, status):
    assert len(fetch(explorer, "sparql", status=status, **request_).text.splitlines()) == 1
    assert fetch(explorer, "sparql", query="ASK { e:Poland ?p ?o }").json["boolean"]


@pytest.fixture(scope="module")
def elsewhere():
    with Server(lambda received: {"head": {"vars": []}, "results": {"bindings": []}}) as server:
        yield server


@given(
    letters=st.tuples(
        *(
            st.sampled_from([c, c, c.upper(), f"\\u{ord(c):04x}", f"\\U{ord(c.upper()):08X}"])
            for c in "service"
        )
    ),
    before=st.sampled_from(
        ["", "?s ?p ?o.", "?s ?p 1", "?s ?p true", "?s ?p '#'", "#'\n", "FILTER(1<2)", "{}"]
    ),
    after=st.sampled_from([" <{}>", "<{}>", "x:a", " silent x:a", "SILENT<{}>", "#\n<{}>", ":a"]),
    nesting=st.sampled_from(["SELECT * {%s}", "ASK {FILTER EXISTS {%s}}", "DESCRIBE ?a {{%s}}"]),
)
def test_service_makes_no_request_however_it_is_spelt(
    explorer, elsewhere, letters, before, after, nesting
):
    prefixes = "".join(f"PREFIX {name}: <{elsewhere.url}/> " for name in ("x", "", "servicex"))
    clause = before + "".join(letters) + after.format(elsewhere.url) + "{ ?a ?b ?c }"
    view = fetch(explorer, "query.json", query=prefixes + nesting % clause).json
    assert elsewhere.received == []
    assert view["error"] or after == "x:a"  # which, as an object, is just a name


def test_service_load_and_from_reach_nothing(explorer, elsewhere):
    address = f"<{elsewhere.url}/>"
    refused = fetch(explorer, "sparql", query=f"ASK {{ sErViCe {address} {{}} }}", status=500)
    assert "SERVICE is refused" in refused.text
    assert "read-only" in fetch(explorer, "sparql", query=f"LOAD {address}", status=400).text
    fetch(explorer, "sparql", query=f"ASK FROM {address} {{ ?s ?p ?o }}")
    assert elsewhere.received == []


def test_the_word_service_is_welcome_wherever_it_is_no_keyword(explorer):
    query = """PREFIX service: <urn:service#> # SERVICE <x> {}
        SELECT ?service ?Service { BIND("SERVICE <x> {}" AS ?service) BIND(service:x AS ?Service)
                                   OPTIONAL { e:Secret_Service p:servicesOffered ?x } }"""
    (row,) = fetch(explorer, "sparql", query=query).json["results"]["bindings"]
    assert [term["value"] for term in row.values()] == ["SERVICE <x> {}", "urn:service#x"]


@pytest.mark.parametrize("name", ["rich", "awkward"])
def test_every_example_finds_something(explorer, name):
    examples = fetch(explorer, f"runs/{name}/query.json").json["examples"]
    assert len(examples) == 7
    for example in examples:
        view = fetch(explorer, f"runs/{name}/query.json", query=example["query"]).json
        assert view["result"]["rows"], example


def test_rdf_xml_loads_whatever_the_predicate():
    exact = ["born in", "größe", "面积", "ሀገር a", "a:b", "2nd", "x²y"]
    marked = ["area (km2)", "2021", "ሀገር"]
    run = small_run(Path("a.db"), {"Ur": [(p, "a <&>\r\x01 b") for p in exact + marked]})
    query = """CONSTRUCT { ?s ?p ?o . [] rdf:li 1, 'x'@en }
               WHERE { ?s ?p ?o FILTER STRSTARTS(STR(?p), STR(p:)) }"""
    with lmkb.serve(run, port=0, wait=False) as explorer:
        text = fetch(
            explorer, "sparql", query=query, headers={"Accept": "application/rdf+xml"}
        ).text
    graph = rdflib.Graph().parse(data=text, format="xml")
    assert len(list(pyoxigraph.parse(text, pyoxigraph.RdfFormat.RDF_XML))) == len(graph) == 30
    value = rdflib.Literal("a <&>\r\ufffd b")
    found = {str(p).rpartition("/")[2] for p in graph.predicates(None, value)}
    assert found == {*map(encoded, exact), *(f"{encoded(name)}_" for name in marked)}
