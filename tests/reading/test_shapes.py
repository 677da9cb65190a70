"""The shapes that models choose where no schema holds them."""

import json

import pytest

import lmkb
from lmkb.methods.reading import read_facts
from tests.support.runs import triples
from tests.support.servers import Model, classifies, knowing

KINGS = ["Ur-Nammu", "Shulgi", "Amar-Sin"]
MAPPING = {"god": "Nanna", "king": KINGS, "twinTown": []}
PAIRS = [("god", "Nanna"), *(("king", name) for name in KINGS)]
ROWS = [{"predicate": p, "object": o} for p, o in PAIRS]
SHAPES = {
    "mapping": MAPPING,
    "wrapped": {"facts": MAPPING, "model": "small"},
    "any wrapper": {"city_profile": MAPPING},
    "with its subject": {"subject": "Ur", **MAPPING},
    "with its name": {"name": "Ur", **MAPPING, "note": "There may be more."},
    "beside its subject": {"entity": "Ur", "properties": MAPPING},
    "a mapping for each": [{p: o} for p, o in PAIRS],
    "under the name": {"Ur": MAPPING},
    "under a respelling": {"facts": {"ur": MAPPING}},
    "wrapped under the name": {"Ur": {"facts": MAPPING}},
    "rows under the name": {"Ur": ROWS},
    "rows under a foreign wrapper": {"Fakten": ROWS},
    "pairs under the name": {"Ur": PAIRS},
    "triples under the name": {"Ur": [("Ur", *pair) for pair in PAIRS]},
    "head and tail": [{"head": "Ur", "relation": p, "tail": o} for p, o in PAIRS],
}


def read(value, cut_off=False):
    text = value if isinstance(value, str) else json.dumps(value)
    reading = read_facts(text, cut_off=cut_off, asked="Ur")
    return reading and [fact[:3] for fact in reading.facts]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_facts_whole_or_cut(shape):
    assert [((s or "Ur").title(), p, o) for s, p, o in read(SHAPES[shape])] == [
        ("Ur", *pair) for pair in PAIRS
    ]
    text = json.dumps(SHAPES[shape])
    for cut in range(len(text)):
        assert {fact[1:] for fact in read(text[:cut], cut_off=True) or ()} <= set(PAIRS)


@pytest.mark.parametrize("other", [{"god": "Inanna"}, [{"predicate": "god", "object": "Inanna"}]])
def test_facts_under_another_name_stay_with_that_name(other):
    assert read({"Ur": other, "Uruk": other}) == [
        ("Ur", "god", "Inanna"),
        ("Uruk", "god", "Inanna"),
    ]
    assert read({"subject": "Uruk", "facts": other}) == [("Uruk", "god", "Inanna")]


def test_an_object_with_parts():
    found = read({"area": {"amount": 1, "unit": "km2"}, "founding": {"era": "Ubaid"}})
    assert found == [(None, "area", "1 km2"), (None, "founding era", "Ubaid")]


def test_a_list_of_subjects_is_several_names():
    row = {"subject": ["Ur", "Uruk", "Kish"], "predicate": "in", "object": "Sumer"}
    assert read({"facts": [row]}) == [(name, "in", "Sumer") for name in row["subject"]]
    assert read([list(row.values())]) is None


def test_three_strings_are_a_triple_only_of_the_subject():
    assert read(KINGS) is None
    assert read(str(tuple(KINGS)).replace("'", '"')) is None
    assert read([KINGS, ["Ur", "god", "Nanna"]]) == [("Ur", "god", "Nanna")]


def test_a_crawl_reads_by_the_subject_that_it_asked():
    reply = json.dumps({"Ur": MAPPING, "Uruk": {"god": "Inanna"}})
    with Model(lambda body: knowing({})(body) if classifies(body) else reply) as model:
        assert lmkb.crawl("Ur", "run.db", max_subjects=1, **model.settings).repaired == 1
    assert triples("run.db") == {("Uruk", "god", "Inanna"), *(("Ur", *pair) for pair in PAIRS)}
