"""The explorer's answers on a run of a million triples, timed over HTTP."""

import json
import random
import statistics
import time
from urllib.parse import urlencode
from urllib.request import urlopen

from benchmarks.harness import Result
from tests.support.cli import spawn
from tests.support.large import FACTS_PER_ENTITY, entity_name, large_run
from tests.support.servers import wait_until

TRIPLES = 1_000_000
TARGET_MS = 100


def milliseconds(address):
    began = time.perf_counter()
    with urlopen(address, timeout=600) as response:
        response.read()
    return (time.perf_counter() - began) * 1000


def timed(name, addresses, *, has_target=False):
    times = [milliseconds(address) for address in addresses]
    figure = f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    target = f"each under {TARGET_MS} ms" if has_target else ""
    return Result(f"{name} ({len(times)})", figure, target, not target or max(times) < TARGET_MS)


def run(scratch):
    path = large_run(scratch / "million.db", TRIPLES)
    # The first is the seed, to which 100,000 facts point.
    numbers = [0, *random.Random(0).sample(range(TRIPLES // FACTS_PER_ENTITY), 49)]
    names = [entity_name(number) for number in numbers]
    typed = [name[:length] for name in names[:10] for length in range(1, len(name) + 1)]
    began = time.perf_counter()
    with spawn("serve", path, "--port", 0) as server:
        try:
            home = server.stdout.readline().strip()

            def at(route, **parameters):
                return f"{home}{route}?{urlencode(parameters)}"

            def indexed():
                time.sleep(0.2)
                with urlopen(at("search.json", q="remark")) as response:
                    return json.load(response)["complete"]

            milliseconds(at("search.json", q=names[1]))
            yield Result(
                "from the command to a first search", f"{time.perf_counter() - began:.1f} s"
            )
            wait_until(indexed)
            yield timed("overview, counted and then remembered", [home] * 5)
            yield timed("entity pages", [at("entity", name=n) for n in names], has_target=True)
            searches = [*typed, "remark", "remark on ba", "no such name"]
            yield timed("search", [at("search.json", q=q) for q in searches], has_target=True)
            yield timed("graph", [at("graph.json", name=name) for name in names])
            lists = {"incoming": names[0], "predicate": "instanceOf"}
            ends = [at(r, name=name, page=p) for r, name in lists.items() for p in (1, 1000)]
            yield timed("first and last pages of 100,000 facts", ends)
        finally:
            server.terminate()
