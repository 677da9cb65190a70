"""Corrections hold in a crawl, and cost nothing to undo."""

import json
import random
import shutil

import pytest

import lmkb
from tests.support.cli import cli, refusal
from tests.support.corrections import UR, depths, knowledge, random_corrections, random_world, table
from tests.support.runs import triples, triples_of
from tests.support.servers import Model, asked, classifies, knowing


@pytest.mark.parametrize("seed", range(8))
def test_correcting_midway_gives_what_correcting_from_the_start_does_and_undo_restores(seed):
    chance = random.Random(seed)
    world = random_world(chance)
    with Model(knowing(world)) as model:
        settings = {
            **model.settings,
            "guards": False,
            "lockstep": bool(seed % 2),
            "replies": "lean" if seed % 4 < 2 else "json",
        }
        lmkb.crawl("Town A", "late.db", max_subjects=chance.randint(2, 9), **settings)
        shutil.copy("late.db", "plain.db")
        fixes = table(*random_corrections(chance, world, "late.db"))
        lmkb.correct("late.db", fixes)
        shutil.copy("late.db", "undone.db")
        lmkb.correct("undone.db", fixes, undo=True)
        assert knowledge("undone.db") == knowledge("plain.db")

        go_on = {"max_subjects": 99, "base_url": model.base_url}
        lmkb.resume("late.db", **go_on)
        assert len(model.subjects) == len(set(model.subjects))
        lmkb.crawl("Town A", "early.db", corrections=fixes, max_subjects=99, **settings)
        assert (triples("late.db"), depths("late.db")) == (triples("early.db"), depths("early.db"))

        lmkb.resume("plain.db", **go_on)
        for run in ("late.db", "early.db"):
            lmkb.correct(run, fixes, undo=True)
            assert lmkb.resume(run, **go_on).triples == len(triples(run))
            assert (triples(run), depths(run)) == (triples("plain.db"), depths("plain.db"))


def test_an_added_entity_is_asked_and_a_later_reply_brings_nothing_back():
    world = {**UR, "Dilmun": [("sees", "Mars"), ("named", "Deimos"), ("trades", "copper")]}
    with Model(knowing(world)) as model:
        lmkb.crawl("Ur", "ur.db", **model.settings)
        before, asked_before = knowledge("ur.db"), len(model.subjects)
        flags = ["--ban", "Mars", "--add", "Ur", "port", "Dilmun"]
        assert "lmkb resume ur.db" in cli("correct", "ur.db", *flags).err
        assert (lmkb.info("ur.db").waiting, lmkb.info("ur.db").terminated) == (1, False)
        assert lmkb.resume("ur.db", base_url=model.base_url).terminated
        assert model.subjects[asked_before:] == ["Dilmun"]
    facts = triples("ur.db")
    assert {("Dilmun", "trades", "copper"), ("Phobos", "twin", "Deimos")} <= facts
    assert not any("Mars" in fact for fact in facts)
    cli("correct", "ur.db", *flags, "--undo")
    assert knowledge("ur.db") == before


def test_a_ban_empties_its_part_of_the_frontier_and_a_seed_can_be_banned():
    with Model(knowing(UR)) as model:
        lmkb.crawl(["Shulgi", "Mars"], "ur.db", max_depth=1, **model.settings)
        assert "2 of them from the frontier" in cli("correct", "ur.db", "--ban", "Mars").out
        lmkb.resume("ur.db", max_depth=9, base_url=model.base_url)
        assert sorted(model.subjects) == ["Mars", "Shulgi", "Ur-Nammu"]
        assert triples("ur.db") == triples_of({"Shulgi": UR["Shulgi"]})
        flags = ["-o", "new.db", "--corrections", table(("ban", "Ur")), *model.flags]
        assert "leaves no seed" in refusal("crawl", "Ur", *flags)


def test_resume_takes_a_table_and_names_the_rows_that_met_nothing():
    with Model(knowing(UR)) as model:
        lmkb.crawl("Ur", "ur.db", max_depth=1, **model.settings)
        fixes = table(("ban", "Phobos"), ("ban", "Venus"))
        done = cli("resume", "ur.db", "--corrections", fixes, "--max-depth", 9, *model.flags)
    assert "1 correction, such as the ban of 'Venus' (row 3" in done.err
    assert not {"Phobos", "Deimos"} & {*model.subjects, *depths("ur.db")}


def test_a_fact_that_two_subjects_gave_stays_while_either_does():
    said = {"subject": "Nippur", "predicate": "god", "object": "Enlil"}

    def script(body):
        reply = knowing(UR)(body)
        if classifies(body) or asked(body) != "Mars":
            return reply
        return json.dumps({"facts": [*json.loads(reply)["facts"], said]})

    with Model(script) as model:
        lmkb.crawl("Ur", "ur.db", method="gptkb", lockstep=True, **model.settings)
    before = knowledge("ur.db")
    assert lmkb.show("ur.db", "Nippur").facts[0].asked_subject == "Mars"
    lmkb.correct("ur.db", ban="Mars")
    assert lmkb.show("ur.db", "Nippur").facts[0].asked_subject == "Nippur"
    lmkb.correct("ur.db", ban="Mars", undo=True)
    assert knowledge("ur.db") == before
