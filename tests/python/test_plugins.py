"""Plug-ins, in packages that pip has installed."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import lmkb
from lmkb.testing import FakeModel
from tests.support.cli import cli, refusal
from tests.support.runs import triples

EXAMPLE = Path(__file__).parents[2] / "examples/plugin"
ATLAS = ["--model", "atlas/europe"]
ODD = """
from lmkb.plugins import Evidence, RequestFailed

def gateway(name, base_url):
    return lambda messages, schema: '{"facts": [{"predicate": "at", "object": "%s"}]}' % base_url

def no_model(name):
    return name

def plain_method(subject, ask):
    return []

async def careless_method(subject, ask, topic):
    try:
        await ask([{"role": "user", "content": subject}])
    except Exception:
        pass
    return [("topic", topic, False), ("next", subject + "x", True), ("nothing", None)]

async def crashing_method(subject, ask):
    return [("p", "o")][1]

async def patchy_source(subject, facts):
    if subject == "Paris":
        raise RequestFailed("it is down")
    return [Evidence("supported", "Said so.", "https://example.org/") for _ in facts]

def short_source(subject, facts):
    return []

def wrong_source(subject, facts):
    return [Evidence("true")]

class WriteOnly:
    def write(rows, path):
        path.write_text("half")
        raise ValueError("no room for a name")
"""
ODD_ENTRIES = {
    "lmkb.providers": {
        "gateway": "odd:gateway",
        "hollow": "odd:no_model",
        "broken": "missing:x",
        "openai": "missing:x",
        "twice": "odd:gateway",
    },
    "lmkb.methods": {
        "plain": "odd:plain_method",
        "careless": "odd:careless_method",
        "crashing": "odd:crashing_method",
        "broken": "odd:missing",
    },
    "lmkb.sources": {
        "patchy": "odd:patchy_source",
        "short": "odd:short_source",
        "wrong": "odd:wrong_source",
        "broken": "missing:x",
    },
    "lmkb.formats": {"half": "odd:WriteOnly", "idle": "odd:gateway", "broken": "missing:x"},
}


def wheel(folder, name, code, entries):
    """A wheel of one module, made here so that no build tool has to be downloaded."""
    path, info = folder / f"{name}-1.0-py3-none-any.whl", f"{name}-1.0.dist-info"
    sections = (
        "\n".join([f"[{group}]", *(f"{key} = {value}" for key, value in points.items())])
        for group, points in entries.items()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}.py", code)
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/entry_points.txt", "\n".join(sections))
        archive.writestr(f"{info}/RECORD", "")
    return path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    entries = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    wheels = [
        wheel(folder, "lmkb_example", (EXAMPLE / "lmkb_example.py").read_text(), entries),
        wheel(folder, "odd", ODD, ODD_ENTRIES),
        wheel(folder, "rival", "", {"lmkb.providers": {"twice": "rival:x"}}),
    ]
    install = ["install", "--quiet", "--no-index", "--no-compile", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, *wheels], check=True)
    return folder / "site"


@pytest.fixture(autouse=True)
def _installed(site, monkeypatch):
    monkeypatch.syspath_prepend(site)


def test_one_plugin_of_each_kind_works_from_the_command_line():
    cli("crawl", "Poland", *ATLAS, "--method", "brief", "--max-subjects", 1, "-o", "run.db")
    info = cli("resume", "run.db", "--max-subjects", 9, "--json").json
    assert (info["ending"], info["triples"], info["entities"]) == ("finished", 4, 3)
    assert (info["settings"]["model"], info["settings"]["method"]) == ("atlas/europe", "brief")
    assert all(fact.reply for fact in lmkb.facts("run.db").facts)

    cli("verify", "run.db", "--against", "capitals")
    verdicts = {fact.object: fact.verdict for fact in lmkb.facts("run.db").facts}
    assert verdicts == {
        "Warsaw": "supported",
        "Bonn": "contradicted",
        "Germany": "unknown",
        "Vistula": "unknown",
    }

    cli("export", "run.db", "-o", "right.ARROWS", "--verdict", "supported")
    assert Path("right.ARROWS").read_text() == "Poland -> capital -> Warsaw\n"
    cli("export", "run.db", "-o", "all.txt", "--format", "arrows")
    cli("import", "all.txt", "--format", "arrows", "-o", "back.db")
    assert triples("back.db") == triples("run.db")
    assert [fact.object for fact in lmkb.open("right.ARROWS").facts()] == ["Warsaw"]


def test_a_judge_reads_the_text_of_a_plugins_evidence():
    cli("crawl", "Germany", *ATLAS, "-o", "run.db")
    judge = FakeModel([("Germany", "capital", "Bonn")])
    lmkb.verify("run.db", "capitals", model=judge)
    assert "The capital of Germany is Berlin." in judge.requests[0][-1]["content"]
    assert lmkb.facts("run.db").facts[0].verdict == "supported"


def test_a_plugins_method_gets_samples_and_a_schema_like_any_other():
    Path("schema.toml").write_text('[predicates.seat]\nsynonyms = ["capital"]')
    flags = ["--method", "brief", "--samples", 3, "--temperature", 1, "--schema", "schema.toml"]
    cli("crawl", "Poland", *ATLAS, *flags, "-o", "run.db")
    found = [(*fact.triple, fact.support) for fact in lmkb.facts("run.db").facts]
    assert found == [("Poland", "seat", "Warsaw", 3)]


def test_a_method_that_swallows_errors_cannot_pass_a_limit():
    settings = {"method": "careless", "topic": "Sumer", "guards": False, "max_total_tokens": 400}
    info = lmkb.crawl("Ur", "run.db", model=lambda messages, schema: "word " * 50, **settings)
    assert (info.limit, info.answered) == ("max_total_tokens", info.requests)
    assert {("Ur", "topic", "Sumer"), ("Ur", "next", "Urx")} < triples("run.db")
    assert info.predicates == 2


def test_a_method_that_raises_fails_its_subject():
    (why,) = lmkb.crawl("Ur", "run.db", model="atlas/europe", method="crashing").failed_by_reason
    assert why.reason.startswith("The method 'crashing' of the package odd failed (IndexError")
    assert "of odd.py" in why.reason


def test_an_address_that_only_the_run_file_names_never_reaches_a_provider():
    address = "http://127.0.0.1:9/v1"  # The plug-in only repeats it.
    settings = ["--model", "gateway/x", "--base-url", address, "--replies", "lean"]
    cli("crawl", "Ur", *settings, "-o", "run.db")
    assert triples("run.db") == {("Ur", "at", address)}
    assert "pass it as --base-url" in refusal("resume", "run.db", "Uruk")
    cli("resume", "run.db", "Uruk", "--base-url", address)


def test_a_subject_that_a_source_gives_up_stays_unchecked(run):
    assert lmkb.verify(run, "patchy").unchecked == 2
    assert {fact.subject for fact in lmkb.facts(run).facts if not fact.verdict} == {"Paris"}


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("crawl Ur --model broken/x", "'broken' of the package odd cannot be loaded (ModuleNot"),
        ("crawl Ur --model twice/x", "too: uninstall one"),
        ("crawl Ur --model hollow/x", "made a model, which must be a function of messages"),
        ("crawl Ur --model atlas/mars", "There is no atlas 'mars'"),
        ("crawl Ur --model atlaz/europe", "did you mean 'atlas'?"),
        ("crawl Ur --model openai/x", "set OPENAI_API_KEY"),
        ("crawl Ur --model atlas/europe --base-url http://localhost", "takes no address"),
        ("crawl Ur --model atlas/europe --method broken", "cannot be loaded (AttributeError"),
        ("crawl Ur --model atlas/europe --method plain", "make it an async function"),
        ("crawl Ur --model atlas/europe --method brief --topic Sumer", "takes no topic"),
        ("crawl Ur --method brif", "brief, broken, careless"),
        ("verify run.db --against broken", "The source 'broken' of the package odd cannot be"),
        ("verify run.db --against capitols", "did you mean 'capitals'?"),
        ("export run.db --format broken", "The format 'broken' of the package odd cannot be"),
        ("export run.db --format idle", "has neither read nor write"),
        ("export run.db --format half", "cannot write these facts (ValueError: no room"),
        ("import run.db --format half", "--format takes one of"),
        ("import bad.arrows", "cannot read bad.arrows (ValueError"),
    ],
)
def test_a_fault_is_one_sentence_and_leaves_no_file(run, command, said):
    Path("bad.arrows").write_text("no arrows\n")
    assert said in refusal(*command.split(), "-o", "out.db")
    assert not Path("out.db").exists()


@pytest.mark.parametrize(
    ("source", "said"), [("short", "one Evidence for each fact"), ("wrong", "not 'true'")]
)
def test_evidence_of_the_wrong_shape_is_refused(run, source, said):
    assert said in refusal("verify", run, "--against", source)


def test_built_in_work_never_looks_at_the_installed_packages(run, monkeypatch):
    monkeypatch.delattr("importlib.metadata.entry_points")
    cli("export", run, "-o", "facts.csv")
    cli("info", "facts.csv")
    assert lmkb.crawl("Ur", "ur.db", model=FakeModel([("Ur", "in", "Sumer")])).triples == 1
