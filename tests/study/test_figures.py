import json
import signal
from pathlib import Path

import pytest

import lmkb
from lmkb.measure.tables import CONSOLIDATED
from lmkb.verification.checking import Checker
from tests.support.cli import cli, refusal, spawn
from tests.support.lmcrawl import Script
from tests.support.runs import CURIE, small_run, triples
from tests.support.servers import Model, Response, asked, knowing
from tests.support.studies import ONE_TOPIC, ROME, WORLD, caveat, column, design, table
from tests.support.wikimedia import Wikidata, item

STUDY = ("study", "study.toml", "-o", "out")
GERMAN = {"Rom": [("instanzVon", "Stadt"), ("Fluss", "Tiber")], "Tiber": [("instanzVon", "Fluss")]}
ENGLISH = {"Rom": "Rome", "Stadt": "city", "Fluss": "river"}
LANGUAGES = """seed = "Rome"
[variations.language]
cases = [{ language = "en" }, { language = "de", seed = "Rom" }]
"""
GRAPHS = """method = "lmcrawl"
[verify]
against = "gold.csv"
{verify}
[graphs.test]
seed = ["Ada", "Bob"]
variant = ["pure-greedy", "dk-greedy"]
"""


def tokens(result):
    return result["input_tokens"] + result["output_tokens"]


def translates(body):
    return "translations" in json.dumps(body)


def bilingual(body):
    if not translates(body):
        return knowing(GERMAN if "Deutsch" in str(body) or "Stadt" in asked(body) else ROME)(body)
    pairs = [{"original": x, "translation": ENGLISH.get(x, x)} for x in json.loads(asked(body))]
    return json.dumps({"translations": pairs})


@pytest.fixture
def guesser():
    """Of Ada's two facts one is true, and a third is a false guess. Bob has one true fact."""
    Path("gold.csv").write_text("s,p,o\nAda,father,Byron\nByron,job,poet\nBob,born,1950\n")
    script = Script(
        relations={"Ada": "father # born # pet", "Byron": "job", "Bob": "born"},
        objects={
            ("Ada", "father"): "Byron",
            ("Ada", "born"): "1815",
            ("Byron", "job"): "poet",
            ("Bob", "born"): "1950",
        },
        guesses={("Ada", "pet"): "1234"},
    )
    with Model(script) as model:
        yield model


def test_the_published_dax_runs_give_the_published_figures(shared, real_cache):
    Path("study.toml").write_text(f"[topics.dax]\nruns = '{shared}/data/minigptkb/dax40/*.db'")
    result = lmkb.study("study.toml", "out")
    published = {
        "Entities": (273.7, 36.73, 0.5138, 0.8979, 69.06),
        "Literals": (438.4, 48.14, 0.3389, 0.8732, 58.11),
        "Predicates": (240.7, 26.65, 0.4278, 0.8728, 61.16),
        "Classes": (30.6, 4.10, 0.5028, 0.8684, 69.67),
    }
    [yields], [ended] = table("table4"), table("table1")
    rows = {row.get("Category", "Entities"): row for row in table("table2") + table("table5")}
    for category, (mean, std, jaccard, hausdorff, matches) in published.items():
        assert yields[category] == pytest.approx(mean)
        assert yields[f"{category} std"] == pytest.approx(std, abs=0.005)
        assert rows[category]["Yield CV"] == pytest.approx(std / mean, abs=0.001)
        assert rows[category]["Jaccard"] == pytest.approx(jaccard, abs=0.0001)
        assert rows[category]["Hausdorff similarity"] == pytest.approx(hausdorff, abs=0.002)
        assert rows[category]["Semantic matches"] == pytest.approx(matches, abs=0.2)
    assert (ended["Terminated"], ended["Triples"]) == ("10/10", 1655.5)
    curve = [row["dax"] for row in table("table12")]
    assert curve == [5999, 2976, 2056, 1527, 1139, 874, 690, 548, 444, 302]
    assert (result.ensembles[0].k, len(triples("out/ensembles/dax.db"))) == (3, 2056)
    assert (result.requests, result.missing) == (0, [])


def test_topics_give_a_baseline_and_variations_stand_beside_their_base(model):
    more = '[topics.rome]\nseed = "Rome"\n[variations.seed]\nseed = ["Paris", "Marie Curie"]'
    design(ONE_TOPIC + more, model=model)
    printed = cli(*STUDY).out
    assert column("table2", "Jaccard") == {"Baseline": 0, "curie": 1, "rome": 1}
    assert column("table2", "Yield CV")["Baseline"] is None
    assert column("table3", "Jaccard") == {"Base (curie)": 1, "seed": pytest.approx(2 / 7)}
    assert column("table4", "Entities") == {"curie": 7, "rome": 2, "seed": 4.5}
    assert table("table12") == [{"k": k, "curie": 16, "rome": 4} for k in (1, 2)]
    for number in (1, 2, 3, 4, 5, 6, 12):
        assert f"Table {number}:" in printed
        forms = {path.suffix for path in Path("out/tables").glob(f"table{number}.*")}
        assert forms == {".csv", ".json", ".md", ".tex"}


def test_languages_are_compared_as_crawled_and_translated():
    with Model(bilingual) as model:
        design(LANGUAGES, top="", model=model)
        result = cli(*STUDY, "--json").json
        assert cli(*STUDY, "--json").json["requests"] == result["requests"] == len(model.received)
    jaccard = column("table3", "Jaccard")
    assert (jaccard["language"], jaccard["language (translated)"]) == (pytest.approx(1 / 3), 1)
    assert [path.name for path in Path("out/translated/language").iterdir()] == ["de-01.db"]


def test_a_translation_waits_for_the_budget_and_follows_its_run():
    with Model(bilingual) as model:
        design(LANGUAGES, top="", base="max_depth = 1", model=model)
        model.script = lambda body: None if translates(body) else bilingual(body)
        assert "lacks the translation" in cli(*STUDY, "--patience", "10ms", status=1).err
        model.script = bilingual
        spent = tokens(cli(*STUDY, "--plan", "--json").json)
        stopped = cli(*STUDY, "--max-total-tokens", spent, "--json").json
        assert (stopped["ending"], tokens(stopped)) == ("limit", spent)
        assert stopped["detail"] == f"--max-total-tokens {spent}"
        cli(*STUDY)
        assert len(triples("out/translated/language/de-01.db")) == 2
        design(LANGUAGES, top="", model=model)
        cli(*STUDY)
    assert ("Tiber", "instanceOf", "river") in triples("out/translated/language/de-01.db")


def test_unfinished_runs_can_be_translated_as_they_stand():
    with Model(bilingual) as model:
        design(LANGUAGES, top="", base="max_depth = 1", model=model)
        cli(*STUDY)
        Path("out/translated/language/de-01.db").unlink()
        design(LANGUAGES, top="", model=model)
        sent = len(model.received)
        assert "without --no-crawl" in cli(*STUDY, "--no-crawl").err
        assert {translates(body) for body in model.bodies[sent:]} == {True}
    assert column("table3", "Runs")["language (translated)"] == 2


def test_only_runs_that_terminated_count_among_models(model):
    cases = '{ model = "openai/a" }, { model = "openai/b" }, { model = "openai/c", max_depth = 1 }'
    design(f"{ONE_TOPIC}[variations.model]\ncases = [{cases}]", top="", model=model)
    cli(*STUDY)
    ended = {row["Model"]: row["Terminated"] for row in table("table1")}
    assert (ended["openai/b"], ended["openai/c"]) == ("1/1", "0/1")
    assert (column("table3", "Runs")["model"], column("table3", "Jaccard")["model"]) == (2, 1)
    assert column("table4", "Entities")["model"] == 7
    assert "Only runs that terminated count in: model" in caveat("table4")


def test_existing_runs_are_found_beside_the_design_and_left_alone():
    Path("old [1]").mkdir()
    run = small_run(Path("old [1]/run10.db"))
    Path("old [1]/run9.csv").write_text("s,p,o\nMarie Curie,birthPlace,Warsaw\n")
    before = run.read_bytes()
    result = lmkb.study(design('runs = "run*"', name="old [1]/study.toml"), "out")
    assert [run.name for run in result.by_run] == ["base/run9", "base/run10"]
    assert triples("out/ensembles/base.db") == {("Marie Curie", "birthPlace", "Warsaw")}
    assert run.read_bytes() == before
    assert "its input" in refusal("study", design('runs = "out/ensembles/*"'), "-o", "out")


def test_consolidated_figures_are_higher_and_marked():
    small_run(Path("a.db"), {"Ur": [("birthPlace", "Iraq")]})
    small_run(Path("b.db"), {"Ur": [("birth_place", "Iraq")]})
    cli("study", design('runs = "?.db"'), "-o", "out")
    assert (table("table12")[1]["base"], CONSOLIDATED in caveat("table12")) == (0, False)
    cli("study", design('runs = "?.db"', top="consolidate = true"), "-o", "out")
    assert table("table12")[1]["base"] == 1
    assert all(CONSOLIDATED in caveat(f"table{number}") for number in (2, 4, 5, 12))
    assert "From consolidated runs" in Path("out/report.html").read_text("utf-8")


def test_popularity_and_stability_come_on_request(model):
    counts = "".join(f"{name},{10 * at}\n" for at, name in enumerate(list(CURIE)[:4], 1))
    Path("counts.csv").write_text(f"entity,statements\n{counts}")
    wishes = '[popularity]\nagainst = "counts.csv"\n[ensemble]\nstability = true'
    design(ONE_TOPIC + wishes, top="repeats = 4", model=model)
    cli(*STUDY)
    assert sorted(row["Entities"] for row in table("popularity")) == [1, 1, 1, 1, 3]
    assert {row["Among"] for row in table("stability-curie")} == {"single runs", "ensembles"}


def test_an_outage_of_wikidata_leaves_out_popularity_alone(model):
    with Wikidata({"Q1": item("Warsaw")}, fault=lambda fields: Response("", 503)) as wikidata:
        reach = "".join(f"{key} = {value!r}\n" for key, value in wikidata.settings.items())
        design(f'{ONE_TOPIC}[popularity]\n{reach}source_patience = "10ms"', model=model)
        assert "could not be looked up" in cli(*STUDY, status=1).err
        assert column("table2", "Jaccard") == {"curie": 1}
        assert not Path("out/tables/popularity.csv").exists()
        wikidata.fault = lambda fields: None
        cli(*STUDY)
    assert max(row["Entities"] for row in table("popularity")) == len(CURIE) - 1


def test_a_faulty_table_of_counts_is_found_before_any_request(model):
    Path("counts.csv").write_text("entity,statements\nWarsaw,many\n")
    design(f'{ONE_TOPIC}[popularity]\nagainst = "counts.csv"', model=model)
    assert "'many'" in refusal(*STUDY)
    assert not model.received


def test_graphs_are_verified_and_averaged_over_seeds(guesser):
    ablation = """[graphs.all]
    seed = "Ada"
    cases = [
        { variant = "pure-greedy" }, { variant = "dk-greedy" }, { variant = "sp", max_depth = 1 }
    ]"""
    design(GRAPHS.format(verify="") + ablation, model=guesser)
    result = cli(*STUDY, "--json").json
    assert result["missing"] == []
    first = result["verification"][0]
    assert (first["group"], first["case"], first["model_labelled"]) == ("test", "pure-greedy", 0)
    assert first["over_seeds"][0]["precision_mean"] == pytest.approx((1 / 3 + 1) / 2)
    row = table("lmcrawl-table3")[1]
    assert (row["Method"], row["Seeds"]) == ("dk-greedy", 2)
    assert (row["Precision, one hop"], row["Precision, one hop std"]) == (0.75, 0.25)
    assert row["Precision, two hops"] == pytest.approx((2 / 3 + 1) / 2)
    assert (row["Verified facts, one hop"], row["Verified facts, two hops"]) == (1, 1.5)
    assert "Checked against gold.csv." in caveat("lmcrawl-table3")
    assert "With dk-greedy, the source supports 75.0%" in Path("out/report.html").read_text("utf-8")
    assert [row["Method"] for row in table("lmcrawl-table4")] == ["pure-greedy", "dk-greedy", "sp"]
    assert [row["Method"] for row in table("lmcrawl-table5")] == ["pure-greedy", "dk-greedy"]


def test_ctrl_c_is_heeded_between_graphs_that_need_no_request(guesser, monkeypatch):
    design(GRAPHS.format(verify=""), model=guesser)
    cli(*STUDY)
    check, begun = Checker.check, []

    async def interrupted(checker):
        if not begun:
            signal.raise_signal(signal.SIGINT)
        begun.append(checker)
        return await check(checker)

    monkeypatch.setattr(Checker, "check", interrupted)
    cli(*STUDY, status=130)
    assert len(begun) == 1


def test_the_report_shows_the_k_that_the_ensemble_has(model):
    design(f"{ONE_TOPIC}[ensemble]\nk = 3", top="repeats = 3", model=model)
    cli(*STUDY)
    html = Path("out/report.html").read_text("utf-8")
    assert ">k = 3</text>" in html
    assert "the default is k = 2. An ensemble with k = 3 keeps 16." in html


def test_judging_is_paid_from_the_same_budget(guesser):
    design(GRAPHS.format(verify=""), model=guesser)
    spent = tokens(cli(*STUDY, "--json").json)
    design(GRAPHS.format(verify="judge = true"), model=guesser)
    guesser.script = lambda body: "supported"
    stopped = cli(*STUDY, "--max-total-tokens", spent, "--json").json
    assert (stopped["ending"], tokens(stopped)) == ("limit", spent)
    assert stopped["missing"] == ["Not wholly verified: 2 of the 4 runs, in test."]
    assert "Provisional" in caveat("lmcrawl-table3")
    done = cli(*STUDY, "--json").json
    assert tokens(done) > spent
    assert done["requests"] == len(guesser.received)
    assert "model-labelled" in caveat("lmcrawl-table3")


def test_the_report_works_offline_and_keeps_names_as_text(page):
    name = "<script>alert(1)</script>"
    with Model(knowing(WORLD)) as model:
        body = f'[topics."{name}"]\nseed = "Rome"\n[variations.hot]\ntemperature = 1'
        design(body, top=f'repeats = 2\ntitle = "{name}"', model=model)
        with spawn(*STUDY) as process:
            assert process.wait() == 0
    page.goto(Path("out/report.html").resolve().as_uri())
    assert page.locator("h1").inner_text() == name
    assert page.locator("h2").all_inner_texts() == [
        *("Termination", "Reproducibility", "Against the base", "Robustness"),
        *("Yields", "Growth", "Ensembles", "Runs"),
    ]
    assert page.locator("svg:visible").count() == page.locator("figcaption").count() == 10
