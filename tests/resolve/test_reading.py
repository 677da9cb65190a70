"""Reading rows and matches from replies that are broken or cut off."""

import json
import random

import pytest

from lmkb.methods.reading.matches import read_matches
from lmkb.methods.reading.rows import Row, read_rows

KING, RIVER = Row("king", "Shulgi", "Sumerian ruler"), Row("river", 'the "Great"', "river, in Iraq")
FOUNDED, CITY = Row("founded", "3800", None), Row("instanceOf", "city", None)
WHOLE = json.dumps({"links": [KING, RIVER], "values": [FOUNDED[:2], CITY[:2]]})
LINK, VALUE = json.dumps(KING), json.dumps(FOUNDED[:2])


def rows(text, cut_off=False):
    table = read_rows(text, cut_off=cut_off, asked="Ur (city)")
    return table and list(table.rows)


def test_a_reply_that_is_cut_anywhere_keeps_just_its_whole_rows():
    all_rows = [KING, RIVER, FOUNDED, CITY]
    spelt = [json.dumps([cell for cell in row if cell]) for row in all_rows]
    for end in range(len(WHOLE) + 1):
        whole = [row for row, text in zip(all_rows, spelt, strict=True) if text in WHOLE[:end]]
        assert rows(WHOLE[:end], cut_off=True) == (whole or None), WHOLE[:end]


@pytest.mark.parametrize(
    "text",
    [
        f'Sure [1, 2]:\n```json\n{{"links": [{LINK},], "values": [{VALUE}]}}\n```',
        f'<think>["a", "b", "c"]</think>{{"Links": [{LINK}], "Values": [["founded", 3800]]}}',
        f'{{"links": [{LINK}, "values": [{VALUE}]}}',
        f'{{"answer": {{"links": [{LINK}, ["...", "...", "..."]], "values": [{VALUE}, ["x"]]}}}}',
        f'{{"links": [["Ur", {LINK[1:]}], "values": [["Ur (city)", {VALUE[1:]}]}}',
        f'{{"links": [{LINK}, ["wife", null, "queen"]], "values": [["founded", ["3800"]]]}}',
        f"[{LINK}, {VALUE}]",
        f"{LINK}\n{VALUE}",
        """{'links': [{'predicate': 'king', 'name': 'Shulgi', 'description': 'Sumerian  ruler'}],
            'values': [{'predicate': 'founded', 'value': '3800'}]}""",
    ],
)
def test_a_reply_in_another_form_is_read_and_counts_as_repaired(text):
    assert rows(text) == [KING, FOUNDED]
    assert read_rows(text, cut_off=False, asked="Ur").repaired
    assert not read_rows(WHOLE, cut_off=False, asked="Ur").repaired


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('{"links": [], "values": []}', []),
        ('I do not know it. {"links": []}', []),
        ('{"links": [["king", "Shulgi"]]}', [Row("king", "Shulgi", "")]),
        (f'{{"links": [{LINK[:-1]}, {json.dumps(RIVER)}], "values": []}}', [KING, RIVER]),
        ('{"links": [["king"]], "values": []}', None),
        ("I do not know it.", None),
        ("[" * 5000, None),
    ],
    ids=range(7),
)
def test_knowing_nothing_is_told_from_saying_nothing_readable(text, read):
    assert rows(text) == read


def test_no_damage_makes_a_reader_fail():
    draw = random.Random(0)
    for _ in range(1500):
        text = list(WHOLE + '{"matches": [{"id": 1, "candidate": 2}]}' * draw.randrange(2))
        for _ in range(draw.randrange(1, 6)):
            text[draw.randrange(len(text))] = draw.choice(["", *'[]{}",:', "null", "[[]]"])
        assert all(row.predicate and row.object for row in rows("".join(text)) or ())
        assert read_matches("".join(text), [2]).keys() <= {0}


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ('{"id": 2, "candidate": 0}, {"id": "1", "candidate": "2"}]}', {0: 2, 1: 0}),
        ('{"id": 1, "candidate": null}, {"id": 2, "candidate": 1', {0: 0}),
        ('{"id": 1, "candidate": 3}, {"id": 3, "candidate": 1}, {"id": 0, "candidate": 1}]}', {}),
        ('{"id": 1, "candidate": 1}, {"id": 1, "candidate": 2}, {"id": 2, "candidate": -1}]}', {}),
        ('{"id": 1, "candidate": true}, {"id": 2, "candidate": 1.5}, {"candidate": 1}]}', {}),
    ],
)
def test_a_match_counts_only_if_it_is_whole_in_range_and_not_contradicted(said, read):
    assert read_matches('{"matches": [' + said, [2, 1]) == read
