import json
import math
from pathlib import Path

import pytest

import lmkb
from lmkb.core.statistics import auroc
from tests.support.cli import cli, refusal
from tests.support.lmcrawl import Script, offers_dont_know, question
from tests.support.servers import Model, Response, completion

GOLD = [
    ("Peru", "CountryBordersCountry", ["Chile", "Bolivia", "Ecuador"]),
    ("Cuba", "CountryBordersCountry", [""]),
    ("Queen", "BandHasMember", ["Brian May"]),
    ("ABBA", "BandHasMember", ["Björn Ulvaeus"]),
]
ANSWERS = {
    ("Peru", "borders country *"): "Chile # Bolivia",
    ("Peru", "borders country"): "Chile # Bolivia # Spain",
    ("ABBA", "member *"): "bjorn ulvaeus",
}
GUESSES = {("Cuba", "borders country"): "Haiti", ("Queen", "member"): "Elvis"}


@pytest.fixture
def model():
    rows = [{"SubjectEntity": s, "Relation": r, "ObjectEntities": o} for s, r, o in GOLD]
    Path("gold.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Model(Script(objects=ANSWERS, guesses=GUESSES)) as model:
        yield model


def table(rows):
    Path("gold.csv").write_text("\n".join(["subject,predicate,object", *map(",".join, rows)]))


def asked_pairs(model):
    return [each[1:] for each in map(question, model.bodies) if each[0] == "objects"]


def test_scores_are_over_all_facts_and_by_relation(model):
    score = cli("probe", "gold.jsonl", "--variant", "pure-greedy", "--json", *model.flags).json
    assert (score["facts"], score["correct"], score["gold_facts"]) == (6, 3, 5)
    assert [score[key] for key in ("precision", "recall", "f1")] == [3 / 6, 3 / 5, 6 / 11]
    assert {name: (s["facts"], s["correct"]) for name, s in score["by_relation"].items()} == {
        "BandHasMember": (2, 1),
        "CountryBordersCountry": (4, 2),
    }
    low, high = score["precision_interval"]
    assert low < 0.5 < high


def test_the_ablation_scores_every_variant_and_is_paid_for_once(model):
    result = lmkb.probe("gold.jsonl", ablation=True, **model.settings)
    assert {each.variant: (each.facts, each.correct) for each in result.ablation} == {
        **dict.fromkeys(["pure-greedy", "pure-sampling"], (6, 3)),
        **dict.fromkeys(["dk-greedy", "dk-sampling", "sp"], (4, 3)),
        **dict.fromkeys(["rp", "lmcrawl"], (3, 3)),
    }
    assert (result.variant, result.abstained, result.support_auroc) == ("lmcrawl", 2, 1)
    assert result.precision_interval.low < 0.5
    assert result.requests == len(model.bodies)
    printed = cli("probe", "gold.jsonl", "--ablation", *model.flags).out
    assert "dk-sampling" in printed
    assert "0 new requests" in printed


def test_another_server_with_the_same_model_name_is_asked_afresh(model):
    assert lmkb.probe("gold.jsonl", **model.settings).facts == 3
    with Model(Script()) as ignorant:
        assert lmkb.probe("gold.jsonl", **ignorant.settings).facts == 0


def test_a_table_of_triples_keeps_its_relations_whole_and_counts_a_truth_once():
    table([("Oslo", "DateOfFounding", "1048"), ("Oslo", "river", "Alna River")])
    objects = {("Oslo", "date of founding"): "1048", ("Oslo", "river"): "Alna # Alna River"}
    with Model(Script(objects=objects)) as model:
        result = lmkb.probe("gold.csv", variant="dk-greedy", **model.settings)
    assert (result.facts, result.correct, result.recall) == (3, 2, 1)


@pytest.mark.parametrize(
    "gold",
    [
        '{"s": "Oslo", "p": "twin", "o": [["Kyiv", "Kiev"], ["Vilnius", "Wilno"]]}',
        "s,p,o\nOslo,twin,\"[['Kyiv', 'Kiev'], ['Vilnius', 'Wilno']]\"",
        "s,p,o\nOslo,twin,[['Kyiv' 'Kiev'] ['Vilnius' 'Wilno']]",
        's\tp\to\to_aliases\nOslo\ttwin\tKyiv\t["Kiev"]\nOslo\ttwin\tVilnius\tWilno',
    ],
)
def test_any_alias_is_right_and_an_object_counts_once(gold):
    Path("gold.txt").write_text(gold)
    with Model(Script(objects={("Oslo", "twin"): "Kiev # Kyiv # Wilno"})) as model:
        result = lmkb.probe("gold.txt", variant="dk-greedy", **model.settings)
    assert (result.gold_facts, result.facts, result.correct) == (2, 3, 2)


def test_styles_of_one_relation_pool_their_objects():
    table([("Oslo", "twinTown", "Kyiv"), ("Oslo", "twin_town", "Vilnius")])
    with Model(Script(objects={("Oslo", "twin town"): "Kyiv # Vilnius"})) as model:
        result = lmkb.probe("gold.csv", variant="dk-greedy", **model.settings)
    assert (result.pairs, result.precision, result.recall) == (1, 1, 1)


def test_a_row_without_a_subject_is_reported_and_changes_no_other(model):
    gold, faulty = Path("gold.jsonl"), {"Relation": "BandHasMember", "ObjectEntities": ["Elvis"]}
    gold.write_text(f"{json.dumps(faulty)}\n{gold.read_text()}")
    result = cli("probe", gold, "--variant=pure-greedy", "--json", *model.flags)
    assert (result.json["pairs"], result.json["correct"]) == (4, 3)
    assert "Left out 1 row" in result.err


def test_a_limit_takes_a_seeded_sample_across_relations():
    rows = [(f"S{n}", "big" if n < 90 else f"small{n % 2}", "x") for n in range(100)]

    def sample(rows, random_seed):
        table(rows)
        with Model(Script()) as model:
            lmkb.probe(
                "gold.csv", limit=6, random_seed=random_seed, variant="dk-greedy", **model.settings
            )
        return sorted(asked_pairs(model))

    first = sample(rows, 0)
    assert sorted(relation for _, relation in first) == sorted(["big", "small0", "small1"] * 2)
    assert first == sample(rows[::-1], 0) != sample(rows, 1)


def test_teaching_builds_examples_from_the_models_own_errors_and_never_scores_them():
    table([(f"S{n}", "colour", "red") for n in range(30)])
    answers = {(f"S{n}", "colour *"): "blue" if n % 2 else "red" for n in range(30)}
    with Model(Script(objects=answers)) as model:
        taught = cli("probe", "gold.csv", "--teach", "t.json", "--json", *model.flags).json
        reused = lmkb.probe("gold.csv", examples="t.json", **model.settings)
        assert "exists" in refusal("probe", "gold.csv", "--teach", "t.json", *model.flags)
    examples = json.loads(Path(taught["output"]).read_text())["examples"]
    kinds = [(int(each["subject"][1:]) % 2, each["objects"]) for each in examples]
    assert kinds == [(1, []), (0, ["red"])] * 5
    assert (taught["pairs"], reused.pairs, reused.requests) == (20, 20, 0)
    scored = list(filter(offers_dont_know, model.bodies))
    assert f"Q: {examples[0]['subject']} # colour\nA: Don't" in scored[0]["messages"][0]["content"]
    assert not {question(body)[1] for body in scored} & {each["subject"] for each in examples}


def test_teaching_needs_right_and_wrong_answers():
    table([("S", "colour", "red")])
    with Model(Script(objects={("S", "colour"): "red"})) as model:
        assert "both kinds" in refusal("probe", "gold.csv", "--teach", "t.json", *model.flags)
    assert not Path("t.json").exists()


def test_the_built_in_examples_are_not_scored(model):
    table([("Mariza", "genre", "fado"), ("ABBA", "member", "Björn Ulvaeus")])
    assert lmkb.probe("gold.csv", **model.settings).pairs == 1


def test_decoys_are_counted_apart(model):
    known = model.script
    model.script = lambda body: "Elvis" if question(body)[-1] == "member" else known(body)
    result = lmkb.probe("gold.jsonl", variant="dk-greedy", decoys=10, **model.settings)
    assert (result.pairs, result.decoys.asked, result.decoys.rate) == (4, 10, 0.5)
    assert len(set(asked_pairs(model))) == 14


def test_confidence_is_judged_by_how_it_ranks(model):
    def sure_of_chile(body):
        chances = {"Chile": 0.9, " #": 1, " Spain": 0.2}
        tokens = [{"token": t, "logprob": math.log(p), "bytes": None} for t, p in chances.items()]
        return completion("".join(chances), logprobs={"content": tokens})

    table([("Peru", "borders", "Chile")])
    model.script = sure_of_chile
    result = lmkb.probe("gold.csv", variant="dk-greedy", logprobs=True, **model.settings)
    assert result.confidence_auroc == 1
    assert auroc([(1, True), (3, True), (1, False), (2, False), (None, True)]) == 2.5 / 4


def test_failed_pairs_are_left_out_and_reported(model):
    model.script.objects = {**ANSWERS, ("Peru", "borders country"): Response({"error": {}}, 400)}
    result = cli("probe", "gold.jsonl", "--json", *model.flags)
    assert (result.json["pairs"], result.json["failed"]) == (3, 1)
    assert "Left out 1" in result.err


def test_a_budget_ends_the_probe_with_the_pairs_so_far():
    table([(f"S{n}", "colour", "red") for n in range(100)])
    with Model(Script()) as model:
        settings = {"variant": "dk-greedy", "max_total_tokens": 10_000, **model.settings}
        first, second = (lmkb.probe("gold.csv", **settings) for _ in range(2))
    assert (first.ending, second.ending, second.pairs) == ("limit", "finished", 100)
    assert 0 < first.pairs < 100
    assert "--max-total-tokens" in first.detail


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv", "missing.csv"),
        ("gold.jsonl --limit 0", "--limit"),
        ("gold.jsonl --decoys -1", "--decoys"),
        ("gold.jsonl --variant best", "--variant"),
        ("gold.jsonl --ablation --variant sp", "every variant"),
        ("gold.jsonl --teach gold.jsonl --force", "replace an input"),
        ("gold.jsonl --teach a.json --examples b.json", "--examples"),
    ],
)
def test_bad_input_is_refused_before_any_request(model, arguments, cause):
    assert cause in refusal("probe", *arguments.split(), *model.flags)
    assert not model.received


def test_cut_off_replies_are_not_scored_and_a_higher_cap_asks_again(model):
    script = model.script
    cut = completion("<think>Let me see", "length")
    model.script = lambda body: cut if body["max_tokens"] < 50 else script(body)
    command = ["probe", "gold.jsonl", "--variant", "pure-greedy", "--json", *model.flags]
    assert "raise --max-output-tokens" in cli(*command, "--max-output-tokens", 9, status=1).err
    assert cli(*command, "--max-output-tokens", 900).json["correct"] == 3
