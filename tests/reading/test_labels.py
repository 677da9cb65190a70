import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmkb.methods.reading import read_labels


def reply(rows):
    return json.dumps({"phrases": [{"phrase": p, "is_ne": label} for p, label in rows]})


def labels(rows, *phrases):
    return read_labels(reply(rows), phrases, cut_off=False)


@pytest.mark.parametrize(
    ("phrase", "spelling"),
    [
        ("Enūma Eliš", "enuma elis"),
        ("two\nlines", "two lines"),
        ("Café", "Cafe\u0301 "),
        ("Ishtar Gate", '2. "Ishtar Gate"'),
        ("Amel‑Marduk", "Amel-Marduk"),
        ("Nebuchadnezzar II", "Nebuchadnezar II"),
    ],
)
def test_a_respelt_phrase_is_matched(phrase, spelling):
    rows = [("clay", False), (spelling, True), ("never asked", True)]
    assert labels(rows, phrase, "skipped", "clay") == {phrase: True, "clay": False}


@pytest.mark.parametrize(
    ("phrases", "rows"),
    [
        (["Turkey", "turkey"], [("TURKEY", True)]),
        (["Turkey", "turkey"], [("turkey", True), ("turkey", False)]),
        (["C++", "C#"], [("C", True)]),
        (["Nebuchadnezzar I"], [("Nebuchadnezzar II", True)]),
        (["Apollo 11 mission"], [("Apollo 12 mission", True)]),
        (["Babylonian law", "Babylonian war"], [("Babylonian lar", True)]),
        (["Ur", "Uruk"], [("Babylon", True), ("Kish", False)]),
        (["Ur"], [("Ur", None)]),
    ],
)
def test_a_doubtful_label_is_left_out(phrases, rows):
    assert labels(rows, *phrases) == {}


@pytest.mark.parametrize(
    "text",
    [
        '```json\n[{"phrase": "Ur", "is_ne": "yes"} {"phrase": "clay", "is_ne": 0},]\n```',
        "<think>{'Ur': False}</think>{'Ur': True, 'clay': False}",
        '[["Ur", true], ["clay", false]]',
        '[{"text": "Ur", "isNE": true}, {"text": "clay", "isNE": false}]',
    ],
)
def test_other_shapes_are_read(text):
    assert read_labels(text, ["clay", "Ur"], cut_off=False) == {"Ur": True, "clay": False}


truths = st.dictionaries(st.text("aAé I1.", min_size=1, max_size=4), st.booleans(), max_size=6)


@given(truths, st.randoms(use_true_random=False))
def test_skips_reordering_and_cuts_never_misplace_a_label(truth, random):
    rows = random.sample(list(truth.items()), random.randint(0, len(truth)))
    text = reply(rows)
    assert read_labels(text, list(truth), cut_off=False) == dict(rows)
    for cut in range(len(text)):
        assert read_labels(text[:cut], list(truth), cut_off=True).items() <= set(rows)
