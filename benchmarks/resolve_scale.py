"""`--method resolve` on 10,000 and on 100,000 entities."""

import os
from statistics import mean

from benchmarks.crawl import crawl
from benchmarks.harness import Result
from benchmarks.scale import MEGABYTES
from tests.support.servers import replay

ENTITIES = int(os.environ.get("LMKB_BENCH_ENTITIES", 100_000))


def run(scratch):
    crawls = []
    # A machine's speed drifts, so the small crawl runs before and after the large one.
    for size in (ENTITIES // 10, ENTITIES, ENTITIES // 10):
        with replay("--synthetic", size, script="namesakes.py") as server:
            flags = ["--method", "resolve", "--max-subjects", 2 * size, "--force"]
            crawls.append(done := crawl(server, scratch / "run.db", *flags))
        info = done.json
        yield Result(
            f"Crawl of {size:,} entities",
            f"{info['entities']:,} found, {info['requests']:,} requests, {done.seconds:.0f} s, "
            f"{done.processor_seconds:.0f} s of processor time, {done.megabytes:.0f} MB",
            f"whole in at most {MEGABYTES} MB",
            info["triples"] >= server.expected["triples"] and done.megabytes <= MEGABYTES,
        )
    before, large, after = (each.processor_seconds for each in crawls)
    ratio = large / mean((before, after))
    figure = f"{ratio:.1f} times the processor time"
    yield Result("Ten times the entities", figure, "at most 12", ratio <= 12)
