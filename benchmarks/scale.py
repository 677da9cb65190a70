"""A crawl of 200,000 entities, and commands on the result, in processor time."""

import os
import time
from urllib.parse import urlencode

from benchmarks.explorer import milliseconds
from benchmarks.harness import Result, lmkb, peak_megabytes
from tests.support.cli import spawn
from tests.support.servers import replay

ENTITIES = int(os.environ.get("LMKB_BENCH_ENTITIES", 200_000))
MEGABYTES = 300
TRIES = 3


def run(scratch):
    tiny, tenth, large = (scratch / f"{name}.db" for name in ("tiny", "tenth", "large"))
    small, big = crawl(ENTITIES // 10, tenth), crawl(ENTITIES, large)
    for crawled, path in ((small, tenth), (big, large)):
        entities, triples = crawled.json["entities"], crawled.json["triples"]
        result = within_memory(f"Crawl of {entities:,} entities", crawled)
        result.figure += f", {triples:,} triples, {path.stat().st_size / triples:.0f} bytes each"
        yield result
    ratio = big.processor_seconds / small.processor_seconds
    yield Result("Ten times the work", f"{ratio:.1f} times as long", "at most 12", ratio <= 12)

    start_up = quickest("--help")
    yield Result("lmkb --help", f"{start_up:.2f} s", "under 0.5 s", start_up < 0.5)
    seed = crawl(10, tiny).json["seeds"][0]
    for name, seconds_on in {
        "info": lambda path: quickest("info", path),
        "show": lambda path: quickest("show", path, seed),
        "resume, for one more subject": quickest_resumption,
    }.items():
        seconds, base = seconds_on(large), seconds_on(tiny)
        figure = f"{seconds:.2f} s, against {base:.2f} s on a run of ten entities"
        yield Result(name, figure, "under 1 s beyond start-up", seconds - base < 1)

    for name, arguments in {
        "export to CSV": ["export", large, "-o", scratch / "large.csv"],
        "lexical compare with the tenth": ["compare", large, tenth, "--lexical"],
        "ensemble with the tenth": ["ensemble", large, tenth, "-k", 2, "-o", scratch / "both.db"],
    }.items():
        yield within_memory(name, lmkb(*arguments))
    yield explore(large, seed)


def crawl(entities, path):
    with replay("--synthetic", entities) as server:
        flags = [*server.flags, "--concurrency", 50, "--max-subjects", entities, "--json"]
        crawled = lmkb("crawl", server.seed, "-o", path, *flags)
    assert crawled.json["answered"] == entities, crawled.out
    return crawled


def within_memory(name, done):
    figure = f"{done.processor_seconds:.0f} s, {done.megabytes:.0f} MB"
    return Result(name, figure, f"at most {MEGABYTES} MB", done.megabytes <= MEGABYTES)


def quickest(*arguments):
    return min(lmkb(*arguments).processor_seconds for _ in range(TRIES))


def quickest_resumption(path):
    """A new seed takes a resumption through all of its start, to a request and back."""
    with replay("--synthetic", 10) as server:
        flags = ["--base-url", server.base_url, "--max-subjects", 2 * ENTITIES]
        tries = (lmkb("resume", path, f"Nobody {n}", *flags) for n in range(TRIES))
        return min(each.processor_seconds for each in tries)


def explore(path, seed):
    began = time.perf_counter()
    with spawn("serve", path, "--port", 0) as server:
        try:
            home = server.stdout.readline().strip()
            pages = {"": {}, "entities": {}, "classes": {}, "predicates": {}}
            pages |= {"entity": {"name": seed}, "graph.json": {"name": seed}}
            slowest = max(milliseconds(f"{home}{at}?{urlencode(pages[at])}") for at in pages)
            milliseconds(f"{home}search.json?{urlencode({'q': seed})}")
            ready = time.perf_counter() - began
        finally:
            server.terminate()
        megabytes = peak_megabytes(server)
    figure = f"six pages within {slowest:.0f} ms, a search after {ready:.1f} s, {megabytes:.0f} MB"
    return Result("serve", figure, f"at most {MEGABYTES} MB", megabytes <= MEGABYTES)
