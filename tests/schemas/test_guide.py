"""The guide's own commands, edits and query, on the ten DAX runs."""

import csv
import re
import shlex
import tomllib
from pathlib import Path

from lmkb.schemas.schema import Schema
from lmkb.schemas.writing import as_toml
from tests.support.cli import cli
from tests.test_docs import ROOT, blocks

GUIDE = ROOT / "docs/guides/use-a-schema.md"
REPLACED = {
    "classes": ["Automobile Manufacturer"],
    "predicates": ["includesCompanies", "hasConstituent"],
}


def block(language):
    return "".join(code for _, code in blocks(GUIDE, language))


def edit(file):
    tables, edits = tomllib.loads(file.read_text("utf-8")), tomllib.loads(block("toml"))
    for section, names in REPLACED.items():
        tables[section] |= edits[section]
        for name in names:
            del tables[section][name]
    file.write_text(as_toml(Schema.of_tables(tables), [], {}, {}), "utf-8")


def expanded(word):
    return sorted(Path().glob(word)) if "*" in word else [word]


def test_the_guide_finds_the_old_companies_of_munich(shared, real_cache):
    Path("dax40").symlink_to(shared / "data/minigptkb/dax40")
    Path("munich.rq").write_text(block("sparql"))
    printed = {}
    for line in block("console").splitlines():
        _, command, *words = shlex.split(line)
        printed[command] = cli(command, *(each for word in words for each in expanded(word))).out
        if command == "schema":
            shown = re.search(
                r"\[predicates.founded].*?\n\n", Path("dax.toml").read_text("utf-8"), re.S
            )
            assert shown[0].strip() in block("text")
            edit(Path("dax.toml"))

    assert printed["query"] == blocks(GUIDE, "text")[-1][1]
    with Path("companies.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if "Munich" in row["headquarters"]]
    old = [next(iter(row.values())) for row in rows if int(row["founded"] or 1900) < 1900]
    assert old == ["Allianz", "Munich Re", "Siemens"]
