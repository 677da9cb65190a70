from pathlib import Path

import pytest

import lmkb
from lmkb.core.records import Claim
from lmkb.store.files import read_run, write_run
from lmkb.store.journal import Journal
from lmkb.store.notes import aliases_of, origins_of
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.runs import small_run, triples

KING, RIVER, GOD = ("king", "Hammurabi"), ("river", "Euphrates"), ("god", "Marduk")
WORLDS = [
    {"Babylon": [KING, RIVER], "Hammurabi": [("instanceOf", "king")], "Euphrates": []},
    {"Babylon": [KING, RIVER, GOD], "Hammurabi": [("instanceOf", "king")], "Marduk": []},
    {"Babylon": [("gate", "Ishtar Gate"), KING, GOD], "Marduk": []},
]


def runs_of(worlds):
    return [small_run(Path(f"{number}.db"), world) for number, world in enumerate(worlds)]


def test_the_published_curve(shared):
    runs = sorted(shared.glob("data/minigptkb/dax40/*.db"))
    result = cli("ensemble", *runs, "-o", "kb.db", "--stability", "--lexical", "--json").json
    assert result["curve"] == [5999, 2976, 2056, 1527, 1139, 874, 690, 548, 444, 302]
    assert (result["k"], result["triples"], len(triples("kb.db"))) == (3, 2056, 2056)
    stability = result["stability"]
    assert stability["groups"][2:] == [["run07", "run08", "run09"]]
    gain = [
        stability[among]["categories"]["entities"]["jaccard"] for among in ("single", "ensembled")
    ]
    assert gain == pytest.approx([0.5138, 0.7068], abs=0.0001)


def test_each_triple_has_its_support_sources_and_replies():
    result = lmkb.ensemble(runs_of(WORLDS), "kb.db")
    assert (result.k, result.curve) == (2, [5, 4, 1])
    with read_run("kb.db") as run:
        assert run.meta.sources == ["0.db", "1.db", "2.db"]
        facts = {fact.object: fact for fact in run.facts()}
        support = {name: fact.support for name, fact in facts.items()}
        assert support == {"Hammurabi": 3, "Euphrates": 2, "Marduk": 2, "king": 2}
        origins = origins_of(run, facts["Marduk"].id)
        replies = [Journal(run).exchange(origin.reply).reply.text for origin in origins]
        assert [origin.source for origin in origins] == [1, 2]
        assert ["Ishtar Gate" in reply for reply in replies] == [False, True]
        assert facts["Marduk"].reply == origins[0].reply


def test_the_result_is_a_run_like_any_other():
    runs = runs_of(WORLDS)
    lmkb.ensemble(runs, "kb.db")
    with read_run("kb.db") as run:
        depths = {entity.name: entity.depth for entity in run.entities()}
        assert depths == {"Babylon": 0, "Hammurabi": 1, "Marduk": 1, "Euphrates": 1}
        assert list(run.names("literals")) == list(run.names("classes")) == ["king"]
        assert run.entity("Hammurabi").state == "answered"
    assert lmkb.ensemble(["kb.db", runs[2]], "again.db").triples == 2


def test_the_sources_vote_on_labels():
    lmkb.ensemble(runs_of([WORLDS[0], *[{"Babylon": [RIVER]}] * 2]), "kb.db")
    with read_run("kb.db") as run:
        assert list(run.names("literals")) == ["Euphrates"]


def test_no_agreement_gives_an_empty_run_and_a_warning():
    runs = runs_of([{"Babylon": [KING]}, {"Babylon": [GOD]}])
    result = cli("ensemble", *runs, "-o", "kb.db", "--json", status=1)
    assert (result.json["triples"], result.json["entities"]) == (0, 1)
    assert "kb.db is empty" in result.err


def test_a_run_that_grows_meanwhile_counts_as_it_was(monkeypatch):
    runs = runs_of(WORLDS)
    with write_run(runs[0]) as crawling:

        def grow(curve):
            Writer(crawling).add_fact(Claim("Babylon", "gate", "Ishtar Gate"))
            crawling.commit()
            return 2

        monkeypatch.setattr("lmkb.jobs.ensemble.elbow", grow)
        result = lmkb.ensemble(runs, "kb.db")
    assert result.triples == result.curve[1] == 4


def test_stability_compares_disjoint_groups():
    runs = runs_of([{"Babylon": [KING, ("motto", word)]} for word in "abcde"])
    stability = lmkb.ensemble(runs, "kb.db", stability=True).stability
    assert stability.groups == [["0", "1"], ["2", "3"]]
    assert stability.single.categories["triples"].jaccard == pytest.approx(1 / 3)
    assert stability.ensembled.categories["triples"].jaccard == 1
    assert stability.ensembled.categories["literals"].match_pct == 100


def test_consolidating_first_joins_split_votes():
    spellings = ["patronGod", "patron god", "patronGod"]
    runs = runs_of([{"Babylon": [(predicate, "Marduk")]} for predicate in spellings])
    assert lmkb.ensemble(runs, "plain.db", k=3).triples == 0
    result = lmkb.ensemble(runs, "kb.db", k=3, consolidate=True, lexical=True)
    assert (result.triples, result.consolidated) == (1, True)
    with read_run("kb.db") as run:
        (fact,) = run.facts()
        origins = origins_of(run, fact.id)
        assert run.meta.sources == ["0.db", "1.db", "2.db"]
        assert [origin.triple.predicate for origin in origins] == spellings
        assert "patron god" in Journal(run).exchange(origins[1].reply).reply.text
        assert {fact.predicate, *aliases_of(run, fact.predicate, as_predicate=True)} == set(
            spellings
        )
    assert lmkb.compare(["kb.db", runs[0]], lexical=True).consolidated


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o kb.db -k 4", "4 of 3 runs"),
        ("-o kb.db -k 0", "at least 1"),
        ("-o kb.db --stability", "at least 4 runs, not 3"),
        ("-o kb.db --stability -k 3 --group-size 2", "raise --group-size"),
        ("-o kb.db --group-size 2", "belongs to --stability"),
        ("-o kb.db --consolidate --embedding-model x", "--embedding-model belongs to --stability"),
        ("-o 0.db --force", "would replace an input"),
        ("-o run.db", "--force"),
    ],
)
def test_bad_input_writes_nothing(run, arguments, cause):
    assert cause in refusal("ensemble", *runs_of(WORLDS), *arguments.split())
    assert not Path("kb.db").exists()
