"""A ban that prunes half of a million facts, and its undo."""

import os

from benchmarks.harness import Result, lmkb
from lmkb.core.records import Claim, Entity
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer

FACTS = int(os.environ.get("LMKB_BENCH_FACTS", 1_000_000))
MEGABYTES = 300
FACTS_A_SUBJECT = 10


def run(scratch):
    tenth, whole = (banned(scratch / f"{facts}.db", facts) for facts in (FACTS // 10, FACTS))
    for ban, undo in (tenth, whole):
        pruned, facts = ban.json["facts_out"], undo.json["triples"]
        for name, done in ((f"Ban that prunes {pruned:,} of {facts:,} facts", ban), ("Undo", undo)):
            figure = f"{done.processor_seconds:.1f} s of processor time, {done.megabytes:.0f} MB"
            yield Result(name, figure, f"under {MEGABYTES} MB", done.megabytes < MEGABYTES)
    ratio = whole[0].processor_seconds / tenth[0].processor_seconds
    yield Result("Ten times the work", f"{ratio:.1f} times as long", "at most 12", ratio <= 12)


def banned(path, facts):
    write(path, facts // FACTS_A_SUBJECT)
    ban = lmkb("correct", path, "--ban", name(1), "--json")
    undo = lmkb("correct", path, "--ban", name(1), "--undo", "--json")
    assert abs(ban.json["facts_out"] / facts - 0.5) < 0.01, ban.out
    assert undo.json["facts_in"] == ban.json["facts_out"], undo.out
    return ban, undo


def name(number):
    return f"Entity {number}"


def write(path, subjects):
    """The seed leads to two trees, the odd and the even, in which each entity names its parent."""
    with build_run(path, Metadata(), force=False) as run:
        writer, parents = Writer(run), {0: 0}
        for number in range(subjects):
            writer.add_entity(Entity(name(number), None, state="answered"))
            children = [1, 2] if not number else [2 * number + number % 2 + k for k in (0, 2)]
            parents |= dict.fromkeys(children, number)
            linked = [name(each) for each in (*children, parents.pop(number)) if each < subjects]
            for place in range(FACTS_A_SUBJECT):
                value = linked[place] if place < len(linked) else f"remark {number} {place % 4}"
                writer.add_fact(Claim(name(number), f"relation{(number + place) % 200}", value))
                if place >= len(linked):
                    writer.add_literal(value)
        writer.trace_depths([name(0)])
