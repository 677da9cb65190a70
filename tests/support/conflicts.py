"""Checking triples that are written as "subject | predicate | object"."""

import csv
from pathlib import Path

import lmkb


def table(name, *lines) -> Path:
    path = Path(f"{name}.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[cell.strip() for cell in line.split("|")] for line in lines]
        csv.writer(file).writerows([("subject", "predicate", "object"), *rows])
    return path


def lines_of(conflict) -> set[str]:
    return {f"{fact.subject} | {fact.predicate} | {fact.object}" for fact in conflict.facts}


def conflicts_in(*lines):
    return lmkb.check(table("run", *lines)).conflicts


def assert_one_conflict(kind, *lines, beside=()):
    """The lines, and none of those `beside` them, make up the run's only conflict."""
    (conflict,) = conflicts_in(*lines, *beside)
    assert (conflict.kind, lines_of(conflict)) == (kind, set(lines))
    return conflict
