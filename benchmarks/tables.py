"""Import and export of CSV, against the least that Python's csv and sqlite3 need for the same."""

import csv
import random
import sys

from benchmarks.harness import Result, lmkb, measure
from tests.support.large import entity_name

TRIPLES, FACTS_A_SUBJECT, PREDICATES = 200_000, 10, 200
TRIES = 3

BARE_IMPORT = """
import csv, sqlite3, sys
with open(sys.argv[1], encoding="utf-8", newline="") as file, sqlite3.connect(sys.argv[2]) as db:
    db.executescript('''PRAGMA cache_size = -48000;
                        CREATE TABLE triple (s, p, o); CREATE INDEX by_s ON triple (s);
                        CREATE INDEX by_p ON triple (p); CREATE INDEX by_o ON triple (o);''')
    rows = csv.reader(file)
    next(rows)
    db.executemany("INSERT INTO triple VALUES (?, ?, ?)", rows)
"""
BARE_EXPORT = """
import csv, sqlite3, sys
with open(sys.argv[2], "w", encoding="utf-8", newline="") as file:
    rows = sqlite3.connect(sys.argv[1]).execute("SELECT s, p, o FROM triple ORDER BY s, p, o")
    csv.writer(file).writerows(rows)
"""


def run(scratch):
    table, ours, bare, out = (scratch / x for x in ("in.csv", "run.db", "bare.db", "out.csv"))
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "predicate", "object"), *triples()])

    def bare_import():
        bare.unlink(missing_ok=True)
        return measure(sys.executable, "-c", BARE_IMPORT, table, bare)

    yield against(
        "import", lambda: lmkb("import", table, "-o", ours, "--force", "--json"), bare_import, 3
    )
    yield against(
        "export",
        lambda: lmkb("export", ours, "-o", out, "--force", "--json"),
        lambda: measure(sys.executable, "-c", BARE_EXPORT, bare, out),
        2,
    )


def against(name, command, baseline, most):
    """The best of a few tries each, taken in turns, with start-up."""
    pairs = [(command(), baseline()) for _ in range(TRIES)]
    ours, bare = (min(each.processor_seconds for each in side) for side in zip(*pairs, strict=True))
    return Result(
        f"{name} of {TRIPLES:,} triples",
        f"{ours:.2f} s of processor time, {ours / bare:.1f} times the bare {bare:.2f} s",
        f"at most {most} times",
        ours <= most * bare and pairs[0][0].json["triples"] == TRIPLES,
    )


def triples():
    """Half of the objects are subjects too. As in real runs, some have a comma or an accent."""
    chance, subjects = random.Random(0), TRIPLES // FACTS_A_SUBJECT
    for number in range(subjects):
        for predicate in chance.sample(range(PREDICATES), FACTS_A_SUBJECT):
            other = entity_name(chance.randrange(subjects))
            values = [other, f"a remark on {other}", f"{other}, Iraq", f"Musée de {other}"]
            (value,) = chance.choices(values, weights=[50, 40, 5, 5])
            yield entity_name(number), f"property{predicate}", value
