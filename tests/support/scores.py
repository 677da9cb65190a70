"""Small tables to score, and the scores that a run holds."""

import csv
from pathlib import Path

from lmkb.formats.open import open_run

ADA = "Ada Lovelace"
FACTS = [
    (ADA, "instanceOf", "mathematician"),
    (ADA, "birthPlace", "Dublin"),
    (ADA, "birthDate", "10 December 1815"),
    (ADA, "father", "Lord Byron"),
    (ADA, "knownFor", "notes on the Analytical Engine"),
    ("Ulm", "country", "Germany"),
    ("Ulm", "river", "Danube"),
]
PEER = [
    (ADA, "type", "person"),
    (ADA, "occupation", "Mathematician"),
    (ADA, "date of birth", "1815-12-10"),
    (ADA, "place_of_birth", "London"),
    (ADA, "parent", "Lord Byron"),
    (ADA, "notableWork", "Analytical Engine notes"),
]


def table(name, rows, *more_columns) -> Path:
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "predicate", "object", *more_columns), *rows])
    return Path(name)


def scores_in(path) -> dict[str, float | None]:
    """By object."""
    with open_run(path) as run:
        return {fact.object: fact.score for fact in run.facts()}
