"""A million facts, scored against three peers."""

import os
import random

from benchmarks.harness import Result, lmkb
from lmkb.core.records import Claim
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer

FACTS = int(os.environ.get("LMKB_BENCH_FACTS", 1_000_000))
MEGABYTES = 300
PEERS = 3
FACTS_A_SUBJECT = 20
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def run(scratch):
    tenth, whole = (scored(scratch, facts) for facts in (FACTS // 10, FACTS))
    for done in (tenth, whole):
        name = f"Score of {done.json['scored']:,} facts against {PEERS} peers"
        figure = f"{done.processor_seconds:.0f} s of processor time, {done.megabytes:.0f} MB"
        yield Result(name, figure, f"under {MEGABYTES} MB", done.megabytes < MEGABYTES)
    ratio = whole.processor_seconds / tenth.processor_seconds
    yield Result("Ten times the work", f"{ratio:.1f} times as long", "at most 12", ratio <= 12)


def scored(scratch, facts):
    paths = [scratch / f"{facts}-{model}.db" for model in range(PEERS + 1)]
    for model, path in enumerate(paths):
        write(path, facts // FACTS_A_SUBJECT, model)
    done = lmkb("score", paths[0], *(f"--peer={path}" for path in paths[1:]), "--json")
    assert done.json["coverage"]["peers"] == done.json["scored"] == facts, done.out
    return done


def write(path, subjects, model):
    """One model's account of a made-up world. The order and a third of the values are its own."""
    own = random.Random(model)
    with build_run(path, Metadata(), force=False) as run:
        writer = Writer(run)
        for number in own.sample(range(subjects), subjects):
            world = random.Random(number)
            subject = f"{name(world)} {number}"
            for predicate in world.sample(range(300), FACTS_A_SUBJECT):
                make = date if predicate % 5 == 0 else name
                truth = make(world)
                value = truth if own.random() < 2 / 3 else make(own)
                writer.add_fact(Claim(subject, f"relation{predicate}", value))


def name(chance):
    return " ".join("".join(chance.choices(SYLLABLES, k=2)).title() for _ in range(2))


def date(chance):
    return f"{chance.randint(1000, 2020)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
