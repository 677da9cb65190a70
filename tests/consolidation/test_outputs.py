"""The runs that consolidation writes, and its command line."""

from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import lmkb
from lmkb.core.records import Claim, Entity
from lmkb.store import notes
from lmkb.store.files import build_run, read_run
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.merges import consolidated, groups, rows_of
from tests.support.runs import small_run, triples

FIRST = {
    "Norva AG": [("instanceOf", "Company"), ("hasMayor", "Ann"), ("owns", "Plant")],
    "Plant": [("opened", "May 1, 1901")],
}
SECOND = {"Norva": [("instanceOf", "company"), ("mayor", "Ann"), ("fullName", "Norva AG")]}
SPELLING = "--lexical"


@pytest.fixture
def inputs(tmp_path):
    return small_run(tmp_path / "a.db", FIRST, topic="firms"), small_run(tmp_path / "b.db", SECOND)


def test_each_input_gets_a_new_run_and_stays_as_it_was(inputs):
    before = [path.read_bytes() for path in inputs]
    result = cli("consolidate", *inputs, "-o", "out", SPELLING, "--json").json
    assert result["merged"] == {"predicates": 1, "classes": 1, "entities": 1, "literals": 0}
    assert (result["output"], result["ending"], result["detail"]) == ("out", "finished", None)
    assert (result["triples_before"], result["triples"]) == (7, 7)
    assert (result["runs"], result["requests"]) == (["out/a.db", "out/b.db"], 0)
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.db", "b.db", "merges.csv"]
    assert Path("out/merges.csv").read_text().splitlines() == [
        "kind,name,canonical,reason",
        "class,company,Company,letter case",
        "entity,Norva AG,Norva,legal form",
        "predicate,hasMayor,mayor,helper words or plural",
    ]
    common = {("Norva", "instanceOf", "Company"), ("Norva", "mayor", "Ann")}
    assert triples("out/a.db") & triples("out/b.db") == common
    assert [path.read_bytes() for path in inputs] == before
    info = lmkb.info("out/a.db")
    assert (info.kind, info.seeds, info.topic, info.layers) == (
        "consolidation",
        ["Norva"],
        "firms",
        2,
    )


def test_a_fact_that_states_an_alias_keeps_it(inputs):
    result = lmkb.consolidate(inputs, "out", lexical=True)
    assert ("Norva", "fullName", "Norva AG") in triples(result.runs[1])


def test_a_triple_leads_to_its_wording_and_reply_even_after_a_second_pass(inputs):
    once = lmkb.consolidate(inputs, "once", lexical=True)
    twice = lmkb.consolidate(once.runs, "twice", lexical=True)
    for path in (once.runs[0], twice.runs[0]):
        with read_run(path) as run:
            [fact] = run.facts(predicate="mayor")
            oldest = notes.origins_of(run, fact.id)[-1]
            assert oldest.triple == ("Norva AG", "hasMayor", "Ann")
            assert run.meta.sources[oldest.source] == str(inputs[0])
            assert "hasMayor" in Journal(run).exchange(oldest.reply).reply.text
            assert (fact.reply, fact.stated_subject) == (oldest.reply, "Norva AG")
            assert run.meta.consolidated is True


def test_merged_names_stay_searchable_and_export_as_labels(inputs):
    lmkb.consolidate(inputs, "out", lexical=True)
    assert "Plant" in cli("show", "out/a.db", "Norva AG").out
    cli("export", "out/a.db", "-o", "a.nt")
    assert 'skos/core#altLabel> "Norva AG"' in Path("a.nt").read_text()


@pytest.mark.parametrize(
    ("verdicts", "verdict"),
    [
        (("unknown", "supported"), "supported"),
        ((None, "contradicted"), "contradicted"),
        (("supported", "contradicted"), "unknown"),
        ((None, None), None),
    ],
)
def test_facts_that_merge_keep_sensible_figures(verdicts, verdict):
    with build_run(Path("run.db"), Metadata(), force=False) as run:
        writer = Writer(run)
        writer.add_fact(Claim("Ur", "king", "Abi", support=2, confidence=0.9), verdict=verdicts[0])
        writer.add_fact(Claim("Ur", "hasKing", "Abi", support=3), verdict=verdicts[1])
    with read_run(lmkb.consolidate("run.db", "out", lexical=True).runs[0]) as run:
        [fact] = run.facts()
        assert (fact.support, fact.confidence, fact.verdict) == (3, 0.9, verdict)
        assert len(notes.origins_of(run, fact.id)) == 2


def test_what_a_run_knows_beside_its_facts_is_carried_over():
    with build_run(Path("run.db"), Metadata(ending="limit"), force=False) as run:
        writer = Writer(run)
        writer.add_entity(Entity("Old-Ur", 2, state="waiting"))
        writer.add_entity(Entity("Old Ur", 3, state="answered"))
        writer.add_fact(Claim("Old Ur", "king", "Abi"))
        writer.add_predicate("hasKing")
        writer.add_link("Old-Ur", "Q1")
        writer.add_alias("Old-Ur", "Urim")
        for predicate in ("hasKing", "queen"):
            writer.add_abstention("Old-Ur", predicate)
            writer.add_rejected(Claim("Old-Ur", predicate, "Abi"), "one vote")
    with read_run(lmkb.consolidate("run.db", "out", lexical=True).runs[0]) as run:
        assert list(run.entities()) == [Entity("Old Ur", 2, state="answered")]
        assert (run.ending, notes.link_of(run, "Old Ur")) == ("limit", "Q1")
        assert notes.aliases_of(run, "Old Ur") == ["Old-Ur", "Urim"]
        assert notes.abstentions_of(run, "Old Ur") == ["queen"]
        assert [claim.predicate for claim in notes.rejected_of(run, "Old Ur")] == ["queen"]


def test_names_with_different_wikidata_items_stay_apart():
    with build_run(Path("run.db"), Metadata(), force=False) as run:
        for name, item in (("Old Ur", "Q1"), ("Old-Ur", "Q2")):
            Writer(run).add_link(name, item)
    assert not groups(lmkb.consolidate("run.db", "out", lexical=True))


def test_the_class_predicate_keeps_its_name():
    world = {name: [("instance of", "City")] for name in "AB"} | {"C": [("instanceOf", "cities")]}
    assert {fact[1:] for fact in triples(consolidated(world).runs[0])} == {("instanceOf", "City")}


def test_inputs_that_share_a_stem_get_their_own_outputs():
    for folder in ("x", "y"):
        Path(folder).mkdir()
    Path("y/run.csv").write_text("subject,predicate,object\nUr,king,Abi\n")
    given = [small_run(Path("x/Run.db"), FIRST), small_run(Path("y/run.db"), SECOND), "y/run.csv"]
    given.append(small_run(Path("run.db")))
    result = lmkb.consolidate(given, "out", lexical=True)
    names = ["x-Run.db", "run.db.db", "run.csv.db", f"{Path.cwd().name}-run.db"]
    assert [path.name for path in result.runs] == names
    assert [len(triples(path)) for path in result.runs[:3]] == [4, 3, 1]


def test_a_name_that_is_a_formula_stays_text_in_the_table():
    [row] = rows_of(consolidated({"X": [("has", "=SUM(a b)"), ("has", "=SUM(a-b)")]}).merges)
    assert row["name"].startswith("'=")


def test_outputs_are_checked_before_any_work(inputs):
    command = "consolidate", *inputs, SPELLING, "-o"
    assert "would replace an input" in refusal(*command, ".", "--force")
    assert "is a file" in refusal(*command, inputs[0])
    assert "no folder" in refusal(*command, "no/such")
    assert "give each run once" in refusal(*command, "out", inputs[0])
    assert "missing.db" in refusal(*command, "out", "missing.db")
    assert "another output" in refusal(*command, "out", "--doubtful", "out/merges.csv")
    assert "add --model" in refusal(*command, "out", "--max-cost", "1")
    assert not Path("out").exists()
    cli(*command, "out")
    assert "--force" in refusal(*command, "out")
    cli(*command, "out", "--force")


NAMES = ["Norva", "Norva AG", "NORVA", "Norva SE", "Norva (city)", "Lyon", "Lyon, France", "France"]
NAMES += ["city", "Cities", "City of Lyon", "the Lyon", "1,000", "1000", "1901"]
PREDICATES = ["instanceOf", "instance of", "opened", "openedIn", "hasSeat", "seat", "alsoKnownAs"]
FACTS = st.lists(st.tuples(st.sampled_from(PREDICATES), st.sampled_from(NAMES)), max_size=4)
WORLDS = st.lists(
    st.dictionaries(st.sampled_from(NAMES), FACTS, max_size=6), min_size=2, max_size=3
)


@settings(max_examples=15, phases=[Phase.generate])
@given(WORLDS)
def test_neither_the_order_of_inputs_nor_a_second_pass_changes_anything(worlds):
    result = consolidated(*worlds, lexical=False)
    backwards = consolidated(*worlds[::-1], lexical=False)
    again = lmkb.consolidate(result.runs, mkdtemp(dir="."))
    assert rows_of(backwards.merges) == rows_of(result.merges)
    assert not rows_of(again.merges)
    expected = list(map(triples, result.runs))
    assert list(map(triples, backwards.runs[::-1])) == expected == list(map(triples, again.runs))


def test_a_predicate_and_a_class_of_one_spelling_keep_their_own_aliases():
    first = {"Sargon": [("instanceOf", "king")], "Ur": [("king", "Sargon")]}
    second = {"Sargon": [("instanceOf", "kings")], "Ur": [("hasKing", "Sargon")]}
    run = consolidated(first, first, second).runs[0]
    lines = cli("export", run, "-o", "-", "--format", "nt").out.splitlines()
    assert [line.split()[::2] for line in lines if "altLabel" in line] == [
        ["<https://example.org/kb/predicate/king>", '"hasKing"'],
        ["<https://example.org/kb/class/king>", '"kings"'],
    ]
