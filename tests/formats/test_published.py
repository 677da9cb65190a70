"""miniGPTKB's files: the real ones, and small ones of the same shape."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import mean, pstdev

import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.runs import triples

COUNTS = ("entities", "literals", "predicates", "classes", "triples")


def counts(path):
    info = lmkb.info(path)
    return [getattr(info, name) for name in COUNTS]


def published_rows(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        return set(db.execute("SELECT subject, predicate, object FROM triple"))


@pytest.fixture
def data(shared):
    return shared / "data/minigptkb"


def test_the_dax_runs_have_the_published_yields(data):
    columns = zip(*map(counts, sorted(data.glob("dax40/*.db"))), strict=True)
    assert [(round(mean(each), 1), round(pstdev(each), 2)) for each in columns] == [
        (273.7, 36.73),
        (438.4, 48.14),
        (240.7, 26.65),
        (30.6, 4.10),
        (1655.5, 193.62),
    ]


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("languages/babylon-tr.db", "tr", [412, 731, 601, 152, 1793]),
        ("languages/babylon-tr-to-en.db", "en", [412, 731, 601, 152, 1793]),
        ("languages/babylon-ar.db", "ar", [858, 1127, 1040, 316, 4919]),
        ("released/dax40GPTKB.db", "en", [362, 352, 206, 28, 2056]),
    ],
)
def test_a_published_database_keeps_its_rows(data, name, language, expected):
    made = cli("import", data / name, "-o", "run.db", "--json").json
    assert ([made[key] for key in COUNTS], made["language"]) == (expected, language)
    assert triples("run.db") == published_rows(data / name)


def test_the_three_forms_of_a_release_agree(data):
    rows = published_rows(data / "released/dax40GPTKB.db")
    lmkb.import_run(data / "released/dax40GPTKB.csv", "csv.db", raw=True)
    lmkb.import_run(data / "released/dax40GPTKB.csv", "trimmed.db")
    lmkb.import_run(data / "released/dax40GPTKB.ttl", "ttl.db")
    assert triples("csv.db") == rows
    assert counts("csv.db") == [195, 521, 206, 28, 2056]
    assert triples("ttl.db") == triples("trimmed.db") == {(s, p, o.strip()) for s, p, o in rows}


@pytest.mark.parametrize(
    "form", ["csv", "tsv", "jsonl", "parquet", "sqlite", "ttl", "nt", "jsonld"]
)
def test_the_released_babylon_csv_comes_back(data, form):
    source = data / "released/babylonGPTKB.csv"
    with source.open(encoding="utf-8", newline="") as file:
        rows = set(map(tuple, list(csv.reader(file))[1:]))
    lmkb.export(source, f"out.{form}")
    lmkb.import_run(f"out.{form}", "back.db")
    assert triples("back.db") == rows


@pytest.mark.parametrize(
    ("model", "ending", "entities", "facts"),
    [("llama3.3", "finished", 759, 4302), ("teuken", "interrupted", 4043, 7503)],
)
def test_a_published_folder(data, model, ending, entities, facts):
    info = lmkb.info(data / "local" / model)
    assert (info.ending, info.entities, info.triples) == (ending, entities, facts)


def test_a_run_database_keeps_labels_depths_and_blank_objects():
    with closing(sqlite3.connect("theirs.db")) as db:
        db.executescript(
            """CREATE TABLE node (name, type, batch_id, first_parent, bfs_level);
               CREATE TABLE triple (subject, predicate, object, creating_batch_id);
               CREATE TABLE predicate (name);
               INSERT INTO node VALUES ('Ur', 'instance', 'b1', NULL, 0),
                   ('Sümer', 'instance', NULL, 'Ur', 1), ('şehir', 'literal', NULL, 'Ur', 1),
                   (' ', 'undefined', NULL, 'Ur', 1);
               INSERT INTO triple VALUES ('Ur', 'nedir', 'şehir', 'b1'), ('Ur', 'kral', ' ', 'b1'),
                   ('Ur şehri', 'ülke', 'Sümer', 'b1');"""
        )
    before = Path("theirs.db").read_bytes()
    info = lmkb.info("theirs.db")
    assert counts("theirs.db") == [2, 1, 3, 1, 3]
    assert (info.language, info.seeds, info.layers, info.ending) == ("tr", ["Ur"], 2, "interrupted")
    rows = cli("export", "theirs.db", "-o", "-", "--provenance").out
    assert "Ur şehri,ülke,Sümer,entity,0,,,,Ur,Ur şehri" in rows
    assert Path("theirs.db").read_bytes() == before


def test_a_folder_with_a_queue_did_not_finish():
    (folder := Path("model")).mkdir()
    facts = [{"s": "Ur", "p": "near", "o": "Uruk"}, {"s": "Ur", "p": "founded", "o": 3800}]
    (folder / "triples.jsonl").write_text("\n".join(map(json.dumps, facts)))
    (folder / "processedSubjects.json").write_text('["Ur"]')
    (folder / "subjectQueue.json").write_text('["Uruk"]')
    (folder / "notNE.jsonl").write_text('{"text": 3800}')
    info = lmkb.info(folder)
    assert (info.ending, info.answered, info.waiting, info.literals) == ("interrupted", 1, 1, 1)
    assert (info.seeds, info.layers) == (["Ur"], 2)
    assert "replace an input" in refusal("import", folder, "-o", folder / "notNE.jsonl", "--force")
