import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from lmkb.store.journal import unpack
from tests.support.cli import cli, refusal
from tests.support.servers import Model, Response
from tests.support.verdicts import evidence, run_of, verdicts
from tests.support.wikimedia import Service

KEY = "secret-key-0123456789"
URL = "https://example.org/celtics"
ENGINES = ["searxng", "brave", "serper"]
LEAGUE = ("Boston Celtics", "playsInLeague", "National Basketball Association (NBA)")
SNIPPET = "They play in the <b>National Basketball</b> Association &amp; win."


@pytest.fixture(autouse=True)
def _keys(_isolated, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("SERPER_API_KEY", KEY)


def engine_with(engine, *pages, **options):
    """Each page is one snippet."""

    def answer(fields):
        page = int(fields.get("offset") or int(fields.get("pageno", fields.get("page", 1))) - 1)
        texts = pages[page : page + 1]
        if engine == "searxng":
            results = [{"url": URL, "content": text} for text in texts]
            return {"results": results, "unresponsive_engines": []}
        if engine == "serper":
            return {"organic": [{"link": URL, "snippet": text} for text in texts]}
        web = {"web": {"results": [{"url": URL, "description": text} for text in texts]}}
        query = {"more_results_available": page + 1 < len(pages)}
        return {"type": "search", "query": query, **(web if texts else {})}

    server = Service(answer, **options)
    server.command = ["verify", "facts.db", "--against=search", "--engine", engine, *server.flags]
    server.command += ["--source-patience=20ms"]
    return server


def everything_kept() -> bytes:
    cache = Path(os.environ["LMKB_CACHE"], "sources", "answers.db")
    with closing(sqlite3.connect(cache)) as db:
        answers = "".join(unpack(value) for (value,) in db.execute("SELECT value FROM answer"))
    return Path("facts.db").read_bytes() + cache.read_bytes() + answers.encode()


@pytest.mark.parametrize(
    ("engine", "method", "path", "header"),
    [
        ("searxng", "GET", "/search?", None),
        ("brave", "GET", "/res/v1/web/search?", "X-Subscription-Token"),
        ("serper", "POST", "/search", "X-API-KEY"),
    ],
)
def test_one_query_serves_a_subject_and_relation(engine, method, path, header):
    run = run_of([LEAGUE, (*LEAGUE[:2], "EuroLeague")])
    with engine_with(engine, f"{SNIPPET} {KEY if header else ''}" + " word" * 40) as server:
        cli(*server.command, "--store-results")
    assert [fact[3] for fact in verdicts(run)] == ["unknown", "supported"]
    (request,) = server.received
    assert (request.method, request.path[: len(path)]) == (method, path)
    assert server.calls()[0]["q"] == "Boston Celtics plays in league"
    assert not header or request.headers[header] == KEY
    (found,) = evidence(run, object=LEAGUE[2])
    assert found.text.startswith("They play in the National Basketball Association & win.")
    assert (len(found.text.split()), found.url) == (40, URL)
    assert KEY.encode() not in everything_kept()


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_first_forty_words_count_across_pages(engine):
    run = run_of([("Boston Celtics", "colour", "green"), ("Boston Celtics", "colour", "white")])
    pages = "word " * 20 + "https://example.org/white", "word " * 19 + "green white", "more"
    with engine_with(engine, *pages) as server:
        cli(*server.command)
    assert [fact[3] for fact in verdicts(run)] == ["supported", "unknown"]
    assert len(server.received) == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_no_results_is_unknown(engine):
    run = run_of([LEAGUE])
    with engine_with(engine) as server:
        assert cli(*server.command, "--json").json["unknown"] == 1
    assert "found nothing" in evidence(run, object=LEAGUE[2])[0].text
    assert len(server.received) == 1


def test_the_papers_plain_check_misses_the_bracket():
    run_of([LEAGUE])
    with engine_with("searxng", SNIPPET) as server:
        assert cli(*server.command, "--matching=plain", "--json").json["supported"] == 0
        assert cli(*server.command, "--json").json["supported"] == 1


def test_serpers_answer_box_comes_first():
    body = {"answerBox": {"answer": "NBA"}, "organic": [{"snippet": "word " * 50, "link": URL}]}
    with engine_with("serper", fault=lambda fields: body) as server:
        result = lmkb.verify(run_of([LEAGUE]), "search", engine="serper", **server.settings)
    assert result.supported == 1


def test_braves_results_are_not_stored_without_the_right():
    run_of([LEAGUE])
    with engine_with("brave", SNIPPET) as server, Model(lambda body: "unknown") as model:
        assert "--store-results" in refusal(*server.command, *model.flags)
        assert cli(*server.command, "--json").json["supported"] == 1
        cli(*server.command)
    (call,) = server.calls()
    assert call["spellcheck"] == call["operators"] == call["text_decorations"] == "false"
    assert b"They play" not in everything_kept()
    assert URL.encode() not in everything_kept()


@pytest.mark.parametrize(
    ("engine", "trouble", "status", "expected"),
    [
        ("searxng", Response("Forbidden", 403), 2, "settings.yml"),
        ("searxng", {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}, 1, "unresponsive"),
        ("searxng", Response("<html>", 200), 1, "not the expected JSON"),
        ("searxng", Response("", 429), 1, "HTTP 429"),
        ("brave", Response({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), 2, "BRAVE_API"),
        ("brave", Response({"type": "ErrorResponse"}, 429), 1, "HTTP 429"),
        ("brave", Response({"type": "ErrorResponse"}), 1, "reports an error"),
        ("brave", Response("", 302, {"Location": "/elsewhere"}), 2, "exact address"),
        ("serper", Response({"message": f"Unauthorized: {KEY}"}, 403), 2, "SERPER_API_KEY"),
        ("serper", Response({"message": "Not enough credits"}, 400), 1, "no credit left"),
        ("serper", Response({"message": f"Bad query from {KEY}"}, 400), 1, "Bad query from [key]"),
        ("serper", Response("", 500), 1, "HTTP 500"),
    ],
)
def test_errors_are_explained_and_never_stored(engine, trouble, status, expected):
    run = run_of([LEAGUE])
    with engine_with(engine, SNIPPET, fault=lambda fields: trouble) as server:
        failed = cli(*server.command, status=status)
        assert expected in failed.err
        assert KEY not in failed.err + failed.out
        assert verdicts(run)[0][3] is None
        server.fault = lambda fields: None
        assert cli(*server.command, "--json").json["supported"] == 1
    assert not any("elsewhere" in request.path for request in server.received)


def test_what_an_engine_needs_is_named(monkeypatch):
    run_of([LEAGUE])
    monkeypatch.delenv("SERPER_API_KEY")
    with engine_with("serper") as server:
        assert "set SERPER_API_KEY" in refusal(*server.command)
    assert "--source-url" in refusal("verify", "facts.db", "--against=search", "--engine=searxng")
