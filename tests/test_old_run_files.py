"""A run file written by a release opens, whole, in every later one.

The fixtures are never written anew. A test here may gain a line, but none may lose or change one.
"""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from lmkb.store import schema
from lmkb.store.files import read_run, write_run
from tests.support.batches import AnthropicBatches
from tests.support.runs import CURIE, small_run, triples, triples_of
from tests.support.servers import Model, knowing

FORMAT1 = Path(__file__).parent / "fixtures/format1"


def copy_of(name):
    return Path(shutil.copy(FORMAT1 / name, name))


def test_a_crawl_is_read_whole_and_left_unchanged():
    run = copy_of("paused.db")
    info = lmkb.info(run)
    assert (info.ending, info.triples, info.entities, info.requests) == ("paused", 12, 6, 6)
    assert (info.topic, info.cost_usd) == ("Marie Curie", pytest.approx(0.0012))
    assert info.cost_by_purpose == {"unknown": info.cost_usd}
    fact = lmkb.show(run, "Marie Curie", verdict="supported").facts[0]
    assert (fact.predicate, fact.object, fact.reply) == ("birthPlace", "Warsaw", 1)
    lmkb.export(run, "out.jsonl", reply_text=True)
    assert "7 November 1867" in Path("out.jsonl").read_text().splitlines()[0]
    assert run.read_bytes() == (FORMAT1 / run).read_bytes()


def test_a_crawl_resumes_without_paying_twice():
    run = copy_of("paused.db")
    with Model(knowing(CURIE)) as model:
        assert lmkb.resume(run, base_url=model.base_url).terminated
    assert triples(run) == triples_of(CURIE)
    assert sorted(model.subjects) == ["Paris", "Poland", "Seine"]


def test_an_open_batch_is_collected_without_paying_twice():
    run = copy_of("batch.db")
    with closing(sqlite3.connect(run)) as db:
        (key,) = db.execute("SELECT key FROM batch").fetchone()
    with AnthropicBatches(knowing(CURIE)) as server:
        server.batches.append([server.result(f"{key}-0", "succeeded", json.dumps({"facts": []}))])
        info = lmkb.resume(run, base_url=server.url, max_time="1h")
    assert (info.ending, info.empty, info.open_batches, server.billed) == ("finished", 1, 0, [])


def test_a_derived_run_keeps_all_that_it_knows_beside_its_facts():
    run = copy_of("derived.db")
    ada = lmkb.show(run, "Countess of Lovelace")
    assert (ada.name, ada.wikidata, ada.abstentions) == ("Ada Lovelace", "Q7259", ["pet", "spouse"])
    assert "Isaac Newton" in [each.object for each in ada.rejected]
    assert [(fact.predicate, fact.support, fact.verdict) for fact in ada.facts] == [
        ("instanceOf", 3, "unknown"),
        ("hasFather", 3, "supported"),
    ]
    lmkb.export(run, "out.nt")
    statements = Path("out.nt").read_text().splitlines()
    assert any("subClassOf" in each and "romantic" in each for each in statements)
    assert any("altLabel" in each and '"father"' in each for each in statements)


@pytest.mark.parametrize("name", [path.name for path in sorted(FORMAT1.iterdir())])
def test_a_migrated_file_has_the_tables_of_a_new_one(name):
    def tables(db):
        schema.migrate(db)
        return sorted(db.execute("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL"))

    with closing(sqlite3.connect(copy_of(name))) as old, closing(sqlite3.connect("")) as new:
        assert tables(old) == tables(new)


@pytest.mark.parametrize("name", [path.name for path in sorted(FORMAT1.iterdir())])
def test_an_old_file_reads_as_it_would_once_upgraded(name):
    def contents(run):
        return {
            table: Counter(run.db.execute(f"SELECT {', '.join(columns)} FROM {table}"))
            for table, columns in schema.tables().items()
        }

    with read_run(path := copy_of(name)) as run:
        before = contents(run)
    assert path.read_bytes() == (FORMAT1 / name).read_bytes()
    with write_run(path) as run:
        assert (schema.version_of(run.db), contents(run)) == (len(schema.MIGRATIONS), before)


def test_an_old_file_is_read_through_its_indexes():
    with read_run(copy_of("derived.db")) as run:
        for table in ("fact", "rejected"):
            [step] = run.db.execute(f"EXPLAIN QUERY PLAN SELECT * FROM {table} WHERE subject = 1")
            assert step[-1].startswith("SEARCH")


def test_an_upgrade_that_fails_leaves_the_file_as_it_was(monkeypatch):
    script = schema._script
    monkeypatch.setattr(schema, "_script", lambda folders: f"{script(folders)} SELECT missing;")
    with pytest.raises(sqlite3.OperationalError, match="missing"), write_run(copy_of("paused.db")):
        pass
    assert Path("paused.db").read_bytes() == (FORMAT1 / "paused.db").read_bytes()


KILLED_UPGRADE = """
import os, signal, sys
from pathlib import Path
from lmkb.store import files, schema

def migrate(db, whole=schema.migrate):
    db.execute("PRAGMA cache_size = 1")  # So that unfinished pages reach the disk.
    db.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    whole(db)

schema.migrate = migrate
with files.write_run(Path(sys.argv[1])):
    pass
"""


@pytest.mark.parametrize("statement", ["RENAME TO spending", "COMMIT"])
def test_an_upgrade_that_is_killed_leaves_a_whole_file(statement):
    run = copy_of("paused.db")
    before = lmkb.info(run), lmkb.facts(run)
    killed = subprocess.run([sys.executable, "-c", KILLED_UPGRADE, run, statement])
    assert killed.returncode == -signal.SIGKILL
    assert (lmkb.info(run), lmkb.facts(run)) == before
    with closing(sqlite3.connect(run)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert schema.version_of(db) == 1
    assert lmkb.score(run).scored == 12


@pytest.mark.parametrize("name", [path.name for path in sorted(FORMAT1.iterdir())])
def test_an_old_file_takes_a_correction_and_a_score(name):
    run = copy_of(name)
    before, seed = triples(run), lmkb.info(run).seeds[0]
    added = (seed, "portrayedIn", "a stamp")
    lmkb.correct(run, add=[added])
    peer = small_run(Path("peer.db"), {seed: [added[1:], ("instanceOf", "author")]})
    assert lmkb.score(run, peer=peer).scored == len(before) + 1
    assert triples(run) == before | {added}
    assert all(0 <= fact.score <= 1 for fact in lmkb.facts(run).facts)
    lmkb.correct(run, add=[added], undo=True)
    assert triples(run) == before


def test_a_crawl_resumes_after_a_score_and_a_correction():
    run = copy_of("paused.db")
    lmkb.score(run)
    lmkb.correct(run, ban=["Poland"])
    with Model(knowing(CURIE)) as model:
        assert lmkb.resume(run, base_url=model.base_url).ending == "finished"
    assert triples(run) == {triple for triple in triples_of(CURIE) if "Poland" not in triple}
