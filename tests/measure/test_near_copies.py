from pathlib import Path

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.numbered import table


def test_the_published_near_copies(shared):
    runs = [shared / "data/minigptkb/local" / x for x in ("gpt-oss", "teuken", "llama3.3")]
    result = cli("compare", *runs, "--lexical", "--json")
    assert result.json["near_copies"] == [["gpt-oss", "llama3.3"]]
    assert "gpt-oss and llama3.3 are near copies: 84% of the" in result.err


def test_the_published_repeats_are_no_copies(shared):
    runs = sorted(shared.glob("data/minigptkb/dax40/*.db"))
    assert lmkb.compare(runs, lexical=True).near_copies == []


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (range(12), range(12), "they have the same 12 triples"),
        (range(500), range(40), "all 40 triples of b are in a"),
        (range(200), range(30, 400), "85% of the 200 triples of a are in b"),
        (range(400), range(1, 402), "99% of the 400 triples of a are in b"),
        (range(200), range(70, 270), None),
        (range(5), range(5), None),
        (range(3), range(500), None),
        (range(20), range(3, 23), None),
    ],
)
def test_what_counts_as_a_near_copy(first, second, said):
    result = cli("compare", table("a", first), table("b", second), "--lexical", "--json")
    assert result.json["near_copies"] == ([["a", "b"]] if said else [])
    if said:
        assert f"a and b are near copies: {said}." in result.err
    else:
        assert "near copies" not in result.err


def test_many_copies_make_one_short_warning():
    runs = [table(name, range(20)) for name in "abcde"]
    result = cli("compare", *runs, "--lexical", "--json", "--report", "report.html")
    assert len(result.json["near_copies"]) == 10
    for text in (result.err, Path("report.html").read_text("utf-8")):
        assert text.count("are near copies") == 5
        assert "The same goes for 5 more pairs." in text


@pytest.mark.parametrize("flags", [(), ("--consolidate", "--lexical")])
def test_an_ensemble_warns_of_a_vote_cast_twice(flags):
    runs = table("a", range(50)), table("b", range(30, 80)), table("c", range(52))
    result = cli("ensemble", *runs, "-o", "kb.db", "--json", *flags)
    assert result.json["near_copies"] == [["a", "c"]]
    assert "a and c are near copies" in result.err
    assert "two votes" in result.err
