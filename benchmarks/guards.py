"""What the guards catch and cost on the published runs, and what the reader saves.

Crawls run in lockstep, so the figures in docs/results.md come out the same every time.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import json_repair

from benchmarks.harness import Result, lmkb
from lmkb.core.names import canonical
from lmkb.core.records import Entity
from lmkb.crawler.guards import Guards
from lmkb.methods.reading import read_facts
from lmkb.methods.settings import CrawlSettings
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from tests.support.servers import SHARED, replay

DATA = SHARED / "data" / "minigptkb"
DAX = DATA / "dax40" / "run01.db"
SOUND_RUNS = {
    **{f"dax40/run{number:02}.db": "en" for number in range(1, 11)},
    "languages/babylon-tr.db": "tr",
    "languages/babylon-ar.db": "ar",
    "local/gpt-oss": "en",
    "local/llama3.3": "en",
}
RUNAWAY_RUNS = {"local/deepseek-r1": "en", "local/teuken": "en"}
RUNAWAY_KINDS = ("identifiers", "syllables", "numerals", "synonyms")


def run(scratch: Path) -> Iterator[Result]:
    yield malformed_replies()
    yield from names_alone(scratch)
    yield from invented_runaways(scratch / "runaway.db")
    yield from published_runs(scratch / "published.db")


def crawl(server, output, *flags):
    topic = ["--topic", server.seed, "--lockstep"]
    lmkb("crawl", server.seed, "-o", output, "--force", *topic, *server.flags, *flags)
    return lmkb("info", output, "--json").json


def triples(path):
    with closing(sqlite3.connect(path)) as db:
        return set(db.execute("SELECT * FROM triples"))


def by_reason(counts):
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common()) or "none"


def held_back(info):
    counts = Counter({row["reason"]: row["count"] for row in info["held_back_by_reason"]})
    share = info["held_back"] / info["entities"]
    return f"held back {share:.1%} of {info['entities']:,} entities ({by_reason(counts)})"


def invented_runaways(output):
    with replay("--run", DAX) as server:
        crawl(server, output, "--guards", "off")
    real, subjects = triples(output), server.expected["entities"]
    for kind in RUNAWAY_KINDS:
        with replay("--run", DAX, "--runaway", kind) as server:
            info, asked = crawl(server, output), server.stats()["subjects"]
        kept = len(real & triples(output)) / len(real)
        yield Result(
            f"Guards, runaway {kind}",
            f"{info['ending']}, {kept:.1%} of real triples, {asked} subjects, {held_back(info)}",
            f"finished, 97%, at most {3 * subjects} subjects",
            info["ending"] == "finished" and kept >= 0.97 and asked <= 3 * subjects,
        )


def published_runs(output):
    for name, language in (SOUND_RUNS | RUNAWAY_RUNS).items():
        with replay("--run", DATA / name) as server:
            unguarded = crawl(server, output, "--language", language, "--guards", "off")
            info = crawl(server, output, "--language", language)
        kept = info["triples"] / unguarded["triples"]
        figure = f"{kept:.1%} of reachable triples, {held_back(info)}"
        target = ("97%", kept >= 0.97) if name in SOUND_RUNS else ()
        yield Result(f"Guards, {name}", figure, *target)


def queue_of(model):
    """The entities that were still waiting when the authors gave up."""
    queue = json.loads((DATA / "local" / model / "subjectQueue.json").read_bytes())
    return [name for name in queue if isinstance(name, str)]


def wikidata_labels():
    rows = map(json.loads, (SHARED / "data/lm-kbc/train.jsonl").read_bytes().splitlines())
    return {name for row in rows for name in (row["SubjectEntity"], *row["ObjectEntities"]) if name}


def names_alone(scratch):
    lists = {f"the queue of {x}": queue_of(x) for x in ("llama4", "teuken", "deepseek-r1")}
    with build_run(scratch / "empty.db", Metadata(), force=True) as empty:
        guards = Guards(empty, CrawlSettings())
        for title, names in (lists | {"the labels of LM-KBC": wikidata_labels()}).items():
            reasons = (guards.on_found(Entity(canonical(name), depth=1)) for name in names)
            counts = Counter(filter(None, reasons))
            share = counts.total() / len(names)
            figure = f"{share:.1%} of {len(names):,} held back ({by_reason(counts)})"
            target = ("88%", share >= 0.88) if "llama4" in title else ()
            yield Result(f"Guards, {title}", figure, *target)


def malformed_replies():
    files = sorted(DATA.glob("local/*/batchResultParseErrors.jsonl"))
    texts = [json.loads(line)["line"] for file in files for line in file.read_bytes().splitlines()]
    readings = [read_facts(text, cut_off=False) for text in texts]
    facts = [len(reading.facts) for reading in readings if reading]
    saved = sum(map(bool, facts))
    floor = sum(has_triple(json_repair.loads(text)) for text in texts)
    return Result(
        f"Reading {len(texts)} malformed replies",
        f"{saved} give {sum(facts):,} facts, {facts.count(0)} are empty, "
        f"{readings.count(None)} are unreadable",
        f"json-repair finds triples in {floor}",
        saved >= floor,
    )


def has_triple(value):
    if isinstance(value, dict):
        return {"s", "p", "o"} <= value.keys() or has_triple(list(value.values()))
    return isinstance(value, list) and any(map(has_triple, value))
