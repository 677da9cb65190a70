"""The 470 replies that the miniGPTKB authors' parser dropped."""

import json
import re
from collections import Counter

import pytest

from lmkb.core.names import canonical
from lmkb.methods.reading import read_facts

STRING = r'("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+")'
INTACT_FACT = re.compile(rf'\{{\s*"s":\s*{STRING},\s*"p":\s*{STRING},\s*"o":\s*{STRING}\s*\}}')


@pytest.fixture(scope="module")
def readings(shared):
    files = sorted(shared.glob("data/minigptkb/local/*/batchResultParseErrors.jsonl"))
    texts = [json.loads(line)["line"] for file in files for line in file.read_bytes().splitlines()]
    return [(text, read_facts(text, cut_off=False)) for text in texts]


def test_only_replies_without_content_are_unreadable(readings):
    assert Counter(text for text, reading in readings if reading is None) == {"None": 13}
    assert Counter(bool(r.facts) for _, r in readings if r) == {True: 427, False: 30}


def test_every_intact_fact_is_kept(readings):
    for text, reading in readings:
        intact = {tuple(canonical(json.loads(x)) for x in row) for row in INTACT_FACT.findall(text)}
        assert set(filter(all, intact)) <= {fact[:3] for fact in (reading.facts if reading else ())}


def test_values_that_were_cut_are_not_completed(readings):
    objects = {fact.object for _, reading in readings if reading for fact in reading.facts}
    assert not objects & {"c.", "c. 36", "c. 36}", "c. 965-96", "c. 965-96}"}
