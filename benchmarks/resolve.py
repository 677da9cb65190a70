"""`--method resolve` beside `gptkb`: how well each tells namesakes apart, and at what cost."""

import json
import random

from benchmarks.crawl import DAX, crawl
from benchmarks.harness import Result, lmkb
from lmkb.store.files import read_run
from tests.support.cli import spawn
from tests.support.namesakes import accuracy, by_name_alone, matches, resolving, world_of
from tests.support.servers import Model, replay, wait_until

SIZE = 2000
PRICE = "0.40,1.60"
"""GPT-4.1-mini's, in dollars for a million tokens in and out. It made the DAX run."""
RESOLVE = ("--method", "resolve")
GARBLED, KILLS = 0.1, 3


def run(scratch):
    world = world_of(SIZE)
    for name, flags in {"resolve": (), "resolve --lockstep": ("--lockstep",)}.items():
        with replay("--synthetic", SIZE, script="namesakes.py") as server:
            info = crawl(server, path := scratch / f"{name}.db", *RESOLVE, *flags).json
        found, each = accuracy(path, world), info["requests"] / info["entities"]
        is_met = found.right_links >= 0.99 and found.split <= 0.005 and each <= 1.4
        target = "99% right, 0.5% split, 1.4 requests"
        yield Result(name, described(found, info), target, is_met)
    with Model(by_name_alone(world)) as model:
        info = lmkb("crawl", world.seed, "-o", scratch / "gptkb.db", *model.flags, "--json").json
    yield Result("gptkb", described(accuracy(scratch / "gptkb.db", world), info))
    yield under_faults(scratch / "faults.db", world)
    yield from tokens_on_dax(scratch)


def described(found, info):
    return (
        f"{found.right_links:.1%} of links right, {found.links_found:.1%} of the world's found; "
        f"{found.found:.1%} of entities found, {found.split:.1%} split; "
        f"{info['requests']:,} requests, {info['requests'] / info['entities']:.2f} an entity"
    )


def under_faults(path, world):
    """A tenth of the match replies are of no use, and the crawl is killed now and then."""
    script, draw = resolving(world), random.Random(0)

    def garbled(body):
        text = script(body)
        if not matches(body) or draw.random() >= GARBLED:
            return text
        return draw.choice([text[: len(text) // 2], "", "Sorry.", json.dumps({"matches": []})])

    with Model(garbled) as model:
        command = ["crawl", world.seed, "-o", path, *RESOLVE]
        for kill in range(1, KILLS + 1):
            with spawn(*command, *model.flags) as process:
                wait_until(lambda due=kill * SIZE / (KILLS + 1): len(model.received) >= due)
                process.kill()
            command = ["resume", path]
        info = lmkb(*command, *model.flags, "--json").json
    found = accuracy(path, world)
    is_met = info["terminated"] and found.links_found == found.found == 1
    name = f"resolve, with {GARBLED:.0%} of match replies garbled and {KILLS} kills"
    return Result(name, described(found, info), "ends with every link", is_met)


def tokens_on_dax(scratch):
    infos, triples = {}, {}
    for method, script in (("gptkb", "server.py"), ("resolve", "namesakes.py")):
        flags = ["--method", method, "--topic", "DAX 40 Index", "--price", PRICE]
        with replay("--run", DAX, script=script) as server:
            info = infos[method] = crawl(server, path := scratch / f"dax {method}.db", *flags).json
        with read_run(path) as crawled:
            triples[method] = {fact.triple for fact in crawled.facts()}
        yield Result(
            f"DAX replay, {method}",
            f"{info['triples']:,} triples, {info['requests']} requests, "
            f"{info['input_tokens']:,} tokens in, {info['output_tokens']:,} out, "
            f"${info['cost_usd']:.4f}",
        )
    share = infos["resolve"]["output_tokens"] / infos["gptkb"]["output_tokens"]
    unshared = len(triples["resolve"] ^ triples["gptkb"])
    figure = f"{share:.0%} of the output tokens, and {unshared} triples differ"
    yield Result("resolve against gptkb", figure, "55%, and none", share <= 0.55 and not unshared)
