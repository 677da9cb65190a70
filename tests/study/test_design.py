from collections import Counter
from pathlib import Path

import pytest

import lmkb
from lmkb.studies.reading import read_design
from tests.support.cli import cli, refusal
from tests.support.studies import ONE_TOPIC, design

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
GRAPHS = '[graphs.g]\nseed = ["A"]\n'


def names(body, **parts):
    return [run.name for run in lmkb.study(design(body, **parts), plan=True).by_run]


def settings_of(file, **given):
    return {x.name: x.crawl.settings for x in read_design(file, given).runs}


@pytest.mark.parametrize(
    ("example", "groups"),
    [
        ("small", {"curie": 3, "rome": 2, "seed": 2, "temperature": 2}),
        ("lmcrawl", {"validation": 20 * 7, "main": 100 * 2, "head": 20 * 2}),
        (
            "minigptkb",
            dict.fromkeys(["babylon", "tbbt", "dax40", "seed", "language", "temperature"], 10)
            | {"model": 12},
        ),
    ],
)
def test_the_examples_plan_without_a_key_and_write_nothing(example, groups):
    plan = cli("study", EXAMPLES / f"{example}.toml", "--plan", "-o", "out", "--json").json
    assert Counter(run["group"] for run in plan["by_run"]) == groups
    assert (plan["ending"], plan["requests"]) == ("planned", 0)
    assert not list(Path().iterdir())


def test_the_papers_design_has_no_guards_and_a_budget_in_place_of_a_cap():
    paper = read_design(EXAMPLES / "minigptkb.toml", {})
    crawls = [member.crawl.settings for member in paper.runs]
    assert {(x.guards, x.max_subjects, x.max_depth, x.lockstep) for x in crawls} == {
        (False, None, None, True)
    }
    assert paper.budget.max_cost == 100
    assert [x.name for x in paper.groups if x.runs[0].translation] == ["language"]
    assert [group.name for group in paper.groups if group.terminated_only] == ["model"]


def test_lists_combine_and_cases_are_named_by_their_first_value():
    assert names(
        """seed = "Ur"
        [variations.mix]
        temperature = [0.5, 1]
        method = ["gptkb", "lmcrawl"]
        [variations.words]
        repeats = 2
        cases = [{ name = "Plain" }, { language = "de", seed = "Uruk" }]
        """,
        top="",
    ) == [
        "base/run-01",
        *(f"mix/{t}-{method}-01" for t in ("0.5", "1") for method in ("gptkb", "lmcrawl")),
        *("words/plain-01", "words/plain-02", "words/de-01", "words/de-02"),
    ]


def test_any_name_gives_a_file_of_its_own_inside_the_folder():
    seeds = '["C", "C++", "c", "../../x", "..", "Вавилон", "a/b", "' + "x" * 900 + '"]'
    found = names(f'[variations."../up"]\nseed = {seeds}')
    assert len({name.casefold() for name in found}) == 8
    assert all(name.startswith("up/") and name.count("/") == 1 and len(name) < 90 for name in found)


def test_a_list_of_one_value_is_still_one_run():
    body = '[variations.a]\nseed = ["Ur"]\n[variations.b]\ncases = [{ seed = "Ur" }]'
    assert names(body, top="repeats = 10") == ["a/ur-01", "b/ur-01"]


def test_more_repeats_rename_no_run():
    body = '[variations.x]\nseed = ["C", "C++", "C#"]\nrepeats = {}'
    few, more = names(body.format(1)), names(body.format(2))
    assert (len(few), len(more)) == (3, 6)
    assert set(few) < set(more)


def test_two_stars_reach_every_folder():
    Path("old/deep/er").mkdir(parents=True)
    for file in ("old/a.csv", "old/deep/b.csv", "old/deep/er/c.csv"):
        Path(file).write_text("s,p,o\nUr,in,Iraq\n")
    assert names('runs = "old/**/*.csv"') == ["base/a", "base/b", "base/c"]


def test_another_model_inherits_no_price_and_another_provider_no_address():
    file = design(
        f'{ONE_TOPIC}[variations.m]\nmodel = ["openai/b", "anthropic/c"]',
        base='model = "openai/a"\nbase_url = "http://127.0.0.1:1/v1"\nprice = [1, 2]',
    )
    found = {name: (x.base_url, x.price) for name, x in settings_of(file).items()}
    assert found["curie/run-01"] == ("http://127.0.0.1:1/v1", (1, 2))
    assert found["m/b-01"] == ("http://127.0.0.1:1/v1", None)
    assert found["m/c-01"] == (None, None)


def test_flags_replace_the_base_but_not_a_variation():
    file = design(f"{ONE_TOPIC}[variations.hot]\ntemperature = 1", base="temperature = 0.2")
    found = settings_of(file, temperature=0.5)
    assert (found["curie/run-01"].temperature, found["hot/run-01"].temperature) == (0.5, 1)


def test_only_a_study_without_any_limit_has_the_cap_on_subjects():
    assert settings_of(design())["curie/run-01"].max_subjects == 10_000
    assert settings_of(design(), max_time="1h")["curie/run-01"].max_subjects is None


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("temprature = 1", "[base]: There is no key 'temprature'; did you mean 'temperature'?"),
        ("[variation.x]", "did you mean 'variations'?"),
        ('[variations.x]\nseeds = ["A"]', "[variations.x]: There is no key 'seeds'; did you mean"),
        ('[variations.x]\ncases = [{}, { langauge = "de" }]', "case 2 of [variations.x]"),
        ("[variations.x]\ntemperature = [1, 9]", "temperature takes a number from 0 to 2, not 9"),
        ("[variations.x]\ntemperature = [1, 1.0]", "'1' comes twice"),
        ("[variations.x]\ntemperature = []", "is empty"),
        ('[variations.x]\nlanguage = "xx"', "no gptkb prompts in the language 'xx'"),
        ('[variations.x]\nprompts = "nowhere"', "prompts takes a folder"),
        ('[variations.x]\nof = "cury"', "There is no topic 'cury'"),
        ('[variations.x]\nvariant = "rp"', "variant belongs to LMCrawl"),
        ('[variations.x]\nmodel = "opnai/x"', "did you mean 'openai'?"),
        ("[variations.x]\nseed = 7", "seed takes a name"),
        ("[variations.x]\nrepeats = 0", "repeats takes a whole number"),
        ("[variations.x]\nrepeats = 200\ntemperature = [0, 1]", "over 200 runs"),
        ("[variations.x]\nmax_cost = 1", "move it to [budget]"),
        ("[variations.Curie]", "share the folder"),
        ('[variations]\nseed = ["A"]', "head it [variations.NAME]"),
        ("[variations.x]\ncases = [3]", "must be one table"),
        ('[topics.x]\nruns = "none/*.db"', "There is no file"),
        ('[topics.x]\nruns = ["study.toml", "./study.toml"]', "twice"),
        ('[topics.x]\nruns = "*.toml"\nrepeats = 2', "takes no repeats"),
        ("[topics.x]", "nothing to start from"),
        ("[budget]\nmax_cost = 1", "openai/scripted has no known price"),
        ('[budget]\nmax_time = "soon"', "[budget]: max_time takes a duration"),
        ("[ensemble]\nk = 3", "k is over the 2 runs of curie"),
        ("[ensemble]\nstability = true", "at least 4 runs"),
        ('[translate]\nmodel = "openai/x"', "No variation is translated"),
        ('[popularity]\nagainst = "wikidta"', "did you mean 'wikidata'?"),
        ('[verify]\nagainst = "wikidata"', "Only graphs are verified"),
        (GRAPHS, "Graphs need a source"),
        (f'{GRAPHS}[verify]\nagainst = "search"', "an engine"),
        (f'{GRAPHS}[verify]\nagainst = "wikidata"\ntemperature = 1', "add judge = true"),
        ("[topics", "not valid TOML"),
    ],
)
def test_a_fault_anywhere_is_found_before_any_request(model, body, message):
    file = design(f"{body}\n{ONE_TOPIC}", model=model)
    assert message in refusal("study", file, "-o", "out")
    assert not model.received
    assert not Path("out").exists()


def test_a_missing_key_is_found_before_any_request(model):
    file = design(f'{ONE_TOPIC}[variations.m]\nmodel = "anthropic/x"', model=model)
    assert "ANTHROPIC_API_KEY" in refusal("study", file, "-o", "out")
    assert not model.received


def test_a_study_needs_runs_and_a_folder():
    assert "There are no runs" in refusal("study", design(""), "--plan")
    assert "move it to [base]" in refusal("study", design(top='seed = "Ur"'), "--plan")
    assert "-o DIR" in refusal("study", design())
    assert "is a file" in refusal("study", design(), "-o", "study.toml", "--force")
