"""Each command, as its arguments for some `Inputs`. Outputs go to the working directory.

Names are compared lexically, since embeddings compare each name with every other by design.
"""

import asyncio
from functools import partial
from shutil import copyfile
from urllib.parse import urlencode
from urllib.request import urlopen

from mcp import Client

import lmkb
from lmkb.assistant.server import open_server
from lmkb.sparql.settings import QuerySettings
from tests.support.cli import cli

OUT = ("-o", "out.db")
NO_LIMITS = {"max_subjects": 10**6, "max_output_tokens": 10**6}


def export(*flags):
    return lambda x: ["export", x.run, "-o", *flags]


LINES = {
    "import": lambda x: ["import", x.table, *OUT, "--seed", x.seed],
    "import-rdf": lambda x: ["import", x.exported(".nt"), *OUT],
    "import-graphml": lambda x: ["import", x.exported(".graphml"), *OUT],
    "export": export("out.csv", "--provenance"),
    "export-wide": export("out.jsonl", "--wide"),
    "export-rdf": export("out.ttl"),
    "export-graphml": export("out.graphml"),
    "export-neo4j": export("out", "--format", "neo4j"),
    "export-sqlite": export("out.db", "--format", "sqlite", "--max-depth", 10**6),
    "export-svg": export("out.svg"),
    "export-html": export("out", "--format", "html"),
    "info": lambda x: ["info", x.run],
    "show": lambda x: ["show", x.run, x.seed],
    "show-corrected": lambda x: ["show", x.corrected, x.seed],
    "facts": lambda x: ["facts", x.run, "--limit", len(x.triples)],
    "query": lambda x: ["query", x.run, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"],
    "check": lambda x: ["check", x.run, x.peer],
    "score": lambda x: ["score", x.run, "--peer", x.peer, "--labels", x.labels, *OUT],
    "verify": lambda x: ["verify", x.run, "--against", x.peer, *OUT],
    "audit": lambda x: ["audit", x.run, "--sheet", "out.csv", "--sample", len(x.tenth)],
    "popularity": lambda x: ["popularity", x.run, "--against", x.popularity],
    "correct": lambda x: ["correct", copyfile(x.run, "copy.db"), x.corrections],
    "correct-undo": lambda x: [
        "correct",
        copyfile(x.corrected, "copy.db"),
        x.corrections,
        "--undo",
    ],
    "schema": lambda x: ["schema", x.run, "-o", "out.toml"],
    "conform": lambda x: ["conform", x.run, "--schema", x.schema, *OUT],
    "compare": lambda x: ["compare", x.run, x.peer, "--lexical"],
    "diff": lambda x: ["diff", x.run, x.peer],
    "ensemble": lambda x: ["ensemble", x.run, x.peer, "-k", 1, "--lexical", *OUT],
    "consolidate": lambda x: ["consolidate", x.run, "--lexical", "--taxonomy", *OUT],
}


def crawl(x, **settings):
    return partial(lmkb.crawl, x.seed, "out.db", model=x.model, **NO_LIMITS | settings)


def resume(x):
    crawl(x, max_subjects=1)()
    return partial(lmkb.resume, "out.db", model=x.model, **NO_LIMITS)


def ask(x):
    def model(messages, schema):
        return "SELECT ?o { ?s ?p ?o } LIMIT 20"

    return partial(lmkb.ask, x.run, f"What is known of {x.seed}?", model=model)


async def use_tools(run, subjects):
    calls = {"runs": {}, "search": {"text": subjects[-1]}, "entity": {"name": subjects[0]}}
    calls |= {"facts": {"object": subjects[0]}, "vocabulary": {"kind": "class"}}
    calls |= {"path": {"start": subjects[0], "end": subjects[-1]}}
    with open_server([run], QuerySettings()) as server:
        async with Client(server) as client:
            for tool, arguments in calls.items():
                result = await client.call_tool(tool, arguments)
                assert not result.is_error or tool == "path", result  # A chain's is too long.


def browse(run, subjects):
    pages = {"": {}, "entities": {}, "classes": {}, "predicates": {}, "conflicts": {}}
    pages |= {"graph.json": {"name": subjects[0]}, "search.json": {"q": subjects[-1]}}
    requests = [*pages.items(), *(("entity", {"name": subjects[at]}) for at in (0, -1))]
    with lmkb.serve(run, port=0, wait=False) as explorer:
        for page, parameters in requests:
            with urlopen(f"{explorer.url}{page}?{urlencode(parameters)}") as response:
                response.read()


CALLS = {
    "crawl": crawl,
    "crawl-resolve": partial(crawl, method="resolve"),
    "crawl-lockstep": partial(crawl, lockstep=True),
    "resume": resume,
    "study": lambda x: partial(lmkb.study, x.design_for(x.seed), "out", model=x.model),
    "ask": ask,
    "translate": lambda x: partial(lmkb.translate, x.run, "out.db", to="de", model=x.model),
    "probe": lambda x: partial(lmkb.probe, x.table, model=x.model),
    "serve": lambda x: partial(browse, x.run, x.subjects),
    "mcp": lambda x: lambda: asyncio.run(use_tools(x.run, x.subjects)),
}
"""Those that need a model or a client, as functions."""


def work_of(command, inputs):
    """A function that carries out a command in this process. Its inputs are made beforehand."""
    return CALLS[command](inputs) if command in CALLS else partial(cli, *LINES[command](inputs))
