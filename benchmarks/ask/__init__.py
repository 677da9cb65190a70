"""How well `ask` answers model-written questions with the embedded model.

Tune prompts and rules with LMKB_BENCH_TOPIC=babylon, and never on the questions about the DAX.

A right answer has all that a row says is `needed`, and no value beyond that and what is `allowed`.
A row that needs nothing is a question that the run cannot answer. Replies are kept in the cache,
so that only the first run takes long.
"""

import csv
import os
import re
from pathlib import Path

import lmkb
from benchmarks.harness import Result
from tests.support.runs import triples
from tests.support.servers import SHARED

RELEASED = SHARED / "data" / "minigptkb" / "released"
TOPIC = os.environ.get("LMKB_BENCH_TOPIC", "dax40")


def run(scratch):
    lmkb.import_run(RELEASED / f"{TOPIC}GPTKB.csv", path := scratch / "run.db")
    asked = [(row, lmkb.ask(path, row["question"])) for row in questions(TOPIC)]
    held = [(row, response) for row, response in asked if row["needed"]]
    lacking = [response for row, response in asked if not row["needed"]]
    cited = [tuple(fact.triple) for _, response in asked for fact in response.facts]
    known = triples(path)
    invented = sum(each not in known for each in cited)
    declined = sum(not response.answered for response in lacking)
    right = sum(is_right(row, response) for row, response in held)
    missed = sum(not response.answered for _, response in held)
    yield Result(
        "cited facts that the run lacks",
        f"{invented} of {len(cited)}",
        "none",
        not invented,
    )
    yield Result(
        "questions that the run cannot answer",
        f"{declined} of {len(lacking)} declined",
        "at least 9",
        declined >= 9,
    )
    yield Result(
        "the other questions",
        f"{right} of {len(held)} right, {missed} declined, {len(held) - right - missed} wrong",
        "at least 15 right",
        right >= 15,
    )


def questions(topic):
    with Path(__file__).with_name(f"{topic}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def is_right(row, response):
    needed, allowed = (re.findall(r"[^; ][^;]*", row[key].lower()) for key in ("needed", "allowed"))
    values = re.split(r"; |\n", answer := response.answer.lower())
    is_complete = all(part in answer for part in needed)
    is_clean = all(any(part in value for part in needed + allowed) for value in values)
    return response.answered and is_complete and is_clean
