"""A million facts, checked for conflicts, and the shapes on which a search could turn quadratic."""

import math
import os
import random

from benchmarks.harness import Result, lmkb
from benchmarks.score_scale import name
from lmkb.core.records import Claim
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer

FACTS = int(os.environ.get("LMKB_BENCH_FACTS", 1_000_000))
MEGABYTES = 300
FACTS_A_PERSON = 10
WRONG_EVERY = 100


def run(scratch):
    yield from scaling(scratch, people, FACTS)
    for shape in (hub, chain, clique):
        yield from scaling(scratch, shape, FACTS // 5)


def scaling(scratch, shape, facts):
    tenth, whole = (checked(scratch, shape, size) for size in (facts // 10, facts))
    ratio = whole.processor_seconds / tenth.processor_seconds
    yield Result(
        f"{shape.__name__}, {whole.json['checked']:,} facts, {whole.json['total']:,} conflicts",
        f"{whole.processor_seconds:.1f} s of processor time, {whole.megabytes:.0f} MB, "
        f"{ratio:.1f} times as long as a tenth",
        f"under {MEGABYTES} MB, at most 12 times",
        whole.megabytes < MEGABYTES and ratio <= 12 and whole.json["total"] > 0,
    )


def checked(scratch, shape, facts):
    path = scratch / f"{shape.__name__}-{facts}.db"
    with build_run(path, Metadata(language="en"), force=False) as run:
        writer = Writer(run)
        for triple in shape(facts):
            writer.add_fact(Claim(*triple))
    return lmkb("check", path, "--json", "--limit", 100)


def person(number):
    return f"{name(random.Random(number))} {number}"


def people(facts):
    """A family tree with dates. One person in a hundred has a second place of birth."""
    chance = random.Random(0)
    for number in range(1, facts // FACTS_A_PERSON + 1):
        subject, born = person(number), 1400 + 30 * number.bit_length()
        yield subject, "instanceOf", "person"
        yield subject, "father", person(number // 2)
        yield subject, "successor", person(number + 1)
        yield subject, "birthDate", f"{born}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        yield subject, "deathDate", f"{chance.randint(1, 28)} March {born + chance.randint(40, 80)}"
        yield subject, "birthPlace", name(chance)
        yield subject, "award" if number % WRONG_EVERY else "bornIn", name(chance)
        yield subject, f"relation{number % 300}", name(chance)
        yield subject, "pastime", name(chance)
        yield subject, "pastime", name(chance)


def hub(facts):
    """One name with very many fathers and dates of birth, and as many children."""
    for number in range(facts // 4):
        yield "Hub", "father", person(number)
        yield "Hub", "born", f"{1000 + number % 900}-{number % 11 + 1:02}-{number % 23 + 1:02}"
        yield f"Child {number}", "father", "Hub"
        yield f"Child {number}", "born", "1950"


def chain(facts):
    """One line of successors, which ends where it began."""
    for number in range(facts):
        yield f"King {number}", "successor", f"King {(number + 1) % facts}"


def clique(facts):
    """Each name is a part of every other."""
    size = math.isqrt(facts)
    for first in range(size):
        for second in range(size):
            yield f"Part {first}", "partOf", f"Part {second}"
