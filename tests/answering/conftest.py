import csv

import pytest

import lmkb
from tests.support.answers import tracer_of

FACTS = [
    ("Alder AG", "instanceOf", "company", 0.9, "supported"),
    ("Alder AG", "headquarters", "Ulm", 0.9, "supported"),
    ("Alder AG", "founded", "1847", 0.4, "contradicted"),
    ("Alder AG", "founded", "1 May 1851", 0.8, None),
    ("Alder AG", "employees", "about 1.2 million", 0.5, None),
    ("Alder AG", "subsidiary", "Birch & Co.", 0.7, None),
    ("Alder", "chiefExecutiveOfficer", "Ida Roth", 0.6, None),
    ("Birch & Co.", "instanceOf", "company", 0.9, None),
    ("Birch & Co.", "headquarteredIn", "Ulm, Germany", 0.8, None),
    ("Birch & Co.", "founded", "1920", 0.6, None),
    ("Birch & Co.", "employees", "90,000 (2022)", 0.5, None),
    ("Birch & Co.", "subsidiary", "Cedar", 0.2, None),
    ("Birch & Co.", "motto", 'Say "yes" {now} # \x1b[2J', 0.1, None),
    ("Cedar", "instanceOf", "bank", 0.9, None),
    ("Cedar", "headquarters", "Lyon", 0.9, None),
    ("Ida Roth", "birthPlace", "Lyon", 0.7, None),
    ("Ulm", "country", "Germany", 1.0, "supported"),
    ("Lyon", "country", "France", 1.0, None),
    ("Mayor of Ulm", "term", "8 years", 0.5, None),
    ("The Who", "label", "E.ON Records", 0.5, None),
    ("Mercury (planet)", "instanceOf", "planet", 0.9, None),
    ("Mercury (element)", "instanceOf", "metal", 0.9, None),
]


@pytest.fixture(scope="session")
def firms(tmp_path_factory):
    """A run of made-up firms, with scores, and with wordings that differ as a model's do."""
    table = tmp_path_factory.mktemp("firms") / "firms.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "predicate", "object", "score", "verdict"), *FACTS])
    lmkb.import_run(table, run := table.with_suffix(".db"))
    return run


@pytest.fixture(scope="module")
def tracer(firms):
    with tracer_of(firms) as opened:
        yield opened
