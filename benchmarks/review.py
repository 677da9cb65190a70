"""Review and editing in the explorer, on a million scored facts. Times are processor time."""

import time
from statistics import median

from benchmarks.harness import Result
from lmkb.store.files import write_run
from tests.support.large import entity_name, large_run
from tests.web.client import fetch
from tests.web.reviewed import editing, post

TRIPLES = 1_000_000


def timed(name, *steps):
    times = []
    for step in steps:
        began = time.process_time()
        step()
        times.append(time.process_time() - began)
    return Result(name, f"{1000 * median(times):,.0f} ms")


def run(scratch):
    with write_run(path := large_run(scratch / "million.db", TRIPLES)) as opened:
        opened.db.execute("UPDATE fact SET score = id * 7919 % 1000 / 1000.0")
    with editing(path, sheet=scratch / "marks.csv") as explorer:

        def page(route, **parameters):
            return lambda: fetch(explorer, route, **parameters)

        def mark():
            key = fetch(explorer, "audit.json").json["row"]["key"]
            post(explorer, "mark", key=key, mark="true")
            fetch(explorer, "audit")

        # The index of names is built in the background, and its time would count.
        while not fetch(explorer, "search.json", q="remark").json["complete"]:
            time.sleep(1)
        yield timed("facts, with the counts for a new filter", page("facts", order="worst"))
        yield timed("their next page", *(page("facts", order="worst", page=n) for n in (2, 3, 4)))
        yield timed("drawing a sample of 300", lambda: post(explorer, "draw", sample=300))
        yield timed("a mark and the next fact, median of 20", *[mark] * 20)
        yield timed("a ban", lambda: post(explorer, "correct", ban=entity_name(TRIPLES // 11)))
