"""A million facts, with a schema proposed for them, and conformed to it."""

from benchmarks.check_scale import FACTS, MEGABYTES, people
from benchmarks.harness import Result, lmkb
from lmkb.core.records import Claim
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer


def run(scratch):
    tenths, wholes = (measured(scratch, size) for size in (FACTS // 10, FACTS))
    for command, tenth, whole in zip(("schema", "conform"), tenths, wholes, strict=True):
        ratio = whole.processor_seconds / tenth.processor_seconds
        yield Result(
            f"{command}, {FACTS:,} facts, {whole.json['kept']:,} kept",
            f"{whole.processor_seconds:.1f} s of processor time, {whole.megabytes:.0f} MB, "
            f"{ratio:.1f} times as long as a tenth",
            f"under {MEGABYTES} MB, at most 12 times",
            whole.megabytes < MEGABYTES and ratio <= 12 and whole.json["kept"] > FACTS / 2,
        )


def measured(scratch, facts):
    source, schema, target = (scratch / f"{facts}{end}" for end in (".db", ".toml", "-typed.db"))
    with build_run(source, Metadata(language="en"), force=False) as run:
        writer = Writer(run)
        for triple in people(facts):
            writer.add_fact(Claim(*triple))
    return (
        lmkb("schema", source, "-o", schema, "--json"),
        lmkb("conform", source, "--schema", schema, "-o", target, "--json"),
    )
