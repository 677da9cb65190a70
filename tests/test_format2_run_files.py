"""A run file of format 2 opens, whole, in every later release.

The fixtures are never written anew. A test here may gain a line, but none may lose or change one.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from lmkb.store import schema
from tests.resolve.sky import GOD, LINKS, Sky, links
from tests.support.namesakes import matches
from tests.support.runs import triples
from tests.support.servers import Model, asked, completion

FORMAT2 = Path(__file__).parent / "fixtures/format2"
NAMES = sorted(path.name for path in FORMAT2.iterdir())
REMOVED = ("Pierre Curie", "birthPlace", "Paris")


def copy_of(name):
    return Path(shutil.copy(FORMAT2 / name, name))


def layout(db):
    return sorted(db.execute("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL"))


def test_the_fixtures_fill_every_table_that_the_format_added():
    empty = schema.tables(2).keys() - schema.tables(1).keys()
    for name in NAMES:
        with closing(sqlite3.connect(copy_of(name))) as db:
            assert schema.version_of(db) == 2
            empty -= {table for table in empty if db.execute(f"SELECT 1 FROM {table}").fetchone()}
    assert empty == set()


@pytest.mark.parametrize("name", NAMES)
def test_the_format_has_not_changed_without_a_migration(name):
    with closing(sqlite3.connect(copy_of(name))) as old, closing(sqlite3.connect("")) as new:
        schema.migrate(old)
        schema.migrate(new)
        assert layout(old) == layout(new)


def test_a_crawl_with_mentions_in_doubt_resumes_without_paying_twice():
    run, sky = copy_of("namesakes.db"), Sky()
    assert lmkb.info(run).cost_by_purpose == pytest.approx({"elicit": 0.0012, "match": 0.0002})
    assert "messenger" in lmkb.show(run, GOD).description
    with Model(lambda x: json.dumps((sky.match if matches(x) else sky.elicit)(asked(x)))) as model:
        assert lmkb.resume(run, base_url=model.base_url).ending == "finished"
    assert (links(run), sky.subjects) == (LINKS, [])


def test_a_scored_run_keeps_its_promise_and_is_left_unchanged():
    run = copy_of("scored.db")
    curie = lmkb.show(run, "Marie Curie")
    assert {fact.predicate: (fact.verdict, fact.correction) for fact in curie.facts} == {
        "instanceOf": ("unknown", None),
        "birthPlace": (None, "user-confirmed"),
        "birthDate": ("contradicted", None),
        "spouse": ("supported", None),
        "bornIn": (None, "user-added"),
    }
    assert lmkb.facts(run).facts[-1].predicate == "birthDate"
    assert lmkb.export(run, "trusted.csv", precision=0.5).promise.kept == 11
    assert run.read_bytes() == (FORMAT2 / run).read_bytes()


def test_a_correction_is_undone_with_all_that_it_took_along():
    run = copy_of("scored.db")
    before = triples(run)
    lmkb.correct(run, remove=[REMOVED], undo=True)
    paris = {("Paris", "instanceOf", "city"), ("Paris", "river", "Seine")}
    assert triples(run) - before == {REMOVED, *paris}


def test_a_lower_floor_takes_in_what_was_rejected():
    run = copy_of("scored.db")
    nothing = {"facts": [], "phrases": [{"phrase": "Polonium", "is_ne": False}]}
    text = json.dumps(nothing)
    reply = completion(text, logprobs={"content": [{"token": text, "logprob": 0}]})
    with Model(lambda body: reply) as model:
        lmkb.resume(run, base_url=model.base_url, min_confidence=0.1)
    assert ("Marie Curie", "discovered", "Polonium") in triples(run)
    assert model.subjects == []


def test_a_conformed_run_keeps_its_types_and_its_corrections():
    run = copy_of("conformed.db")
    lmkb.export(run, "out.nt")
    assert '"1867-11-07"^^<http://www.w3.org/2001/XMLSchema#date>' in Path("out.nt").read_text()
    assert [each.action for each in lmkb.correct(run).corrections] == ["remove", "add"]
