"""`lmkb correct` on one run."""

import random
import shutil
from pathlib import Path

import pytest

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.corrections import UR, depths, knowledge, random_corrections, random_world, table
from tests.support.runs import fake_model, small_run, triples, triples_of

MOONS = {"Mars", "Phobos", "Deimos"}
WITHOUT_MARS = {(s, p, o) for s, p, o in triples_of(UR) if not {s, o} & MOONS}


@pytest.fixture
def ur():
    return small_run(Path("ur.db"), UR)


@pytest.mark.parametrize("flags", [("--ban", "Mars"), ("--remove", "Ur", "near", "Mars")])
def test_what_only_it_led_to_leaves_and_an_undo_brings_it_back(ur, flags):
    before = knowledge(ur)
    assert "Taken out: 8 facts and 3 entities." in cli("correct", ur, *flags).out
    assert triples(ur) == WITHOUT_MARS
    info, nippur = lmkb.info(ur), lmkb.show(ur, "Nippur")
    assert (info.entities, info.literals, info.classes, info.predicates) == (7, 2, 1, 8)
    assert nippur.path == ["Ur", "Euphrates", "Babylon", "Nippur"]
    assert depths(ur)["Enlil"] == 4
    [rejected] = lmkb.show(ur, "Ur").rejected
    assert (rejected.object, rejected.reason[:8]) == ("Mars", "the user")
    assert "Corrections keep 'Phobos' out" in cli("show", ur, "Phobos", status=1).err
    assert "Put in: 8 facts and 3 entities." in cli("correct", ur, *flags, "--undo").out
    assert knowledge(ur) == before


def test_an_added_fact_is_the_users_in_show_and_in_exports(ur):
    before = knowledge(ur)
    facts = ["--add", "Ur", "port", "Dilmun", "--add", "Ur", "founded", "3800 BC"]
    result = cli("correct", ur, *facts, "--add", "Ur", "king", "Shulgi", "--json").json
    assert (result["facts_in"], result["entities_in"]) == (2, 1)
    dilmun = lmkb.show(ur, "Dilmun")
    assert (dilmun.state, dilmun.path) == ("waiting", ["Ur", "Dilmun"])
    assert "user-added" in cli("show", ur, "Ur").out
    cli("export", ur, "-o", "ur.csv", "--provenance", "--min-support", 2, "--verdict", "supported")
    header, *rows = Path("ur.csv").read_text().splitlines()
    assert "originals,score,correction" in header
    assert [row.split(",")[2:4] for row in rows] == [
        ["Shulgi", "entity"],
        ["Dilmun", "entity"],
        ["3800 BC", "literal"],
    ]
    assert ["user-confirmed" in row for row in rows] == [True, False, False]
    cli("correct", ur, *facts, "--add", "Ur", "king", "Shulgi", "--undo")
    assert knowledge(ur) == before


def test_corrections_are_listed_and_written_as_the_table_that_is_read(ur):
    shutil.copy(ur, "copy.db")
    lmkb.correct(ur, ban="Mars", add=("Ur", "motto", "=1+1, said he"), note="off; topic")
    bytes_before = ur.read_bytes()
    listed = cli("correct", ur).out
    assert ("off; topic" in listed, "keep out 8 facts and 3 entities" in listed) == (True, True)
    cli("correct", ur, "-o", "fixes.csv")
    assert ur.read_bytes() == bytes_before
    assert "'=1+1" in Path("fixes.csv").read_text()
    again = lmkb.correct("copy.db", "fixes.csv")
    assert [each.note for each in again.made] == ["off; topic"] * 2
    assert knowledge("copy.db") == knowledge(ur)
    assert lmkb.correct(ur, "fixes.csv").made == []
    assert len(lmkb.correct(ur, "fixes.csv", undo=True).undone) == 2
    assert triples(ur) == triples_of(UR)


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        (("--ban", "Phobus"), "'Phobos'"),
        (("--add", "Babilon", "king", "Hammurabi"), "'Babylon'"),
        (("--remove", "Ur", "kng", "Shulgi"), "('Ur', 'king', 'Shulgi')"),
        (("--undo",), "lack the ban of 'Mars'"),
    ],
)
def test_a_name_that_the_run_lacks_gets_the_nearest_and_changes_nothing(ur, flags, hint):
    before = ur.read_bytes()
    assert hint in cli("correct", ur, "--ban", "Mars", *flags, status=1).err
    assert ur.read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("bann", "Mars")], "row 2 of fixes.csv is 'bann'; did you mean 'ban'"),
        ([("ban", "Ur", "near", "Mars")], "write remove"),
        ([("add", "Ur", "near")], "lacks a subject, predicate or object"),
        ([("ban", "Mars"), ("add", "Ur", "sees", "Mars")], "(row 3 of fixes.csv) against the ban"),
        ([("ban", "Ur")], "leaves no seed"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(ur, rows, cause):
    assert cause in refusal("correct", ur, table(*rows))
    assert triples(ur) == triples_of(UR)


def test_a_later_decision_on_a_fact_replaces_the_earlier_but_not_a_ban(ur):
    lmkb.correct(ur, remove=("Ur", "near", "Mars"), ban="Enlil")
    result = lmkb.correct(ur, add=("Ur", "near", "Mars"))
    assert ([each.action for each in result.undone], result.entities_in) == (["remove"], 3)
    assert "take that back first" in refusal("correct", ur, "--add", "Ur", "god", "Enlil")


def test_corrections_overlap_in_any_order(ur):
    lmkb.correct(ur, ban="Mars")
    lmkb.correct(ur, ban="Deimos")
    lmkb.correct(ur, ban="Mars", undo=True)
    assert triples(ur) == {fact for fact in triples_of(UR) if "Deimos" not in fact}
    lmkb.correct(ur, ban="Mars", add=("Ur", "sees", "Phobos"))
    assert (depths(ur)["Phobos"], "Mars" in depths(ur)) == (1, False)


@pytest.mark.parametrize("seed", range(6))
def test_one_at_a_time_is_as_all_at_once_and_undoing_in_any_order_restores(seed):
    chance = random.Random(seed)
    world = random_world(chance)  # The seed does not lead to all of it.
    stepwise, at_once = (small_run(Path(name), world) for name in ("steps.db", "once.db"))
    before, rows = (
        knowledge(stepwise),
        list(dict.fromkeys(random_corrections(chance, world, at_once))),
    )
    lmkb.correct(at_once, table(*rows))
    for row in chance.sample(rows, len(rows)):
        lmkb.correct(stepwise, table(row))
    assert (triples(stepwise), depths(stepwise)) == (triples(at_once), depths(at_once))
    for row in chance.sample(rows, len(rows)):
        lmkb.correct(stepwise, table(row), undo=True)
    assert knowledge(stepwise) == before


def test_an_empty_table_is_named(ur):
    assert "fixes.csv holds no corrections" in cli("correct", ur, table()).err


def test_without_seeds_only_the_named_facts_leave_with_the_names_that_only_they_had():
    Path("ur.csv").write_text(
        "subject,predicate,object\n" + "\n".join(map(",".join, sorted(triples_of(UR))))
    )
    lmkb.import_run("ur.csv", "ur.db")
    before = knowledge("ur.db")
    lmkb.correct("ur.db", ban="Mars")
    assert triples("ur.db") == {fact for fact in triples_of(UR) if "Mars" not in fact}
    assert "planet" not in knowledge("ur.db")["literals"]
    lmkb.correct("ur.db", ban="Mars", undo=True)
    assert knowledge("ur.db") == before


def test_a_banned_name_is_in_no_export(ur):
    with write_run(ur) as run:
        Writer(run).add_alias("Mars", "Red Planet")
        Writer(run).add_link("Mars", "Q111")
    assert lmkb.correct(ur, ban="Red Planet").made[0].subject == "Mars"
    for name in ("ur.ttl", "ur.graphml", "ur.jsonl"):
        lmkb.export(ur, name)
        assert not [x for x in ("Mars", "Planet", "Q111", "moon") if x in Path(name).read_text()]


def test_an_addition_that_leaves_a_rival_value_says_so(run):
    add = "--add", "Marie Curie", "birthPlace", "Cracow"
    assert "still has ('Marie Curie', 'birthPlace', 'Warsaw')" in cli("correct", run, *add).err
    mended = "--remove", "Pierre Curie", "birthPlace", "Paris", "--add", "Pierre Curie"
    assert "still has" not in cli("correct", run, *mended, "birthPlace", "Lyon").err
    assert "still has" not in cli("correct", run, "--add", "Marie Curie", "discovered", "Ra").err


@pytest.mark.parametrize(
    ("predicate", "value", "said"),
    [
        ("born", "soon", "does not fit the run's schema"),
        ("colour", "green", "the predicate is not in the schema"),
        ("born", "15 May 1859", "as ('Pierre Curie', 'born', '1859')"),
        ("born", "1859", None),
    ],
)
def test_an_addition_that_breaks_the_schema_is_made_with_a_warning(run, predicate, value, said):
    Path("s.toml").write_text(
        '[predicates.spouse]\n[predicates.born]\ntype = "year"\nsynonyms = ["birthDate"]'
    )
    lmkb.conform(run, "typed.db", schema="s.toml")
    warned = cli("correct", "typed.db", "--add", "Pierre Curie", predicate, value).err
    assert said in warned if said else "Warning" not in warned
    assert ("Pierre Curie", predicate, value) in triples("typed.db")


def test_a_fact_about_a_new_subject_points_to_resume():
    lmkb.crawl("Ur", "ur.db", model=fake_model(UR))
    assert "lmkb resume" in cli("correct", "ur.db", "--add", "Kish", "in", "Sumer", status=1).err
