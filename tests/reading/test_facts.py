import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmkb.core.names import canonical
from lmkb.methods.reading import StatedFact, read_facts, read_json, without_reasoning

RIVER = '{"subject": "Ur", "predicate": "river", "object": "Euphrates"}'
GOD = '{"subject": "Ur", "predicate": "god", "object": "Nanna"}'
CLEAN = f'{{"facts": [{RIVER}, {GOD}]}}'
BOTH = [("Ur", "river", "Euphrates"), ("Ur", "god", "Nanna")]
DRAFT = '[{"s": "Ur", "p": "draft", "o": "wrong"}]'


def triples(text, cut_off=False):
    reading = read_facts(text, cut_off=cut_off)
    return reading and [fact[:3] for fact in reading.facts]


def test_a_clean_reply_is_not_marked_as_repaired():
    assert triples(CLEAN) == BOTH
    assert not read_facts(CLEAN, cut_off=False).repaired


def test_a_lean_reply_has_labels_and_no_subject():
    text = '{"facts": [{"predicate": "god", "object": " Nanna ", "is_ne": true}]}'
    reading = read_facts(text, cut_off=False)
    assert reading.facts == (StatedFact(None, "god", "Nanna", True),)
    assert not reading.repaired


DAMAGED = {
    "fence": f"```json\n{CLEAN}\n```",
    "open fence": f"```json\n{CLEAN}",
    "reasoning": f"<think>Perhaps {DRAFT}</think>{CLEAN}",
    "closing tag only": f"Perhaps {DRAFT}\n</think>\n{CLEAN}",
    "prose": f'Here\'s "Ur" [as asked, in {{braces}}]:\n{CLEAN}\nSee [1] (it\'s "good").',
    "bare list": f"[{RIVER}, {GOD}]",
    "lines": f"{RIVER}\n{GOD}",
    "two lists": f"[{RIVER}] and then [{GOD}]",
    "another wrapper": CLEAN.replace("facts", "triples"),
    "short keys": CLEAN.replace("subject", "s").replace("predicate", "p").replace("object", "o"),
    "capital keys": CLEAN.replace("subject", "Subject").replace("predicate", "Relation"),
    "arrays": json.dumps(BOTH),
    "numbered arrays": json.dumps(dict(zip(("fact 1", "fact 2"), BOTH, strict=True))),
    "names of the columns": json.dumps([("subject", "predicate", "object"), *BOTH]),
    "the prompt's example": f'Like {{"s": "...", "p": "...", "o": "..."}}: {CLEAN}',
    "three sources": f'```{{"facts": [{RIVER}, {GOD}], "sources": ["Roux", "Leick", "Oates"]}}```',
    "tuples": '("Ur", "river", "Euphrates")\n("Ur", "god", "Nanna")',
    "no commas": CLEAN.replace(",", ""),
    "spare commas": CLEAN.replace('"}', '",}').replace("]", ",]"),
    "single quotes": CLEAN.replace('"', "'"),
    "curly quotes": CLEAN.replace('"Nanna"', "“Nanna”"),
    "no quotes": CLEAN.replace('"', ""),
    "no opening quote": CLEAN.replace('"Nanna', "Nanna"),
    "no closing quote": CLEAN.replace('Euphrates"', "Euphrates"),
    "no closing quote before a key": CLEAN.replace('river"', "river"),
    "half-quoted key": CLEAN.replace('"object"', '"object'),
    "no key": CLEAN.replace('"object": "Nanna"', '"Nanna"'),
    "stuttered key": CLEAN.replace('"subject":', '"subject": "subject":'),
    "spare brace": CLEAN.replace("},", "}},"),
    "no brace": CLEAN.replace("},", ","),
    "no braces between": CLEAN.replace("}, {", ", "),
    "wrong bracket": CLEAN.replace("},", "),"),
    "comments": f'[{RIVER}, // the "old" course\n /* and */ {GOD} # more to come\n]',
    "repeats": f'{{"facts": [{RIVER}, {GOD}, {RIVER}]}}',
    "NUL": CLEAN.replace("Nanna", "Nan\\u0000na"),
    "lone surrogate": CLEAN.replace("Nanna", "Nanna\\ud83d"),
    "raw NUL in a fence": "```\n" + CLEAN.replace("Nanna", "Nan\0na") + "\n``` Done.",
    "byte order mark": f"\ufeff{CLEAN}",
    "blank and null objects": f'[{RIVER}, {GOD}, {{"p": "a", "o": " "}}, {{"p": "b", "o": null}}]',
    "second thoughts": f'[{RIVER}, {{"s": "Ur", "p": "god", "o": "Enki, or rather": "X"}}, {GOD}]',
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_costs_no_fact_and_is_marked(damage):
    assert triples(DAMAGED[damage]) == BOTH
    assert read_facts(DAMAGED[damage], cut_off=False).repaired


@pytest.mark.parametrize(
    ("written", "objects"),
    [
        ('["a", "b", "c"]', ["a", "b", "c"]),
        ("1.10", ["1.10"]),
        ("9" * 5000, ["9" * 5000]),
        ("1,234", ["1,234"]),
        ("false", ["false"]),
        ('{"name": "Nanna", "type": "god"}', ["Nanna"]),
        ('{"amount": 8, "unit": "km"}', ["8 km"]),
        ('"the word for "moon", or "light""', ['the word for "moon", or "light"']),
        ('"a 12" tablet"', ['a 12" tablet']),
        (r'"C:\data \u00e9 \ud83d\ude00"', ["C:\\data é 😀"]),
        ('"two\nlines"', ["two\nlines"]),
        ("Nasiriyah, Iraq", ["Nasiriyah, Iraq"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_objects_of_any_type_become_text(written, objects):
    found = triples(f'[{{"s": "Ur", "p": "has", "o": {written}}}]')
    assert found == [("Ur", "has", thing) for thing in objects]


def test_a_tag_inside_clean_json_is_text():
    assert triples(CLEAN.replace("Nanna", "</think>"))[1] == ("Ur", "god", "</think>")


@pytest.mark.parametrize(
    "text",
    [
        '{"facts": []}',
        '{"result": []}',
        '{"answer": {"triples": [], "note": "Never heard of it."}}',
        "[]",
        "[]\nThat is not on the topic.",
        "I know none:\n```\n[\n]\n```",
    ],
)
def test_an_empty_list_means_does_not_know(text):
    assert triples(text) == []
    assert triples(text, cut_off=True) is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "None",
        "Ur was a city [1].",
        '{"error": "overloaded"}',
        '{"facts": [',
        '{"facts": "many"}',
        '{"facts": [{"name": "Ur"}]}',
        '{"facts": ["Ur was a city", "It lay in Sumer", "Its god was Nanna"]}',
        '{"answer": "I do not know it.", "status": "unknown"}',
        '{"error": {"message": "overloaded", "type": "busy"}}',
        '{"type": "object", "properties": {"facts": {"type": "array"}}}',
        '{"facts": [{"fact": "Ur was a city", "confidence": 1}]}',
        '{"1": "Ur was a city", "2": "It lay in Sumer"}',
        '{"head": "Ur", "relation": "god"}',
        '{"facts": [{"subject": "...", "predicate": "...", "object": "..."}]}',
        '[] [{"s": "Ur", "p": "god", "o": "Nan',
        '[{"s": "Ur", "p": "reigned", "o": "c. 36}\n]',
        f"<think>Perhaps {DRAFT}",
    ],
)
def test_what_holds_no_whole_fact_is_unreadable(text):
    assert read_facts(text, cut_off=False) is None


@pytest.mark.parametrize(
    ("ending", "objects"),
    [('"Nanna"', ["Nanna"]), ("2100", []), ('["a", "b", "c', ["a", "b"]), ('"called "', [])],
)
def test_a_cut_keeps_what_is_whole(ending, objects):
    found = triples(f'[{RIVER}, {{"s": "Ur", "p": "has", "o": {ending}', cut_off=True)
    assert found == [BOTH[0], *(("Ur", "has", thing) for thing in objects)]


AWKWARD = ['"', "\\", "}", "]", "{", ",", ":", " ", "\n", "'", "//", '"o": ', "é", "😀", "a", "1"]
names = st.lists(st.sampled_from(AWKWARD), max_size=6).map(lambda parts: "x" + "".join(parts))
facts = st.lists(st.tuples(names, names, names | st.integers(0, 10**6)), min_size=1, max_size=4)
layouts = st.fixed_dictionaries(
    {"indent": st.sampled_from([None, 1]), "ensure_ascii": st.booleans()}
)


def reply(stated, layout, keys=("subject", "predicate", "object")):
    rows = [dict(zip(keys, fact, strict=True)) if keys else fact for fact in stated]
    return "Here you are:\n" + json.dumps({"facts": rows}, **layout)


def distinct(stated):
    return list(dict.fromkeys(tuple(canonical(str(name)) for name in fact) for fact in stated))


@given(facts, layouts, st.sampled_from([("subject", "predicate", "object"), "spo", None]))
def test_a_cut_at_any_position_keeps_the_whole_facts_and_no_half(stated, layout, keys):
    text = reply(stated, layout, keys)
    ends = [len(reply(stated[: n + 1], layout, keys)[:-1].rstrip()[:-1].rstrip()) for n in range(4)]
    for cut in range(len(text) + 1):
        found = triples(text[:cut], cut_off=True) or []
        closed = distinct(fact for fact, end in zip(stated, ends, strict=False) if end <= cut)
        assert found == distinct(stated)[: len(found)]
        assert len(found) >= len(closed)


@given(st.lists(st.sampled_from([*AWKWARD, "[", "\0", "\ud800", "<think>", '"p": ', RIVER, "/*"])))
def test_any_text_gives_storable_distinct_facts_or_nothing(parts):
    found = triples("".join(parts)) or []
    assert len(set(found)) == len(found)
    assert all(name == canonical(name) != "" for fact in found for name in fact[1:])


@pytest.mark.parametrize("opener", ["[", '{"a":', '[{"o":'])
def test_deep_nesting_is_no_error(opener):
    assert triples(opener * 20_000 + "\n" + CLEAN)[-1] == BOTH[-1]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | names,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(names, json_values, min_size=1, max_size=3), layouts)
def test_json_among_prose_is_read_exactly(value, layout):
    assert read_json(f"As [1] says:\n{json.dumps(value, **layout)}\nThat's all.") == value


def test_read_json_leaves_out_what_was_cut():
    assert read_json('{"same": true, "names": ["Ur", "Uru') == {"same": True, "names": ["Ur"]}
    assert read_json("I cannot say.") is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (" as it is\n", " as it is\n"),
        ("<think>a</think>\nb", "b"),
        ("a</think>b", "b"),
        ("b<THINKING>a</THINKING>c", "bc"),
        ("b <think>never closed", "b"),
        ("<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>b", "b"),
    ],
)
def test_reasoning_is_removed(text, answer):
    assert without_reasoning(text) == answer
