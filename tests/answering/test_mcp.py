"""`lmkb mcp`, driven by the SDK's own client."""

import asyncio
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

import lmkb
from lmkb.assistant.server import open_server
from lmkb.sparql.settings import QuerySettings
from tests.support.cli import refusal, spawn
from tests.support.runs import fake_model, small_run

HUB = {"Hub": [("part", f"part {number}") for number in range(120)] + [("note", "long " * 500)]}
SKY = {
    "Sky": [("planet", "Mercury (planet)"), ("god", "Mercury (god)")],
    "Mercury (planet)": [("instanceOf", "planet")],
    "Mercury (god)": [("instanceOf", "deity")],
}


@pytest.fixture(scope="module")
def call(firms, tmp_path_factory):
    """Calls a tool of a server in this process. A failure gives its message."""
    hub = small_run(tmp_path_factory.mktemp("hub") / "hub.db", HUB)
    lmkb.crawl("Sky", sky := hub.with_name("sky.db"), model=fake_model(SKY), method="resolve")

    async def calling(tool, arguments):
        async with Client(server) as client:
            result = await client.call_tool(tool, {"run": "firms", **arguments})
        return result.content[0].text if result.is_error else result.structured_content

    with open_server([firms, hub, sky], QuerySettings(max_rows=110)) as server:
        yield lambda tool, **arguments: asyncio.run(calling(tool, arguments))


def triples_in(facts):
    return [(fact["subject"], fact["predicate"], fact["object"]) for fact in facts]


def test_a_client_starts_the_command_and_uses_every_tool(firms):
    calls = {
        "runs": {},
        "search": {"text": "ALD"},
        "entity": {"name": "Ulm"},
        "facts": {"object": "1847"},
        "path": {"start": "Ida Roth", "end": "Cedar"},
        "vocabulary": {"kind": "class"},
        "sparql": {"query": "SELECT ?c { ?c p:headquarters e:Ulm }"},
    }
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "lmkb", "mcp", str(firms)], env=dict(os.environ)
    )

    async def session():
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            results = {name: await client.call_tool(name, calls[name]) for name in calls}
        return tools, {name: result.structured_content for name, result in results.items()}

    before = firms.read_bytes()
    tools, got = asyncio.run(session())
    assert [tool.name for tool in tools] == list(calls)
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
    assert [(each["run"], each["facts"]) for each in got["runs"]["runs"]] == [("firms", 22)]
    assert [each["name"] for each in got["search"]["items"]] == ["Alder AG", "Alder"]
    assert (got["entity"]["sparql"], got["entity"]["incoming"]) == ("e:Ulm", 1)
    assert triples_in(got["entity"]["facts"]["items"]) == [("Ulm", "country", "Germany")]
    assert [(x["score"], x["verdict"]) for x in got["facts"]["items"]] == [(0.4, "contradicted")]
    assert triples_in(got["path"]["facts"]) == [
        ("Ida Roth", "birthPlace", "Lyon"),
        ("Cedar", "headquarters", "Lyon"),
    ]
    assert [got["vocabulary"]["items"][0][key] for key in ("sparql", "facts")] == ["c:company", 2]
    assert got["sparql"]["rows"]["items"] == [["Alder AG"]]
    assert [(x["score"], x["verdict"]) for x in got["sparql"]["facts"]] == [(0.9, "supported")]
    assert firms.read_bytes() == before


def test_facts_pass_every_filter_best_first(call):
    def objects(**filters):
        return [fact["object"] for fact in call("facts", **filters)["items"]]

    assert objects(predicate="founded") == ["1 May 1851", "1920", "1847"]
    assert objects(subject="Alder AG", predicate="founded", min_score=0.5) == ["1 May 1851"]
    assert objects(subject_class="company", verdict="supported") == ["company", "Ulm"]


def test_a_path_goes_by_no_class_and_no_doubtful_fact(call):
    def between(start, end, **filters):
        return [fact["object"] for fact in call("path", start=start, end=end, **filters)["facts"]]

    assert between("Germany", "Cedar") == ["Germany", "Ulm", "Birch & Co.", "Cedar"]
    assert between("Germany", "Cedar", min_score=0.5) == []
    assert between("Cedar", "Mercury (planet)") == []


def test_pages_give_everything_once_and_long_names_are_cut(call):
    pages = [call("facts", run="hub", page=number) for number in (1, 2, 3)]
    assert [(len(x["items"]), x["next_page"]) for x in pages] == [(50, 2), (50, 3), (21, None)]
    objects = {fact["object"] for page in pages for fact in page["items"]}
    assert (len(objects), max(map(len, objects))) == (121, 501)
    assert call("entity", run="hub", name="Hub", page=3)["facts"] == pages[2]
    found = call("search", run="hub", text="part", page=2)
    assert (len(found["items"]), found["next_page"]) == (25, 3)
    table = call("sparql", run="hub", query="SELECT ?x { e:Hub p:part ?x }", page=3)
    assert sorted([x["object"]] for x in table["facts"]) == sorted(table["rows"]["items"])
    assert (len(table["facts"]), table["notes"][0][:25]) == (10, "The result was cut at 110")


def test_a_comparison_of_text_with_a_number_gets_a_hint(call):
    table = call("sparql", query="SELECT ?c { ?c p:employees ?n FILTER(?n > 5) }")
    assert "<urn:lmkb:number>(?n)" in table["notes"][0]


def test_an_entity_comes_with_its_namesakes(call):
    profile = call("entity", name="Mercury (planet)", run="sky")
    assert profile["namesakes"] == [{"name": "Mercury (god)", "description": "deity"}]
    assert "'Mercury (god)'" in call("entity", name="Mercury", run="sky")


def test_a_query_that_cannot_be_traced_still_gives_its_rows(call):
    table = call("sparql", query="SELECT ?k { e:Cedar p:headquarters/p:country ?k }")
    assert (table["rows"]["items"], table["facts"]) == ([["France"]], [])
    assert "cannot be given" in table["notes"][0]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("entity", {"name": "Ceder"}, "firms has nothing named 'Ceder'; did you mean 'Cedar'?"),
        ("entity", {"name": ""}, "nothing named ''"),
        ("entity", {"name": "Ulm", "run": ""}, "give one of firms, hub"),
        ("entity", {"name": "Ulm", "run": "firm"}, "did you mean 'firms'?"),
        ("facts", {"predicate": "found"}, "did you mean 'founded'?"),
        ("facts", {"page": 10**30}, "ends at page 1"),
        ("facts", {"subjet": "Ulm"}, "facts takes no 'subjet'; did you mean 'subject'?"),
        ("path", {"start": "Ulm", "end": "Ulm"}, "give two entities"),
        ("facts", {"page": 0}, "greater than or equal to 1"),
        ("sparql", {"query": "DELETE WHERE { ?s ?p ?o }"}, "read-only"),
        ("sparql", {"query": "SELECT {"}, "not valid SPARQL"),
    ],
)
def test_a_mistake_gets_its_remedy(call, tool, arguments, message):
    assert message in call(tool, **arguments)


def test_the_server_can_be_stopped_while_its_input_is_open(firms):
    with spawn("mcp", firms, stdin=subprocess.PIPE) as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        assert '"result"' in server.stdout.readline()
        server.terminate()
        assert (server.wait(120), server.stderr.read()) == (130, "")


def test_a_missing_run_is_refused_before_serving():
    assert "nowhere.db" in refusal("mcp", "nowhere.db")
    with pytest.raises(lmkb.InputError, match="nothing to serve"):
        lmkb.mcp([])
