"""A crawl of 200,000 entities, and every command on the result."""

import os

from benchmarks.harness import Result, lmkb
from tests.support.servers import replay

ENTITIES = int(os.environ.get("LMKB_BENCH_ENTITIES", 200_000))
MEGABYTES = 300


def crawl(entities, path):
    with replay("--synthetic", entities) as server:
        flags = [*server.flags, "--concurrency", 50, "--max-subjects", entities, "--json"]
        crawled = lmkb("crawl", server.seed, "-o", path, *flags)
        assert crawled.json["answered"] == entities, crawled.out
        return crawled, server


def run(scratch):
    tenth, large = scratch / "tenth.db", scratch / "large.db"
    (small, server), (big, _) = crawl(ENTITIES // 10, tenth), crawl(ENTITIES, large)
    triples = big.json["triples"]
    yield Result(
        f"Crawl of {ENTITIES:,} entities",
        f"{triples:,} triples in {big.seconds:.0f} s and {big.megabytes:.0f} MB, "
        f"{large.stat().st_size / triples:.0f} bytes a triple",
        f"at most {MEGABYTES} MB",
        big.megabytes <= MEGABYTES,
    )
    ratio = big.seconds / small.seconds
    figure = f"{ratio:.1f} times the {small.seconds:.1f} s of a tenth"
    yield Result("Ten times the work", figure, "at most 12 times", ratio <= 12)

    start_up = quickest("--help")
    yield Result("lmkb --help", f"{start_up:.2f} s", "under 0.5 s", start_up < 0.5)
    tiny = scratch / "tiny.db"
    crawl(10, tiny)
    for command, *rest in (["info"], ["show", server.seed], ["resume"]):
        seconds, base = quickest(command, large, *rest), quickest(command, tiny, *rest)
        figure = f"{seconds:.2f} s, of which {base:.2f} s on a run of ten entities"
        yield Result(command, figure, "under 1 s beyond start-up", seconds - base < 1)

    for name, arguments in {
        "export to CSV": ["export", large, "-o", scratch / "large.csv"],
        "lexical compare with the tenth": ["compare", large, tenth, "--lexical"],
        "ensemble with the tenth": ["ensemble", large, tenth, "-k", 2, "-o", scratch / "both.db"],
    }.items():
        done = lmkb(*arguments)
        figure = f"{done.seconds:.0f} s, {done.megabytes:.0f} MB"
        yield Result(name, figure, f"at most {MEGABYTES} MB", done.megabytes <= MEGABYTES)


def quickest(*arguments):
    return min(lmkb(*arguments).seconds for _ in range(3))
