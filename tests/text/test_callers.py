"""One table of pairs, put to everything that compares names."""

import json

import pytest

import lmkb
from lmkb.store.files import read_run
from lmkb.text import relate
from lmkb.verification.passages import Passage, PassageMatcher
from tests.support.cli import cli
from tests.support.merges import consolidated, groups, one
from tests.support.servers import Model, asked, classifies
from tests.support.verdicts import csv_of, facts_in, run_of, verdicts

MUST_MATCH = facts_in("""
    city | São Paulo | Sao Paulo
    director | Jean‑Luc Godard | Jean-Luc Godard
    genre | rock & roll | rock and roll
    region | the Low Countries | Low Countries
    employer | Norva AG | Norva
    employer | Selka, Inc. | Selka
    teacher | Dr. Ann Lee | Ann Lee
    date | 7. November 1867 | 1867-11-07
    date | 2 mars 1901 | March 2nd, 1901
    period | 18. Jahrhundert v. Chr. | 18th century BC
    period | 1920er Jahre | 1920s
    event | Fall of Ur (2004 BC) | Fall of Ur (2004 BCE)
    count | 1.5 million | 1,500,000
    length | 12 km | 12 kilometres
""")
MUST_NOT_MATCH = facts_in("""
    location | Niger River | Niger
    location | River Jordan | Jordan
    location | Mount Cameroon | Cameroon
    location | Lake Chad | Chad
    location | FC Porto | Porto
    founder | Walt Disney Company | Walt Disney
    location | Upper Kama | UK
    location | United Silesian Army | USA
    school | Culinary Institute of America | CIA
    location | Florence Nightingale | Florence
    location | South Sudan | Sudan
    rating | BBB- | BBB
    rating | A+ | A
    bloodType | O− | O
    writtenIn | C++ | C
    robot | R2D2 | R2
    version | 2.20 | 2.2
    version | 4.21 | 4.2
    requires | 3.10 | 3.1
    postalCode | 01067 | 1067
    ruler | Henry VIII | Henry VII
    balance | -40 | 40
    date | 44 v. Chr. | 44 n. Chr.
""")
OF_VALUES = ("date", "period", "count", "length", "version", "requires", "postalCode", "balance")
PAIRS = [(*row, row in MUST_MATCH) for row in MUST_MATCH + MUST_NOT_MATCH]
BOTH_WAYS = PAIRS + [(predicate, b, a, matches) for predicate, a, b, matches in PAIRS]
each_pair = pytest.mark.parametrize(("predicate", "first", "second", "matches"), PAIRS)


def replying(facts_of):
    """A script that calls every phrase an entity."""

    def script(body):
        if classifies(body):
            return json.dumps([{"phrase": p, "is_ne": True} for p in asked(body).split("\n")])
        keys = "subject", "predicate", "object"
        facts = [dict(zip(keys, fact, strict=True)) for fact in facts_of(asked(body))]
        return json.dumps({"facts": facts})

    return script


@each_pair
def test_relate(predicate, first, second, matches):
    assert (relate(first, second, predicate=predicate) == "same") == matches


def test_verify_against_a_file():
    claims = [(f"Thing {n}", pair[0], pair[1]) for n, pair in enumerate(BOTH_WAYS)]
    truths = [(f"Thing {n}", pair[0], pair[2]) for n, pair in enumerate(BOTH_WAYS)]
    lmkb.verify(run := run_of(claims), csv_of(truths))
    supported = {fact[:3] for fact in verdicts(run) if fact[3] == "supported"}
    assert supported == {claim for claim, pair in zip(claims, BOTH_WAYS, strict=True) if pair[3]}


@each_pair
def test_verify_against_running_text(predicate, first, second, matches):
    passage = Passage(f"Sources give {first} for it.")
    assert PassageMatcher("en", plain=False).names(second, predicate, passage) == matches


def test_consolidate():
    worlds = [{f"Thing {n}": [(x[0], x[end])] for n, x in enumerate(PAIRS)} for end in (1, 2)]
    assert groups(consolidated(*worlds)) == {frozenset(row[1:]) for row in MUST_MATCH}


@pytest.mark.parametrize("step", [1, -1])
def test_the_subject_of_a_reply(step):
    # Only a predicate tells what bare digits are.
    stated = dict(row[1:3][::step] for row in PAIRS if any(map(str.isalpha, row[1])) or row[3])
    with Model(replying(lambda subject: [(stated[subject], "is", "old")])) as model:
        lmkb.crawl(list(stated), "run.db", max_depth=1, **model.settings)
    with read_run("run.db") as run:
        filed = {fact.subject for fact in run.facts() if fact.subject == fact.asked_subject}
    assert filed == {row[1:][::step][0] for row in MUST_MATCH}


@pytest.mark.parametrize("language", ["en", "German"])
def test_the_guards_hold_back_the_values_and_no_name(language):
    names = {name: row[0] in OF_VALUES for row in PAIRS for name in row[1:3]}
    names |= dict.fromkeys(["14. März", "Ende 1918", "siglo XVIII", "12.–14. Mai 1901"], True)
    names |= dict.fromkeys(["Mars 2020", "300 (film)", "DC-10", "1860 München"], False)
    names["3,5 Milliarden Euro"] = language == "German"
    facts = [("Seed", f"p{number}", name) for number, name in enumerate(names)]
    with Model(replying(lambda subject: facts if subject == "Seed" else [])) as model:
        cli("crawl", "Seed", "-o", "run.db", "--topic", "all", "--language", language, *model.flags)
    assert set(names) - set(model.subjects) == {name for name in names if names[name]}
    assert lmkb.info("run.db").language == {"German": "de"}.get(language, language)


@pytest.mark.parametrize(("name", "noun"), [("Orange", "orange"), ("Red Bull", "red bull")])
def test_names_that_differ_in_case_stay_apart_where_their_facts_differ(name, noun):
    firm = [("instanceOf", "company"), ("founder", "Ann Lee")]
    fans = {"Bo": [("likes", name)], "Cy": [("likes", noun)], name: firm}
    assert not groups(consolidated(fans | {noun: [("instanceOf", "life form"), ("eats", "sun")]}))
    assert groups(consolidated(fans | {noun: firm})) == one(name, noun)


def test_names_in_another_order_need_more_than_a_class_and_a_place():
    names = "York University", "University of York"
    facts = [("instanceOf", "university"), ("language", "English"), ("country", "Northland")]
    assert not groups(consolidated(dict.fromkeys(names, facts)))
    facts += [("founded", "1963"), ("motto", "In limine")]
    assert groups(consolidated(dict.fromkeys(names, facts))) == one(*names)
