"""Exports of a million triples stay within flat memory, and so does reading them back."""

import sys

from benchmarks.harness import Result, lmkb, measure

TRIPLES, MEGABYTES = 1_000_000, 300


def result(name, measured):
    assert measured.json["triples"] == TRIPLES
    figure = f"{measured.processor_seconds:.1f} s of processor time, {measured.megabytes:.0f} MB"
    return Result(name, figure, f"under {MEGABYTES} MB", measured.megabytes < MEGABYTES)


def run(scratch):
    source = scratch / "million.db"
    measure(sys.executable, "-m", "tests.support.large", source, TRIPLES)
    for name, suffix in {"CSV": "csv", "N-Triples": "nt", "Parquet": "parquet"}.items():
        exported = lmkb("export", source, "-o", scratch / f"million.{suffix}", "--json")
        yield result(f"{name} export of a million triples", exported)
    imported = lmkb("import", scratch / "million.csv", "-o", scratch / "back.db", "--json")
    yield result("CSV import of a million triples", imported)
