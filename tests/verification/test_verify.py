"""`verify` against a file, and all that does not depend on the source."""

import contextvars
import json
import math
import signal
from contextlib import nullcontext
from pathlib import Path

import pytest

import lmkb
from lmkb.core import progress
from lmkb.core.records import Claim, Entity
from lmkb.store.files import build_run, write_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer
from tests.support.cli import cli, refusal
from tests.support.large import large_run
from tests.support.runs import CURIE, triples_of
from tests.support.servers import Model, Response, asked
from tests.support.verdicts import csv_of, evidence, facts_in, run_of, verdicts

TRUSTED = facts_in("""
    Albert Einstein | place of birth | Ulm
    Albert Einstein | date of birth | 1879-03-14
    Albert Einstein | date of death | 1955
    Albert Einstein | spouse | Mileva Marić
    Albert Einstein | number of children | 3
    Albert Einstein | also known as | Einstein
    Albert Einstein | residence | Princeton, New Jersey
    Ulm | country | Germany
    Ulm | founded | 1 February 0850
    Germany | also known as | Deutschland
    Nicky Hilton | sibling | Paris Hilton
    Nicky Hilton | father | Richard Hilton
    Marie Curie | place of birth | Warszawa
    Mercury (planet) | instance of | planet
    Mercury (planet) | named after | Mercury (god)
    Mercury (element) | instance of | chemical element
    Springfield (Illinois) | country | United States
    Springfield (Ohio) | country | United States
""")
CLAIMED = facts_in("""
    albert einstein | birthPlace | ULM | supported
    albert einstein | bornIn | Ulm, Germany | supported
    albert einstein | birthDate | March 14th, 1879 | supported
    albert einstein | birthYear | 1879 | supported
    albert einstein | marriedTo | Mileva Maric (first wife) | supported
    albert einstein | numberOfChildren | three | supported
    albert einstein | birthDate | 1897 | contradicted
    albert einstein | birthPlace | Munich | contradicted
    albert einstein | numberOfChildren | 4 | contradicted
    albert einstein | birthPlace | Ulm, Montana | unknown
    albert einstein | birthPlace | Germany | unknown
    albert einstein | birthPlace | unknown | unknown
    albert einstein | born | spring 1879 | unknown
    albert einstein | deathPlace | Ulm | unknown
    albert einstein | deathDate | 18 April 1955 | unknown
    albert einstein | spouse | Elsa Löwenthal | unknown
    Einstein | residence | Princeton | supported
    Ulm | country | Deutschland | supported
    Ulm | founded | 01/02/0850 | unknown
    Nicky Hilton | sibling | Paris | unknown
    Nicky Hilton | fatherOf | Richard Hilton | unknown
    Nicky | father | Richard Hilton | unknown
    Marie Curie | birthPlace | Warsaw | unknown
    Mercury | instanceOf | a planet | supported
    Springfield | country | USA | unknown
    Springfield (Ohio) | country | USA | supported
    Atlantis | country | Greece | unknown
""")
WARSAW = ("Marie Curie", "place of birth", "Warsaw")


def test_verdicts_against_a_file():
    run = run_of(CLAIMED)
    result = cli("verify", run, "--against", csv_of(TRUSTED), "--json").json
    assert verdicts(run) == sorted(CLAIMED)
    assert [result[key] for key in ("supported", "contradicted", "unknown")] == [10, 3, 14]
    assert result["precision"] == 10 / 27
    assert result["precision_interval"] == pytest.approx([0.2153, 0.5577], abs=1e-4)
    (found,) = evidence(run, object="Munich")
    assert (found.source, found.text) == ("trusted.csv", "Albert Einstein, place of birth: Ulm")
    assert not found.model_labelled
    assert "two ways" in evidence(run, object="01/02/0850")[0].text


def test_only_a_second_value_of_the_same_kind_contradicts():
    trusted = facts_in("""
        Sargon | founded | Akkadian Empire
        Sargon | area | Mesopotamia
        Sargon | mother | Enitum
        Akkad | founded | 2334 BC
        Akkad | area | 30 km²
    """)
    claimed = facts_in("""
        Sargon | founded | Nineveh | unknown
        Sargon | area | Warfare | unknown
        Sargon | mother | Not specified | unknown
        Sargon | mother | possibly a priestess | unknown
        Sargon | mother | Tashlultum | contradicted
        Akkad | founded | 1200 BC | contradicted
        Akkad | area | 300 km² | contradicted
    """)
    lmkb.verify(run := run_of(claimed), csv_of(trusted))
    assert verdicts(run) == sorted(claimed)


def test_plain_matching_forgives_only_case():
    run = run_of(CLAIMED[:6])
    assert lmkb.verify(run, csv_of(TRUSTED)).supported == 6
    assert lmkb.verify(run, "trusted.csv", matching="plain").supported == 1
    assert len(evidence(run, object="three")) == 1


def test_the_runs_own_aliases_count_unless_they_are_part_of_the_name():
    run = run_of([("Nicky", "father", "Rick Hilton"), ("Ulm", "country", "Germany Football")])
    with write_run(run) as opened:
        writer = Writer(opened)
        writer.add_alias("Nicky", "Nicky Hilton")
        writer.add_alias("Rick Hilton", "Richard Hilton")
        writer.add_alias("Germany Football", "Germany")
    lmkb.verify(run, csv_of(TRUSTED))
    assert [fact[3] for fact in verdicts(run)] == ["supported", "unknown"]


def test_sources_add_up_in_any_order():
    def after(*names):
        run = run_of([WARSAW], f"{'-'.join(names)}.db")
        for name in names:
            lmkb.verify(run, files[name])
        assert len(evidence(run, object="Warsaw")) == len(names)
        return verdicts(run)[0][3]

    files = {
        "yes": csv_of([WARSAW], "yes.csv"),
        "no": csv_of([(*WARSAW[:2], "Lyon")], "no.csv"),
        "silent": csv_of([("Ulm", "country", "Germany")], "silent.csv"),
    }
    assert after("yes", "silent") == after("silent", "yes") == "supported"
    assert after("no", "silent") == "contradicted"
    assert after("yes", "no") == after("no", "yes") == "unknown"


def test_no_subject_of_a_large_run_is_missed():
    large_run(Path("large.db"), triples=12_000)
    result = lmkb.verify("large.db", csv_of([WARSAW]))
    assert result.unknown == result.triples == 12_000


def test_a_changed_file_is_read_again(run):
    assert lmkb.verify(run, csv_of([WARSAW])).supported == 1
    assert lmkb.verify(run, csv_of([WARSAW, ("Paris", "river", "Seine")])).supported == 2


def test_a_published_file_is_never_written():
    published = csv_of(sorted(triples_of(CURIE)), "published.csv")
    before, trusted = published.read_bytes(), csv_of([WARSAW])
    assert "Nothing was stored" in cli("verify", published, "--against", trusted).err
    assert sorted(path.name for path in Path().iterdir()) == ["published.csv", "trusted.csv"]
    cli("verify", published, "--against", trusted, "-o", "copy.db")
    assert published.read_bytes() == before
    assert ("Marie Curie", "birthPlace", "Warsaw", "supported") in verdicts("copy.db")
    assert "--force" in refusal("verify", published, "--against", trusted, "-o", "copy.db")
    assert "an input" in refusal(
        "verify", published, "--against", trusted, "-o", trusted, "--force"
    )


def test_no_file_of_a_published_folder_is_replaced():
    Path("folder").mkdir()
    Path("folder/triples.jsonl").write_text('{"subject": "a", "predicate": "b", "object": "c"}')
    command = ["verify", "folder", "--against", csv_of([WARSAW]), "--force"]
    assert "an input" in refusal(*command, "-o", "folder/triples.jsonl")


def test_a_copy_leaves_a_run_of_our_own_unverified(run):
    lmkb.verify(run, csv_of([WARSAW]), "copy.db")
    assert {fact[3] for fact in verdicts(run)} == {None}


def test_a_sample_is_seeded_and_holds_the_smaller_ones(run):
    def checked(size, seed):
        result = lmkb.verify(run, trusted, "out.db", force=True, sample=size, random_seed=seed)
        assert (result.checked, result.verified_facts) == (size, 16)
        return {fact for fact in verdicts("out.db") if fact[3]}

    trusted = csv_of(triples_of(CURIE))
    assert checked(4, 1) == checked(4, 1) < checked(9, 1)
    assert checked(4, 1) != checked(4, 2)


def test_figures_by_depth_confidence_and_seed():
    facts = [
        ("A", "knows", "C", 0.95, True),
        ("A", "likes", "tea", 1.0, True),
        ("B", "knows", "C", 0.5, False),
        ("C", "likes", "jam", None, True),
    ]
    with build_run(Path("seeds.db"), Metadata(), force=False) as run:
        writer = Writer(run)
        for subject, predicate, value, confidence, _ in facts:
            writer.add_entity(Entity(subject, None, state="answered"))
            writer.add_fact(Claim(subject, predicate, value, confidence=confidence))
        writer.trace_depths(["A", "B"])
    trusted = csv_of(fact[:3] for fact in facts if fact[4])
    result = lmkb.verify("seeds.db", trusted)

    def shares(groups, key):
        return [(getattr(each, key), each.supported, each.checked) for each in groups]

    assert shares(result.by_depth, "depth") == [(0, 2, 3), (1, 1, 1)]
    assert shares(result.by_predicate, "predicate") == [("knows", 1, 2), ("likes", 2, 2)]
    assert shares(result.by_confidence, "confidence_band") == [
        ("0.4-0.6", 0, 1),
        ("0.8-1.0", 2, 2),
        (None, 1, 1),
    ]
    graphs = [(each.seed, each.hops, each.supported, each.checked) for each in result.by_seed]
    assert graphs == [("A", 1, 2, 2), ("A", 2, 3, 3), ("B", 1, 0, 1), ("B", 2, 1, 2)]
    printed = cli("verify", "seeds.db", "--against", trusted).out
    assert "Over 2 seeds at 2 hops: precision 75.0% ± 25.0%, 2.0 ± 1.0 verified facts." in printed


def test_a_model_judges_what_the_rules_leave_open():
    def script(body):
        fact, _, reminder = asked(body).rpartition("Fact: ")[2].partition("\n")
        elsa = "unknown" if reminder else "Let me see."
        replies = {"Ulm": "**Supported.**", "Elsa": elsa, "Ada": "It is not supported"}
        return replies[json.loads(fact)["object"]]

    einstein = [("birthPlace", "Ulm"), ("cameFrom", "Ulm"), ("spouse", "Elsa"), ("spouse", "Ada")]
    run = run_of([*(("Albert Einstein", *fact) for fact in einstein), CLAIMED[-1]])
    with Model(script) as model:
        command = ["verify", run, "--against", csv_of(TRUSTED), *model.flags, "--price", "1,2"]
        first = cli(*command, "--json")
        assert "Model-labelled" in cli(*command).out
    assert len(model.received) == first.json["requests"] == 5
    assert "place of birth: Ulm" in asked(model.bodies[0])
    counts = [first.json[key] for key in ("supported", "unknown", "model_labelled", "unchecked")]
    assert counts == [2, 2, 2, 1]
    assert math.isclose(first.json["cost_usd"], 5 * 200 / 1e6)
    assert "gave no verdict" in first.err
    (found,) = evidence(run, predicate="cameFrom")
    assert (found.verdict, found.model_labelled, found.judge) == (
        "supported",
        True,
        "openai/scripted",
    )
    assert evidence(run, object="Ada") == []


def test_the_judge_keeps_to_its_budget_and_goes_on_later():
    run = run_of([("Albert Einstein", "visited", f"Town {number}") for number in range(30)])
    with Model(lambda body: "unknown") as model:
        settings = {"against": csv_of(TRUSTED), "concurrency": 1, **model.settings}
        first = lmkb.verify(run, max_total_tokens=3000, **settings)
        second = lmkb.verify(run, **settings)
    assert 0 < first.checked < second.checked == len(model.received) == 30
    assert (first.ending, second.ending, second.detail) == ("limit", "finished", None)
    assert "--max-total-tokens" in first.detail


def test_facts_that_wait_for_the_judge_do_not_count_as_verified():
    known = [("Ulm", "street", f"Street {number}") for number in range(20)]
    run = run_of([*known, *(("Ulm", "visitor", f"Person {number}") for number in range(80))])
    trusted = csv_of(known)
    by_rules = lmkb.verify(run, trusted, sample=50)
    with Model(lambda body: "unknown") as model:
        flags = ["--against", trusted, "--sample=50", "--max-total-tokens=1", *model.flags]
        cut_short = cli("verify", run, *flags, "--json").json
        printed = cli("verify", run, *flags, "-o", "copy.db")
    assert cut_short["verified_facts"] == by_rules.verified_facts == 2 * by_rules.supported
    assert "lower bound" not in printed.out
    assert "to go on, verify copy.db" in printed.err


def test_another_judge_with_the_same_name_is_asked_afresh():
    published, trusted = csv_of([("Ulm", "lies", "Germany")], "published.csv"), csv_of(TRUSTED)
    with Model(lambda body: "supported") as kind, Model(lambda body: "unknown") as strict:
        assert lmkb.verify(published, trusted, **kind.settings).supported == 1
        assert lmkb.verify(published, trusted, **strict.settings).supported == 0
        assert lmkb.verify(published, trusted, **kind.settings).requests == 0


@pytest.mark.parametrize("step", ["Drawing", "Checking"])
@pytest.mark.parametrize("checked_before", [False, True])
def test_the_first_interrupt_stops_the_step_it_falls_in(step, checked_before):
    run, trusted = large_run(Path("large.db"), triples=11_000), csv_of([WARSAW])
    if checked_before:
        lmkb.verify(run, trusted)
    gains = []

    def interrupt(count):
        if not gains:
            signal.raise_signal(signal.SIGINT)
        gains.append(count)

    def display(description, total, unit):
        return nullcontext(interrupt if description.startswith(step) else lambda count: None)

    context = contextvars.copy_context()
    context.run(progress.display.set, display)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            context.run(lmkb.verify, run, trusted, sample=10_000)
    finally:
        signal.signal(signal.SIGINT, before)
    assert sum(gains) < 1000


def test_a_judge_that_never_gives_a_verdict_is_not_paid_for_long():
    run = run_of([("Albert Einstein", "visited", f"Town {number}") for number in range(100)])
    with Model(lambda body: "Well, well.") as model:
        flags = [*model.flags, "--concurrency=1"]
        paused = cli("verify", run, "--against", csv_of(TRUSTED), *flags, status=1)
    assert "try another --model" in paused.err
    assert len(model.received) == 50


def test_a_judge_that_is_down_stores_no_verdict():
    run = run_of([("Albert Einstein", "cameFrom", "Ulm")])
    with Model(lambda body: Response({"error": {"message": "down"}}, 503)) as model:
        flags = [*model.flags, "--patience", "10ms"]
        cli("verify", run, "--against", csv_of(TRUSTED), *flags, status=1)
    assert verdicts(run)[0][3] is None


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--against", "wikidat"], "did you mean 'wikidata'"),
        (["--against", ""], "neither a file nor a service"),
        (["--against", "search"], "needs an --engine"),
        (["--against", "trusted.csv", "--engine", "brave"], "belongs to --against search"),
        (["--against", "trusted.csv", "--sample", "0"], "--sample takes"),
        (["--against", "trusted.csv", "--max-cost", "1"], "add --judge"),
    ],
)
def test_bad_arguments_leave_no_output(run, arguments, expected):
    csv_of(TRUSTED)
    assert expected in refusal("verify", run, *arguments, "-o", "out.db")
    assert not Path("out.db").exists()


def test_a_subject_with_many_values_under_one_predicate():
    trusted = [("Hub", "member", f"Firm {number} AG") for number in range(300)]
    trusted += [("Hub", "birthDate", f"{1500 + number}-05-02") for number in range(101)]
    trusted += [("Hub", "deathDate", f"{1500 + number}-05-02") for number in range(100)]
    trusted += [("Hub", "sold", str(1000 + number)) for number in range(300)]
    expected = facts_in("""
        Hub | member | firm 250 | supported
        Hub | member | Firm 300 AG | unknown
        Hub | birthDate | May 1600 | supported
        Hub | birthDate | 1900 | unknown
        Hub | deathDate | 1900 | contradicted
        Hub | sold | over 500 | supported
        Hub | sold | 1,299 | supported
        Hub | sold | over 1300 | unknown
    """)
    lmkb.verify(run := run_of(expected), csv_of(trusted))
    assert verdicts(run) == sorted(expected)
