"""Consolidating four million triples, with the default settings, in a gigabyte."""

import os

from benchmarks.harness import Result, lmkb
from lmkb.core.filters import FactFilter
from lmkb.store.deriving.derivation import Derivation, Renaming
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run, read_run
from lmkb.store.metadata import Metadata
from tests.support.large import large_run

TRIPLES = int(os.environ.get("LMKB_BENCH_TRIPLES", 4_000_000))
MEGABYTES = 1000
LAYERS_REPEATED = 8


class InCapitals(Renaming):
    def name(self, text):
        return text.upper()


def run(scratch):
    large, repeat = large_run(scratch / "large.db", TRIPLES), scratch / "repeat.db"
    with read_run(large) as source, build_run(repeat, Metadata(language="en"), force=False) as run:
        derive(Derivation([source], InCapitals(), FactFilter(max_depth=LAYERS_REPEATED)), run)
        planted = run.count("entities")
    cold = {"LMKB_CACHE": str(scratch / "cache")}
    done = lmkb("consolidate", large, repeat, "-o", scratch / "out", "--json", env=cold)
    yield Result(
        f"{done.json['triples_before']:,} triples",
        f"{done.megabytes:.0f} MB, {done.processor_seconds:.0f} s of processor time; "
        f"{done.json['merged']['entities']:,} of {planted:,} entities in capitals merged",
        f"at most {MEGABYTES:,} MB",
        done.megabytes <= MEGABYTES,
    )
