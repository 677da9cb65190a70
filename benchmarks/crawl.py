"""A crawl's latency against its floor, its tokens, and its throughput against a bare loop."""

import json
import sys

from benchmarks.harness import Result, lmkb, measure
from lmkb.store.files import read_run
from lmkb.store.journal import Journal
from tests.support.servers import SHARED, replay

DAX = SHARED / "data/minigptkb/dax40/run01.db"
LATENCY, LAYERS, CONCURRENCY, SYNTHETIC = 0.2, 8, 50, 5000

BARE_LOOP = """
import asyncio, json, pathlib, sys, openai
base_url, file, concurrency = sys.argv[1:]
system, schema, subjects = json.loads(pathlib.Path(file).read_text())
wanted = {"type": "json_schema", "json_schema": {"name": "a", "strict": True, "schema": schema}}

async def work(client, waiting):
    for subject in waiting:
        messages = [system, {"role": "user", "content": subject}]
        await client.chat.completions.create(
            model="replay", messages=messages, response_format=wanted, temperature=0
        )

async def main():
    transport, waiting = openai.DefaultAioHttpClient(), iter(subjects)
    async with openai.AsyncOpenAI(base_url=base_url, api_key="-", http_client=transport) as client:
        await asyncio.gather(*(work(client, waiting) for _ in range(int(concurrency))))

asyncio.run(main())
"""
"""It sends what the crawl sent, through the same SDK, and stores nothing."""


def crawl(server, output, *flags):
    options = [*server.flags, "--concurrency", CONCURRENCY, "--json", *flags]
    return lmkb("crawl", server.seed, "-o", output, *options)


def run(scratch):
    floor = 2 * LAYERS * LATENCY
    with replay("--run", DAX, "--latency", LATENCY) as server:
        full = crawl(server, scratch / "json.db", "--topic", "DAX 40 Index")
        lean = crawl(server, scratch / "lean.db", "--topic", "DAX 40 Index", "--replies", "lean")
    for mode, crawled in (("json", full), ("lean", lean)):
        info = crawled.json
        yield Result(
            f"DAX replay, --replies {mode}",
            f"{crawled.seconds:.1f} s with start-up, {info['requests']} requests, "
            f"{info['input_tokens']:,} tokens in, {info['output_tokens']:,} out",
            f"1,504 triples within {2.5 * floor:g} s and 400 requests",
            info["triples"] == 1504 and crawled.seconds <= 2.5 * floor and info["requests"] <= 400,
        )
    yield throughput(scratch / "synthetic.db")


def throughput(path):
    with replay("--synthetic", SYNTHETIC) as server:
        ours = crawl(server, path, "--replies", "lean")
        requests = path.with_suffix(".json")
        requests.write_text(json.dumps(requests_of(path)))
        bare = measure(sys.executable, "-c", BARE_LOOP, server.base_url, requests, CONCURRENCY)
    share = bare.seconds / ours.seconds
    return Result(
        f"{SYNTHETIC:,} synthetic subjects, no latency, with start-up",
        f"{SYNTHETIC / ours.seconds:.0f} subjects/s, {share:.0%} of a bare loop's "
        f"{SYNTHETIC / bare.seconds:.0f}; by processor time, "
        f"{bare.processor_seconds / ours.processor_seconds:.0%} "
        f"({ours.processor_seconds:.1f} s against {bare.processor_seconds:.1f} s)",
        "at least 60%",
        ours.json["answered"] == SYNTHETIC and share >= 0.6,
    )


def requests_of(path):
    """The system message, the schema and the subjects of a crawl."""
    with read_run(path) as crawled:
        system = Journal(crawled).exchange(1).messages[0]._asdict()
        schema = json.loads(crawled.db.execute("SELECT json FROM prompt").fetchone()[0])["schema"]
        return system, schema, list(crawled.names("entities"))
