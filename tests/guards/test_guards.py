"""The guards, in crawls of scripted worlds."""

import hashlib
import json

import pytest

import lmkb
from lmkb.crawler.guards import REASONS
from lmkb.store.files import read_run
from tests.support.cli import cli
from tests.support.servers import Model, asked, classifies

SEED = "Seed"
ROMAN = [
    f"{tens}{ones}"
    for tens in ("", "X", "XX", "XXX", "XL", "L", "LX")
    for ones in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]


def answering(facts_of):
    """A script in which each object of a predicate that begins with "to" is an entity."""
    entities = set()

    def script(body):
        if classifies(body):
            rows = [{"phrase": p, "is_ne": p in entities} for p in asked(body).split("\n")]
            return json.dumps({"phrases": rows})
        facts = facts_of(subject := asked(body))
        entities.update(thing for predicate, thing in facts if predicate.startswith("to"))
        rows = [{"subject": subject, "predicate": p, "object": o} for p, o in facts]
        return json.dumps({"facts": rows})

    return script


def held_back(path="run.db"):
    with read_run(path) as run:
        return {entity.name: entity.reason for entity in run.entities("held_back")}


def crawl(facts_of, **settings):
    """What was asked and what was held back, in a crawl that must end by itself."""
    with Model(answering(facts_of)) as model:
        settings = {"topic": "a topic", "max_subjects": 600, **settings}
        result = lmkb.crawl([SEED], "run.db", force=True, **model.settings, **settings)
    assert result.ending == "finished"
    assert set(held_back().values()) <= set(REASONS)
    return model.subjects, held_back()


def listing(names):
    return lambda subject: [(f"to{n}", name) for n, name in enumerate(names) if subject == SEED]


def unrelated(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8].translate(LETTERS).title()


LETTERS = str.maketrans("0123456789", "ghkmnprstu")

FALSE_NAMES = {
    "identifier": [
        "Q768509", "Q1276 Temple of Ishtar", "Q7:Tigris", "son of Q134061", "yago:Babylon",
        "y: Goats", "anyPrefix:Nippur", ":Unur", "DBpedia:Uruk", "Place:Seed", "Ancient_city",
        "https://example.org/Ur", "/m/01cyh", "Ham_(Bible)",
    ],
    "quantity": [
        "1754", "539 BC", "c. 1822–1763 BCE", "around 18th century BC", "12 March 1901", "8 km",
        "1792-01-01T00:00:00Z", "€3.5 billion", "45%", "MÖ 539", "626 قبل الميلاد", "紀元前539年",
        "539 до н. э.", "605 a.C.",
    ],
    "description": [
        "section of Babylon",
        "an important source of information about the law",
        "The commoners were the ordinary people of the city.",
    ],
    "loop": [
        "Nabu-mukin-zeri-mu-mu-mu", "King of the Neo-Neo-Neo-Neo-Babylonians", "Nabumumumumu",
        "Army of the Empire of the Empire of the Empire", "Набу-му-му-му", "ナブームームームームー",
    ],
    "counting": ["King Darius CXLII"],
}  # fmt: skip
REAL_NAMES = [
    "Ptolemy XIII", "Louis XVIII", "Apollo 11", "Boeing 747", "R2-D2", "Bora Bora", "Duran Duran",
    "1&1", "Audi Q7", "Star Trek: Voyager", "Bombardier Q400", "Q2 Holdings", "Q fever", "3M",
    "CSI: Miami", "Mission: Impossible", "Re:Zero", "re:publica", "John 3:16", "3:10 to Yuma",
    "50 Cent", "7-Eleven", "20th Century Fox", "2 Kings", "18th dynasty", "2008 financial crisis",
    "Tora! Tora! Tora!", "Chitty Chitty Bang Bang", "New York, New York", "Mississippi", "C-130",
    "Super Bowl XLVIII", "Washington DC", "Heinrich LXXII", "iPhone 15 Pro Max", "Amazon.com",
    "van der Waals force", "DE0008404005", "Martin Luther King Jr.", "ラムセス2世",
    "ボボボーボ・ボーボボ",
    "機動戦士ガンダム:逆襲のシャア", "نبوخذ نصر الثاني", "Пётр I", "ვეფხისტყაოსანი შოთა რუსთაველი",
    "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb",
]  # fmt: skip


def test_false_names_are_held_back_and_real_ones_asked():
    reasons = {name: reason for reason, names in FALSE_NAMES.items() for name in names}
    subjects, held = crawl(listing([*reasons, *REAL_NAMES]))
    assert held == reasons
    assert sorted(subjects) == sorted([SEED, *REAL_NAMES])
    assert lmkb.info("run.db").triples == len(reasons) + len(REAL_NAMES)


def test_nothing_is_held_back_with_guards_off():
    assert crawl(listing(["Q768509"]), guards=False) == ([SEED, "Q768509"], {})


def test_a_lowercase_name_passes_in_a_language_that_writes_them_so():
    assert crawl(listing(["bataille de Waterloo"]), language="fr")[1] == {}


def test_a_doubtful_phrase_is_held_back_only_when_it_comes_from_another():
    world = {SEED: "temples near the river", "temples near the river": "shrines in those temples"}
    subjects, held = crawl(lambda subject: [("to", world[subject])])
    assert (subjects, held) == (list(world), {"shrines in those temples": "description"})


def test_a_number_among_titles_is_a_title():
    facts = [("toWork", "Animal Farm"), ("toWork", "1984"), ("toBirth", "1903")]
    assert crawl(lambda subject: facts * (subject == SEED))[1] == {"1903": "quantity"}


def sprouting(root, children_of):
    def facts_of(subject):
        names = [root] if subject == SEED else children_of(subject)
        return [("instanceOf", "thing"), *(("to", name) for name in names)]

    return facts_of


def doubling(name):
    number = int(name.split()[-1])
    return [f"Darius {2 * number}", f"Darius {2 * number + 1}"]


ENDLESS = {
    "doubling": ("counting", sprouting("Darius 1", doubling)),
    "counting on": ("counting", sprouting("Re 1", lambda x: [f"Re {int(x[3:]) + 1}"])),
    "Italian": ("rewording", sprouting("Elam", lambda x: [f"{x} antico", f"{x} del nord"])),
    "Japanese": ("rewording", sprouting("バビロン", lambda x: [f"{x}の神殿", f"古代{x}"])),
    "only names": ("barren", sprouting("Ur", lambda x: [unrelated(x), unrelated(x * 2)])),
}


@pytest.mark.parametrize("lockstep", [False, True])
@pytest.mark.parametrize("world", ENDLESS)
def test_a_family_or_branch_that_says_nothing_new_is_cut(world, lockstep):
    reason, facts_of = ENDLESS[world]
    subjects, held = crawl(facts_of, lockstep=lockstep)
    assert reason in held.values()
    assert len(subjects) <= 35


def test_a_name_that_grows_for_ever_is_cut_whatever_it_says():
    def facts_of(subject):
        return [("note", unrelated(subject).lower()), ("to", f"{subject}{unrelated(subject)[:2]}")]

    subjects, held = crawl(facts_of)
    assert (len(subjects), list(held.values())) == (5, ["rewording"])


@pytest.mark.parametrize(("length", "informative"), [(23, False), (60, True)])
def test_a_real_series_is_followed_to_its_end(length, informative):
    kings = [f"John {numeral}" for numeral in ROMAN[1 : length + 1]]

    def facts_of(subject):
        following = kings[kings.index(subject) + 1 if subject in kings else 0 :][:1]
        news = (
            [("born", str(1000 + len(subject) + 7 * kings.index(subject)))]
            if subject in kings
            else []
        )
        return [("instanceOf", "pope"), *news * informative, *(("to", x) for x in following)]

    assert crawl(facts_of) == ([SEED, *kings], {})


@pytest.mark.parametrize(("informative", "asked_at_most"), [(False, 30), (True, 61)])
def test_a_long_list_is_probed(informative, asked_at_most):
    missions = listing([f"Mission {number}" for number in range(1, 61)])

    def facts_of(subject):
        return [*missions(subject), ("crew", unrelated(subject).lower() if informative else "few")]

    subjects, held = crawl(facts_of, concurrency=1)
    assert len(subjects) <= asked_at_most
    assert set(held.values()) == (set() if informative else {"counting"})


def wandering(subject):
    links = [("to", unrelated(subject)), ("to", unrelated(subject * 2))]
    return [("note", unrelated(subject * 3).lower()), *links]


def test_a_branch_that_leaves_the_topic_is_cut():
    subjects, held = crawl(wandering)
    assert len(subjects) == 2**9 - 1
    assert set(held.values()) == {"drift"}


@pytest.mark.parametrize(("topic", "backlink"), [("a topic", [("to", SEED)]), (None, [])])
def test_a_branch_does_not_drift_if_it_points_back_or_has_no_topic(topic, backlink):
    chain = [SEED]
    for _ in range(12):
        chain.append(unrelated(chain[-1]))

    def facts_of(subject):
        return [*wandering(subject), *backlink] if subject in chain else []

    assert crawl(facts_of, topic=topic)[1] == {}


def test_resume_releases_by_name_or_by_reason():
    with Model(answering(listing(["Q768509", "Q768510", "539 BC"]))) as model:
        cli("crawl", SEED, "-o", "run.db", *model.flags)
        cli("resume", "run.db", "--release", "539 BC", "--base-url", model.base_url)
        assert set(held_back()) == {"Q768509", "Q768510"}
        cli("resume", "run.db", "--release", "identifier", "--base-url", model.base_url)
    assert (len(model.subjects), held_back()) == (4, {})
