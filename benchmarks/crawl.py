"""A crawl's latency against its floor, its tokens, and its throughput against a bare loop."""

import asyncio
import json
import time

import openai

from benchmarks.harness import Result, lmkb
from lmkb.store.files import read_run
from lmkb.store.journal import Journal
from tests.support.servers import SHARED, replay

DAX = SHARED / "data/minigptkb/dax40/run01.db"
LATENCY, LAYERS, CONCURRENCY, SYNTHETIC = 0.2, 8, 50, 5000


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
        info = crawl(server, path, "--replies", "lean").json
        ours = info["answered"] / info["seconds"]
        bare = asyncio.run(bare_loop(server.base_url, path))
    return Result(
        f"{SYNTHETIC:,} synthetic subjects, no latency",
        f"{ours:.0f} subjects/s, {ours / bare:.0%} of a bare loop's {bare:.0f} requests/s",
        "at least 40%",
        info["answered"] == SYNTHETIC and ours >= 0.4 * bare,
    )


async def bare_loop(base_url, path):
    """Requests a second, sending what the crawl sent through the same SDK and storing nothing."""
    with read_run(path) as crawled:
        subjects = list(crawled.names("entities"))
        system = Journal(crawled).exchange(1).messages[0]._asdict()
        schema = json.loads(crawled.db.execute("SELECT json FROM prompt").fetchone()[0])["schema"]
    wanted = {"type": "json_schema", "json_schema": {"name": "a", "strict": True, "schema": schema}}
    waiting = iter(subjects)

    async def work():
        for subject in waiting:
            messages = [system, {"role": "user", "content": subject}]
            await client.chat.completions.create(
                model="replay", messages=messages, response_format=wanted, temperature=0
            )

    transport = openai.DefaultAioHttpClient()
    async with openai.AsyncOpenAI(base_url=base_url, api_key="-", http_client=transport) as client:
        began = time.perf_counter()
        await asyncio.gather(*(work() for _ in range(CONCURRENCY)))
        return len(subjects) / (time.perf_counter() - began)
