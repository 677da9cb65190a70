"""A command's last line suggests the next one, which can be pasted."""

import csv
import shlex
from pathlib import Path

import pytest

from tests.support.cli import cli
from tests.support.runs import CURIE, small_run
from tests.support.servers import Model, knowing


def suggested(*command):
    last = cli(*command).err.splitlines()[-1]
    assert last.startswith("Next, ")
    return shlex.split(last.split(": lmkb ", 1)[1])


def mark_all_true(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"mark": "true"} for row in rows)


def test_the_suggestions_lead_from_a_crawl_to_a_promised_precision():
    world = {"Ur": [(f"feature {number}", f"{number} m") for number in range(60)]}
    with Model(knowing(world)) as model:
        command = ["crawl", "Ur", "-o", "my run.db", "--model", "openai/m"]
        command += ["--base-url", model.base_url]
        steps = []
        small_run(
            Path("OTHER.db"), {"Ur": world["Ur"][:30] + [(f"size {n}", "1 km") for n in range(30)]}
        )
        while command[0] != "serve":
            steps.append(command[0])
            if "--labels" in command:
                mark_all_true(Path(command[-1]))
            command = suggested(*command)
    assert steps == ["crawl", "check", "score", "score", "audit", "score", "export"]
    assert len(Path("my run.csv").read_text().splitlines()) == 61


@pytest.mark.parametrize(
    ("command", "following"),
    [
        ("info run.db", "score"),
        ("compare run.db other.db --lexical", "ensemble"),
        ("diff run.db other.db", "ensemble"),
        ("ensemble run.db other.db -o both.db", "check"),
        ("consolidate run.db other.db --lexical -o merged", "ensemble"),
        ("schema run.db", "schema"),
        ("schema run.db -o schema.toml", "conform"),
        ("correct run.db --ban Seine", "score"),
        ("verify run.db --against other.db", "score"),
        ("import other.csv -o new.db", "check"),
        ("check other.csv", "import"),
    ],
)
def test_a_suggested_command_works(run, command, following):
    cli("export", small_run(Path("other.db"), CURIE | {"Paris": []}), "-o", "other.csv")
    next_command = suggested(*command.split())
    assert next_command[0] == following
    cli(*next_command)


def test_scoring_again_keeps_the_peers(run):
    cli("score", run, "--peer", small_run(Path("other.db"), CURIE | {"Paris": [], "Poland": []}))
    assert suggested("correct", run, "--ban", "Seine")[-2:] == [
        "--peer",
        str(Path("other.db").resolve()),
    ]


def test_runs_that_were_checked_together_become_peers(run):
    assert suggested("check", run, small_run(Path("other.db")))[-2:] == ["--peer", "other.db"]


@pytest.mark.parametrize("command", ["info --json", "facts --format csv", "export -o -"])
def test_output_for_a_program_comes_with_no_suggestion(run, command):
    name, *flags = command.split()
    assert cli(name, run, *flags).err == ""
