"""Commands that read several runs, in which a bare name may stand for different things."""

import json
from itertools import count, permutations
from pathlib import Path

import pytest

import lmkb
from lmkb.store.descriptions import all_descriptions
from lmkb.store.files import read_run
from lmkb.store.notes import origins_of
from tests.namesakes.world import GOD, PLANET, SIZE, described_run, model_for
from tests.support.cli import cli
from tests.support.runs import triples
from tests.support.servers import Model

FRENCH = [("instanceOf", "city"), ("river", "Seine"), ("landmark", "Louvre"), ("mayor", "Hidalgo")]
TEXAN = [("instanceOf", "city"), ("county", "Lamar"), ("founded", "1844"), ("zip", "75460")]


def runs_of(*worlds):
    return [described_run(Path(f"{at}.db"), world) for at, world in enumerate(worlds)]


def entities_of(runs):
    """The names in a union of the runs, which must not depend on their order."""
    found = set()
    for order in permutations(runs):
        with read_run(lmkb.ensemble(order, "union.db", k=1, force=True).output) as run:
            found.add(tuple(run.names("entities")))
    [names] = found
    return list(names)


def test_runs_that_differ_only_in_titles_agree_and_stay_as_they_are(runs):
    before = [path.read_bytes() for path in runs]
    assert not any("Mercury" in each for each in triples(runs[0]) & triples(runs[1]))
    result = cli("compare", *runs, "--lexical", "--json")
    assert [result.json["categories"][x]["jaccard"] for x in ("entities", "triples")] == [1, 1]
    assert f"changes 2 names: the 'Mercury' of sky.db is read as {PLANET!r}" in result.err
    assert [side.absences for side in lmkb.diff(runs).only] == [[], []]
    assert lmkb.diff(runs, entity=GOD).about.shared_matrix == [[5, 5], [5, 5]]
    assert f"{GOD!r} for 'Roman god'" in cli("diff", *runs, "--entity", "Mercury", status=1).err
    assert lmkb.check(runs).conflicts == []
    assert [path.read_bytes() for path in runs] == before


@pytest.mark.parametrize("consolidate", [False, True])
def test_an_ensemble_joins_namesakes_and_traces_each_fact_to_its_own_words(runs, consolidate):
    made = lmkb.ensemble(runs, "both.db", k=2, consolidate=consolidate, lexical=consolidate)
    assert (made.triples, made.entities) == (SIZE, 5)
    with read_run("both.db") as run:
        [fact] = run.facts(predicate="namedAfter")
        assert fact.triple == (PLANET, "namedAfter", GOD)
        assert [each.triple for each in origins_of(run, fact.id)] == [
            ("Mercury", "namedAfter", GOD),
            (PLANET, "namedAfter", "Mercury"),
        ]
        assert dict(all_descriptions(run))[GOD] == "Roman god"


def test_consolidated_runs_share_their_titles(runs):
    first, second = lmkb.consolidate(runs, "merged", lexical=True).runs
    assert triples(first) == triples(second)
    assert len(triples(first)) == SIZE


def test_consolidation_leaves_namesakes_apart_whatever_their_facts_and_a_judge_say():
    facts = [("instanceOf", "planet"), ("orbits", "Sol"), ("rings", "none")]
    world = {"Vulcan": facts, "Vulcan (planet)": facts}
    plain, told = runs_of(world, {f"{name}: world {len(name)}": facts for name in world})
    assert lmkb.consolidate(plain, "plain", lexical=True).merged["entities"] == 1
    with Model(lambda body: "same") as judge:
        result = lmkb.consolidate(told, "told", lexical=True, **judge.settings)
    assert (result.merged["entities"], result.requests) == (0, 0)


def test_a_peer_speaks_of_the_same_namesake(runs):
    lmkb.score(runs[0], peer=described_peer())
    for name, predicate, text in [
        ("Mercury", "orbits", "Given by 1 of 1 peer"),
        (GOD, "mother", "Given by 1 of 1 peer"),
        ("Maia", "child", "Given by 1 of 1 peer"),
        ("Sun", "orbitedBy", "Given by 0 of 1 peer"),
    ]:
        profile = lmkb.show(runs[0], name)
        [number] = [fact.id for fact in profile.facts if fact.predicate == predicate]
        [reasons] = [each.reasons for each in profile.assessments if each.fact == number]
        assert any(reason.text.startswith(text) for reason in reasons), (name, reasons)
    assert "stale" not in cli("facts", runs[0]).err


def described_peer():
    """It has the titles the other way round, and takes the god to orbit the Sun."""
    world = {
        "Mercury: Roman god of trade": [("mother", "Maia"), ("temple", "Aventine")],
        "Mercury (planet): smallest planet": [("orbits", "Sun"), ("moons", "0")],
        "Maia: nymph": [("child", "Mercury"), ("father", "Atlas")],
        "Sun: star": [("orbitedBy", "Mercury"), ("colour", "white")],
    }
    return described_run(Path("peer.db"), world)


def test_a_study_compares_and_scores_its_repeats_by_description():
    turns, known = count(), model_for(0)

    def model(messages, schema):
        if not messages[-1]["content"].startswith("List"):
            return known(messages, schema)
        links = [["has", "Mercury", "innermost planet"], ["has", "Mercury", "Roman god"]]
        return json.dumps({"links": links[:: (-1) ** next(turns)], "values": []})

    Path("study.toml").write_text(
        'repeats = 2\nbase.method = "resolve"\ncompare.lexical = true\ntopics.sky.seed = "List"\n'
    )
    study = lmkb.study("study.toml", "out", model=model)
    first, second = (triples(each.file) for each in study.by_run)
    assert first != second
    assert study.ensembles[0].triples == SIZE + 2


def test_a_conflict_between_runs_cites_each_in_its_own_words(runs):
    world = {"Mercury: Roman god": [("birthDate", "300 BC")], "Mercury (2): innermost planet": []}
    [conflict] = lmkb.check([runs[0], *runs_of(world)]).conflicts
    assert [(fact.run, fact.subject, fact.object) for fact in conflict.facts] == [
        ("sky.db", GOD, "495 BC"),
        ("0.db", "Mercury", "300 BC"),
    ]


@pytest.mark.parametrize(
    ("worlds", "names"),
    [
        pytest.param(
            [{"Paris: capital of France": FRENCH}, {"Paris: city in Texas": TEXAN}],
            ["Paris (capital of France)", "Paris (city in Texas)"],
            id="each run knows another bearer",
        ),
        pytest.param(
            [{"Paris: capital of France": FRENCH}, {"Paris: metropolis": FRENCH[1:]}],
            ["Paris"],
            id="other words, and facts in common",
        ),
        pytest.param(
            [{"Paris: capital of France": FRENCH}, {"Paris: metropolis": []}],
            ["Paris"],
            id="nothing against the only bearer",
        ),
        pytest.param(
            [{"Paris: capital": FRENCH}, {"Paris: big town": FRENCH}, {"Paris: seat": TEXAN}],
            ["Paris", "Paris (seat)"],
            id="the majority keeps the name",
        ),
        pytest.param(
            [
                {"Paris: French city": [], "Paris (hero): Trojan prince": [("wife", "Helen")]},
                {"Paris: Texan city": []},
            ],
            ["Paris (French city)", "Paris (Texan city)", "Paris (hero)"],
            id="half a description is a doubt",
        ),
        pytest.param(
            [{"Ur: film of 1953": [], "Ur (2): film of 1997": []}, {"Ur: 1997 film": []}],
            ["Ur (2)", "Ur (film of 1953)"],
            id="a number decides",
        ),
        pytest.param(
            [{"Ur: town": FRENCH, "Ur (town): town": FRENCH}] * 2,
            ["Ur", "Ur (town)"],
            id="equal descriptions go by title",
        ),
        pytest.param(
            [
                {"Paris: city in Texas": TEXAN, "Paris (capital): capital": FRENCH},
                {"Paris": FRENCH},
            ],
            ["Paris", "Paris (capital)"],
            id="without a description, facts decide",
        ),
        pytest.param(
            [{"Paris": FRENCH, "Paris (Texas)": TEXAN}, {"Paris": TEXAN, "Paris (France)": FRENCH}],
            ["Paris", "Paris (France)", "Paris (Texas)"],
            id="runs without descriptions go by name",
        ),
        pytest.param(
            [
                {"Ur (town): old town": [("label", "Ur")]},
                {"Ur: old town": []},
                {"Ur: old town": []},
            ],
            ["Ur", "Ur (old town)"],
            id="a literal keeps its text",
        ),
    ],
)
def test_which_entities_are_one(worlds, names):
    assert entities_of(runs_of(*worlds)) == names


def test_a_run_without_descriptions_joins_the_namesake_that_has_its_facts():
    told = {"Paris: city in Texas": TEXAN, "Paris (capital): capital": FRENCH}
    lmkb.ensemble(runs_of(told, {"Paris": FRENCH}), "both.db", k=2)
    assert triples("both.db") == {("Paris (capital)", *fact) for fact in FRENCH}


def test_runs_in_two_languages_are_not_held_to_each_others_words():
    english = described_run(Path("en.db"), {"Paris: capital": FRENCH})
    facts = [("Fluss", "die Seine"), ("Land", "Frankreich"), ("Art", "Stadt")]
    german = described_run(Path("de.db"), {"Paris: Hauptstadt": facts}, language="de")
    assert entities_of([english, german]) == ["Paris"]


def test_diff_does_not_call_a_namesake_a_rewording():
    shared = {"Homer: poet": [("wroteOf", "Paris")], "Paris: Trojan prince": [("wife", "Helen")]}
    more = {"Homer: poet": [("wroteOf", "Paris (city)")], "Paris (city): capital": FRENCH}
    sides = lmkb.diff(runs_of(shared, more)).only
    assert [each.reason for side in sides for each in side.absences] == ["missing predicate"] * 2


def test_many_namesakes_are_matched_by_their_rare_words():
    def world(order):
        titles = ["Mill", *(f"Mill ({number})" for number in range(2, 41))]
        return {
            f"{x}: mill no. {n}": [("code", f"c{n}")] for x, n in zip(titles, order, strict=True)
        }

    runs = runs_of(world(range(40)), world(range(39, -1, -1)))
    assert lmkb.compare(runs, lexical=True).categories["triples"].jaccard == 1
