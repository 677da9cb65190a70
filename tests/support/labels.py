"""Made-up runs whose truth is known, and labels for them."""

import csv
import math
import random
from pathlib import Path

import lmkb
from lmkb.core.records import Triple
from tests.support.cli import cli
from tests.support.scores import table


def made_up_run(facts=600):
    """Write run.db, whose confidences rank well but are too high. Returns each fact's truth."""
    chance, truth, rows = random.Random(1), {}, []
    for number in range(facts):
        log_odds = chance.gauss(0.5, 2.5)
        triple = Triple(f"Town {number}", "founded", f"1 May {1000 + number}")
        truth[triple] = chance.random() < logistic(log_odds)
        rows.append((*triple, round(logistic(log_odds + 2), 2)))
    lmkb.import_run(table("facts.csv", rows, "confidence"), "run.db", force=True)
    return truth


def logistic(log_odds):
    return 1 / (1 + math.exp(-log_odds))


def label_table(truth, size=200, seed=0, more_rows=()):
    sample = random.Random(seed).sample(sorted(truth), size)
    return table("labels.csv", [*((*each, truth[each]) for each in sample), *more_rows], "mark")


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def triple_in(row):
    return Triple(*(row[name] for name in Triple._fields))


def marked_sheet(truth, *runs, size=200):
    """An audit's sheet, as a spreadsheet saves it: with semicolons, and its dates rewritten."""
    cli("audit", *runs or ["run.db"], "--sample", size, "--sheet", "sheet.csv", "--no-ask")
    rows = [
        {**row, "object": "01.05.00", "mark": "WAHR" if truth.get(triple_in(row)) else "FALSCH"}
        for row in rows_of("sheet.csv")
    ]
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return Path("sheet.csv")
