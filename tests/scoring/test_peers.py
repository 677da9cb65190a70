"""Agreement with other runs."""

import csv
from pathlib import Path

import pytest

import lmkb
from lmkb.core.statistics import auroc
from tests.support.cli import cli
from tests.support.runs import small_run
from tests.support.scores import ADA, FACTS, PEER, scores_in, table


def scored(*peers, facts=FACTS):
    """The scores against peers, which are rows or paths."""
    paths = [
        each if isinstance(each, Path) else table(f"peer{number}.csv", each)
        for number, each in enumerate(peers)
    ]
    lmkb.score(table("facts.csv", facts), "scored.db", peer=paths, force=True)
    return scores_in("scored.db")


def rivals():
    shown = lmkb.show("scored.db", ADA)
    objects = {fact.id: fact.object for fact in shown.facts}
    return {
        objects[each.fact]: [(rival.object, *rival.peers) for rival in each.rivals]
        for each in shown.assessments
        if each.rivals
    }


def test_agreement_in_other_words_raises_a_score_and_a_rival_lowers_it():
    alone, compared = scored(), scored(PEER)
    agreed = ["mathematician", "10 December 1815", "Lord Byron", "notes on the Analytical Engine"]
    assert all(compared[name] > alone[name] for name in agreed)
    assert compared["Dublin"] < alone["Dublin"]
    assert compared["Dublin"] == min(compared.values())
    assert rivals() == {"Dublin": [("London", "peer0")]}


@pytest.mark.parametrize(
    ("ours", "theirs", "is_rival"),
    [
        ("1815", "10 December 1815", False),
        ("10 December 1815", "1815", False),
        ("London", "London, England", False),
        ("London, England", "London", False),
        ("USA", "United States", False),
        ("1.8 m", "180 cm", False),
        ("over 60 billion", "62.3 billion", False),
        ("1815", "London", False),
        ("10 December 1815", "11 December 1815", True),
        ("University of Munich", "University of Berlin", True),
        ("Oliver Blume", "Gernot Döllner", True),
    ],
)
def test_only_a_different_value_is_a_rival(ours, theirs, is_rival):
    other = (ADA, "father", "Lord Byron")
    scored([(ADA, "value", theirs), other], facts=[(ADA, "value", ours), other])
    assert rivals() == ({ours: [(theirs, "peer0")]} if is_rival else {})


def test_a_predicate_with_many_values_has_no_rivals():
    facts = [(name, "award", f"{prize} Prize") for name in (ADA, "B", "C") for prize in "XYZ"]
    scored([(ADA, "award", "Copley Medal")], facts=facts)
    assert rivals() == {}


def test_the_same_object_in_another_role_is_no_agreement_beside_a_rival():
    alone = scored()
    compared = scored([(ADA, "father", "John Byron II"), (ADA, "son", "Lord Byron")])
    assert compared["Lord Byron"] < alone["Lord Byron"]
    assert rivals() == {"Lord Byron": [("John Byron II", "peer0")]}


def test_peers_that_spell_one_rival_differently_are_named_together():
    scored(PEER, [(ADA, "born in", "Paris")], [(ADA, "birthPlace", "London, England")])
    assert rivals() == {"Dublin": [("London", "peer0", "peer2"), ("Paris", "peer1")]}


def test_a_peer_that_was_never_asked_is_silent(caplog):
    assert scored(PEER)["Germany"] == scored()["Germany"]
    assert scored(PEER, [("Lima", "country", "Peru")]) == scored(PEER)
    assert "peer1.csv has none of the run's subjects" in caplog.text


def test_a_peer_that_was_kept_to_other_predicates_is_silent_on_the_rest():
    world = {ADA: [("father", "Lord Byron")]}
    peer = small_run(Path("fathers.db"), world, settings={"predicate": ["father"]})
    alone, compared = scored(), scored(peer)
    assert {name for name in alone if alone[name] != compared[name]} == {"Lord Byron"}


def test_a_subject_is_found_in_another_spelling_but_a_namesake_is_not():
    assert scored([("ada lovelace", *rest) for _, *rest in PEER]) == scored(PEER)
    assert scored([("ULM", "meaning", "ultralight aircraft")]) == scored()


def test_more_peers_of_one_mind_weigh_more():
    peers = [[*PEER, ("Lima", "district", str(number))] for number in range(10)]
    one, two, ten = (scored(*peers[:count]) for count in (1, 2, 10))
    assert one["Lord Byron"] < two["Lord Byron"] < ten["Lord Byron"]
    assert one["Dublin"] > two["Dublin"] > ten["Dublin"]


def test_the_run_itself_and_a_repeated_peer_prove_nothing(caplog):
    assert scored(FACTS, PEER, PEER) == scored(PEER)
    assert "peer0.csv, which is a copy of the run itself" in caplog.text
    assert "peer2.csv, which is a copy of peer1.csv" in caplog.text


def towns(wrong=()):
    return [
        (f"Town {n}", predicate, "Nobody" if n in wrong else f"{predicate.title()} {n}")
        for n in range(40)
        for predicate in ("mayor", "river")
    ]


def test_a_near_copy_of_the_run_counts_only_where_it_differs(caplog):
    alone, compared = scored(facts=towns()), scored(towns(wrong=[0]), facts=towns())
    assert {name for name in alone if compared[name] != alone[name]} == {"Mayor 0", "River 0"}
    assert compared["Mayor 0"] < alone["Mayor 0"]
    assert "facts and peer0 are near copies" in caplog.text


def test_peers_that_are_near_copies_count_as_one(caplog):
    facts = towns(wrong=range(20))
    assert scored(towns(), towns(wrong=[39]), facts=facts) == scored(towns(), facts=facts)
    assert "peer0 and peer1 are near copies" in caplog.text


def test_a_sorted_table_gives_no_place():
    facts = [(ADA, predicate, predicate * 2) for predicate in "abcdefg"]
    peer = [(ADA, "b", "bb")]
    result = cli("score", table("a.csv", facts), "--peer", table("b.csv", peer), "--json")
    assert result.json["signals"] == ["peers", "wording"]


def test_the_judged_facts_of_a_hosted_model_are_ranked(shared):
    """The weights have seen these facts. The benchmark measures on others."""
    folder, model = shared / "data" / "bequ", "gemma-3-12b-it"
    peers = ["claude-opus-4.6", "gemini-3-flash-preview", "kimi-k2.5"]
    lmkb.score(folder / f"{model}.csv", "s.db", peer=[folder / f"{each}.csv" for each in peers])
    lmkb.export("s.db", "s.csv", provenance=True, raw=True)
    with Path("s.csv").open(encoding="utf-8") as file:
        scores = {tuple(row.values())[:3]: float(row["score"]) for row in csv.DictReader(file)}
    with (folder / "verdicts.tsv").open(encoding="utf-8") as file:
        judged = [row for row in csv.reader(file, delimiter="\t") if row[0] == model]
    assert auroc((scores[tuple(row[1:4])], row[4] == "supported") for row in judged) > 0.85
