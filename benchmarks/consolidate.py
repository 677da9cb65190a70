"""How consolidation scales: ten times the names may take at most 15 times as long."""

import csv
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.harness import Result, lmkb
from lmkb.core.records import Claim, Entity
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer

SIZES = (10_000, 100_000)
MOST_SLOWER = 15
SYLLABLES = [a + b + c for a, b, c in product("bdgklmnprstz", "aeiou", ("", "n", "r", "l"))]
# Two are other names of the company. The third is another company, with most of its facts.
VARIANTS = ("{} AG", "{} company", "{} Holding")


def company_names(count, seed):
    choose, names = random.Random(seed).choices, {}
    while len(names) < count:
        names["".join(choose(SYLLABLES, k=3)).title()] = None
    return list(names)


def write_runs(folder: Path, entities: int) -> set[tuple[str, str]]:
    """Two runs with this many entity names between them. Returns the merges that are right.

    Every other company of the first run is in the second as well, under a variant.
    """
    names = company_names(entities * 2 // 3, seed=entities)
    variants = {name: VARIANTS[n % 3].format(name) for n, name in enumerate(names[::2])}
    folder.mkdir()
    for file, renamed, partner in (
        ("a.db", dict(zip(names, names, strict=True)), "supplier"),
        ("b.db", variants, "hasSupplier"),
    ):
        with build_run(folder / file, Metadata(language="en"), force=False) as run:
            writer = Writer(run)
            for number, name in enumerate(names):
                if subject := renamed.get(name):
                    year = 1800 + number % 200 + subject.endswith("Holding")
                    writer.add_entity(Entity(subject, None, state="answered"))
                    for fact in (
                        ("instanceOf", "company"),
                        ("founded", str(year)),
                        ("product", f"model {number // 2}"),
                        (partner, names[number - 1]),
                    ):
                        writer.add_fact(Claim(subject, *fact))
    return {(variant, name) for name, variant in variants.items() if "Holding" not in variant}


def run(scratch: Path, sizes=SIZES) -> Iterator[Result]:
    seconds = []
    for size in sizes:
        folder = scratch / str(size)
        right = write_runs(folder, size)
        cold = {"LMKB_CACHE": str(folder / "cache")}
        inputs = folder / "a.db", folder / "b.db"
        measured = lmkb("consolidate", *inputs, "-o", folder / "out", env=cold)
        with (folder / "out" / "merges.csv").open(encoding="utf-8") as file:
            made = {
                (x["name"], x["canonical"]) for x in csv.DictReader(file) if x["kind"] == "entity"
            }
        seconds.append(measured.seconds)
        yield Result(
            f"{size:,} entities, no embedding cached",
            f"{measured.seconds:.1f} s, {measured.megabytes:.0f} MB; {len(made & right):,} of "
            f"{len(right):,} planted merges found, {len(made - right)} wrong",
        )
    ratio = seconds[-1] / seconds[0]
    yield Result(
        "Ten times the names",
        f"{ratio:.1f} times as long",
        f"at most {MOST_SLOWER}",
        ratio <= MOST_SLOWER,
    )
