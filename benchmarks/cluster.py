"""Throughput against the number of workers, each with a server that takes two requests at once."""

import random
import threading
import time
from contextlib import ExitStack

from benchmarks.harness import Result, lmkb
from tests.support.cluster import Cluster
from tests.support.servers import Model

AT_ONCE, SECONDS, SUBJECTS = 2, 0.25, 240


def limited_model():
    slots = threading.Semaphore(AT_ONCE)

    def script(body):
        with slots:
            time.sleep(SECONDS * random.uniform(0.8, 1.2))
        return '{"facts": [{"predicate": "is", "object": "known", "is_ne": false}]}'

    return Model(script)


def subjects_per_second(workers, scratch):
    with Cluster() as cluster, ExitStack() as stack:
        models = [stack.enter_context(limited_model()) for _ in range(workers)]
        for model in models:
            cluster.add_worker(AT_ONCE, OPENAI_BASE_URL=model.base_url)
        flags = ["--model", "openai/a", "--replies", "lean", "--cluster", cluster.address, "--json"]
        seeds = [f"Seed {number}" for number in range(SUBJECTS)]
        flags += ["-o", scratch / "run.db", "--force"]
        while not all(model.received for model in models):  # Until each has joined and warmed up.
            lmkb("crawl", *seeds[: 4 * workers], *flags)
        info = lmkb("crawl", *seeds, *flags).json
    return info["answered"] / info["seconds"]


def run(scratch):
    one, four = subjects_per_second(1, scratch), subjects_per_second(4, scratch)
    figure = f"{four:.1f} subjects/s against {one:.1f}: {four / one:.1f} times"
    yield Result("Four workers against one", figure, "at least 3 times", four >= 3 * one)
