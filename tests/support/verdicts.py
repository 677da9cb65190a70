"""Making a run of a few facts, and reading back what `verify` found."""

import csv
from pathlib import Path

from lmkb.store.evidence import evidence_of
from lmkb.store.files import read_run
from tests.support.runs import small_run


def facts_in(table: str) -> list[tuple[str, ...]]:
    """Lines of cells between vertical bars."""
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


def run_of(facts, path="facts.db", **meta) -> Path:
    world = {}
    for subject, predicate, value, *_ in facts:
        world.setdefault(subject, []).append((predicate, value))
    return small_run(Path(path), world, **meta)


def csv_of(facts, path="trusted.csv") -> Path:
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "predicate", "object"), *facts])
    return Path(path)


def verdicts(path) -> list[tuple]:
    """Each triple with its verdict, sorted."""
    with read_run(path) as run:
        return sorted((*fact.triple, fact.verdict) for fact in run.facts())


def evidence(path, **match):
    with read_run(path) as run:
        return evidence_of(run, next(run.facts(**match)).id)
