"""Crawls of published runs, which have one right result."""

import pytest

import lmkb
from tests.support.cli import cli, spawn
from tests.support.runs import triples
from tests.support.servers import replay, wait_until

DAX = {"entities": 239, "triples": 1504, "layers": 8}


@pytest.fixture
def dax(shared):
    return "--run", shared / "data/minigptkb/dax40/run01.db"


def crawl(server, *flags, output="run.db"):
    command = "crawl", server.seed, "--topic", "DAX 40 Index", "-o", output, *server.flags
    return cli(*command, *flags, "--json").json


def counts(info):
    return {key: info[key] for key in DAX}


def test_the_dax_run_is_found_exactly_with_and_without_faults(dax):
    with replay(*dax) as server:
        assert counts(crawl(server)) == DAX
        assert server.stats()["requests"] <= 400
        assert "subjects_repeated" not in server.stats()
    with replay(*dax, "--faults", 0.2) as server:
        info = crawl(server, "--guards", "off", "--concurrency", 50, output="faults.db")
    assert (counts(info), info["terminated"]) == (DAX, True)
    assert triples("faults.db") == triples("run.db")


def test_lean_replies_take_one_request_a_subject(dax):
    with replay(*dax) as server:
        info = crawl(server, "--replies", "lean", "--guards", "off")
    assert (counts(info), info["requests"]) == (DAX, 239)


def test_batches_are_few(dax):
    with replay(*dax) as server:
        assert counts(crawl(server, "--batch", "--poll", 0.05, "--guards", "off")) == DAX
        assert server.stats()["batches"] <= 20


@pytest.mark.parametrize(
    ("faults", "flags", "counter", "kills", "repeats"),
    [
        (0, ["--concurrency", 8], "subjects", (20, 90, 170), 3 * 8),
        (0.2, ["--batch", "--poll", 0.05, "--guards", "off"], "batches", (3, 9, 14), 0),
    ],
)
def test_three_kills_change_nothing(dax, faults, flags, counter, kills, repeats):
    with replay(*dax, "--latency", 0.05, "--faults", faults) as server:
        command = ["crawl", server.seed, "-o", "run.db", *server.flags, *flags]
        for count in kills:
            process = spawn(*command)
            wait_until(lambda count=count: server.stats().get(counter, 0) >= count)
            process.kill()
            process.communicate()
            assert lmkb.info("run.db").ending == "interrupted"
            command = ["resume", "run.db"]
        assert counts(cli(*command, "--json").json) == DAX
        assert server.stats().get("subjects_repeated", 0) <= repeats


@pytest.mark.parametrize(("language", "entities"), [("tr", 347), ("ar", 566)])
def test_other_languages(shared, language, entities):
    with replay("--run", shared / f"data/minigptkb/languages/babylon-{language}.db") as server:
        info = crawl(server, "--language", language, "--guards", "off")
    assert info["entities"] == entities
    assert info["classes"] > 10
