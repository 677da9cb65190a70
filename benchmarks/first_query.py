"""The first SPARQL query, which builds an index, against Oxigraph's own bulk load.

LMKB_BENCH_TRIPLES sets the size of the run.
"""

import os
import signal
import sys
import time

from benchmarks.harness import Result, lmkb, measure
from tests.support.cli import spawn

TRIPLES = int(os.environ.get("LMKB_BENCH_TRIPLES", 4_000_000))
MOST_TIMES, MOST_SECONDS_TO_STOP = 1.5, 2
QUERY = "SELECT * { ?s ?p ?o } LIMIT 10"
BULK_LOAD = "import sys, pyoxigraph; pyoxigraph.Store(sys.argv[1]).bulk_load(path=sys.argv[2])"


def stopping(path, how):
    """Send a signal once the index is under way."""
    with spawn("query", path, QUERY) as query:
        assert "Indexing" in query.stderr.readline()
        time.sleep(1)
        began = time.perf_counter()
        query.send_signal(how)
        assert query.wait() == 130
    seconds = time.perf_counter() - began
    target = f"under {MOST_SECONDS_TO_STOP} s"
    return Result(
        f"stops on {how.name}", f"{seconds:.2f} s", target, seconds < MOST_SECONDS_TO_STOP
    )


def described(measured):
    return (
        f"{measured.processor_seconds:.1f} s of processor time, {measured.seconds:.1f} s by the "
        f"clock, {measured.megabytes:.0f} MB"
    )


def run(scratch):
    os.environ["LMKB_CACHE"] = str(scratch / "cache")
    path, exported = scratch / "large.db", scratch / "large.nt"
    measure(sys.executable, "-m", "tests.support.large", path, TRIPLES)
    lmkb("export", path, "-o", exported)
    floor = measure(sys.executable, "-c", BULK_LOAD, scratch / "store", exported)
    yield Result(f"Oxigraph's bulk load of {TRIPLES:,} triples", described(floor))
    yield from (stopping(path, how) for how in (signal.SIGINT, signal.SIGTERM))
    first, again = (lmkb("query", path, QUERY, "--json") for _ in range(2))
    assert len(first.json["rows"]) == len(again.json["rows"]) == 10
    yield Result("the first query", described(first))
    times = first.processor_seconds / floor.processor_seconds
    figure = (
        f"{times:.2f} times the processor time, {first.seconds / floor.seconds:.2f} by the clock"
    )
    yield Result("against the bulk load", figure, f"{MOST_TIMES} times", times <= MOST_TIMES)
    yield Result("the next query", described(again))
