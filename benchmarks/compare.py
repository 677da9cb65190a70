"""Comparing: against the authors' way of embedding anew for each pair, and on large runs."""

import json
import random
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import fmean

from benchmarks.harness import Result, lmkb
from lmkb.core.records import Claim, Entity
from lmkb.measure.inputs import open_runs
from lmkb.models.embeddings.encoder import encode
from lmkb.models.embeddings.files import ENGLISH_MODEL, locate
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer
from tests.support.servers import SHARED

CATEGORIES = ("entities", "literals", "predicates", "classes")


def run(scratch: Path) -> Iterator[Result]:
    encode(ENGLISH_MODEL, ["The download and the loading of the model are not timed."])
    yield from published(scratch, sorted((SHARED / "data/minigptkb/dax40").glob("*.db")))
    yield from large(scratch, 100_000)


def published(scratch, paths):
    cache = {"LMKB_CACHE": str(scratch / "dax-cache")}
    cold = lmkb("compare", *paths, "--json", env=cache)
    warm = lmkb("compare", *paths, "--json", env=cache)
    with open_runs(paths) as runs:
        names = {kind: [list(run.names(kind)) for run in runs.values()] for kind in CATEGORIES}
    began = time.perf_counter()
    figures = {kind: fmean(map(embedded_anew, combinations(names[kind], 2))) for kind in names}
    baseline = time.perf_counter() - began
    ours = cold.json["categories"]
    agree = all(abs(figures[kind] - ours[kind]["hausdorff"]) < 1e-4 for kind in CATEGORIES)
    yield Result(f"{len(paths)} DAX runs, embedding anew for each pair", f"{baseline:.1f} s")
    yield Result(
        "the same by lmkb compare, cold cache, start-up and import included",
        f"{cold.seconds:.1f} s, {baseline / cold.seconds:.1f} times faster",
        "at least 10 times, with the same figures",
        agree and baseline >= 10 * cold.seconds,
    )
    yield Result("the same, warm cache", f"{warm.seconds:.1f} s")


def embedded_anew(pair):
    """The Hausdorff similarity of two lists of names, with the same encoder and no cache."""
    first, second = (encode(ENGLISH_MODEL, names) for names in pair)
    cosines = first @ second.T
    return float(cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2


def large(scratch, entities):
    names = two_word_names(entities + entities // 3)
    first = tree_run(scratch / "first.db", names[:entities])
    second = tree_run(scratch / "second.db", names[-entities:])
    done = lmkb("compare", first, second, "--json", env={"LMKB_CACHE": str(scratch / "cache")})
    scores = done.json["categories"]["entities"]
    yield Result(
        f"two runs of {entities:,} entities, Jaccard {scores['jaccard']:.2f}, cold cache",
        f"{done.megabytes:.0f} MB, {done.seconds:.0f} s",
        "under 2 GB",
        done.megabytes < 2000 and scores["yields"] == [entities] * 2 and bool(scores["hausdorff"]),
    )


def two_word_names(count):
    tokenizer = json.loads((locate(ENGLISH_MODEL).folder / "tokenizer.json").read_text("utf-8"))
    words = [word for word in tokenizer["model"]["vocab"] if word.isascii() and word.isalpha()]
    numbers = random.Random(0).sample(range(len(words) ** 2), count)
    return [" ".join(words[at].title() for at in divmod(n, len(words))) for n in numbers]


def tree_run(path, names):
    with build_run(path, Metadata(language="en"), force=False) as run:
        writer = Writer(run)
        for number, name in enumerate(names):
            writer.add_entity(Entity(name, None, state="answered"))
            writer.add_fact(Claim(name, "partOf", names[number // 3]))
    return path
