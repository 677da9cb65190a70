"""Each server of ../shared/replay/quirks.py gives the result that its README names."""

import resource
import sqlite3
from contextlib import closing

import pytest

import lmkb
from tests.support.cli import cli, refusal, spawn
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import replay, wait_until

pytestmark = pytest.mark.usefixtures("shared")
BATCH = ("--batch", "--poll", 0.02)


def quirk(name, *options):
    return replay(name, *options, script="quirks.py")


def command(server, *flags):
    return "crawl", server.seed, "-o", "run.db", *server.flags, "--guards", "off", *flags


def assert_whole(server):
    info = lmkb.info("run.db")
    assert {key: getattr(info, key) for key in server.expected} == server.expected
    assert info.terminated
    return info


def billed(server, price_in, price_out):
    stats = server.stats()
    return (stats["prompt_tokens"] * price_in + stats["completion_tokens"] * price_out) / 1e6


@pytest.mark.parametrize(
    ("name", "true_price", "cap", "notes"),
    [
        ("no-output-usage", (1, 10), 0.1, ["estimated"]),
        ("billed-without-choices", (1, 10), 0.1, []),
        ("own-price", (20, 60), 0.5, []),
        ("no-output-cap", (1, 10), 1, ["max_tokens", "max_completion_tokens", "one reply"]),
    ],
)
def test_a_cap_holds(name, true_price, cap, notes):
    with quirk(name, "--latency", 0.01) as server:
        info = cli(*command(server, "--price", "1,10", "--max-cost", cap, "--json")).json
        cost = billed(server, *true_price)
        assert cap / 5 < cost <= cap
        assert info["cost_usd"] == pytest.approx(cost, rel=0.02)
        assert all(words in note for words, note in zip(notes, info["notes"], strict=True))
        resumed = cli("resume", "run.db", "--max-cost", 1.5 * cap)
        assert cost < billed(server, *true_price) <= 1.5 * cap
        if name == "no-output-cap":
            assert server.stats()["peak_in_flight"] == 1
            assert "can be passed by one reply" in resumed.err


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("short-context", ["--model", "vllm/replay"]),
        ("short-context", ["--max-output-tokens", 20_000, "--max-total-tokens", 10**7]),
        ("cap-as-error", ["--max-total-tokens", 10**7]),
        ("in-flight-credit", ["--patience", 20]),
        ("answer-in-reasoning", []),
        ("no-system-role", []),
    ],
)
def test_the_crawl_is_whole(name, flags):
    with quirk(name, "--synthetic", 40) as server:
        cli(*command(server, *flags))
        assert_whole(server)
        assert "subjects_repeated" not in server.stats()


def test_logprobs_forbidden():
    with quirk("logprobs-forbidden") as server:
        said = cli(*command(server, "--logprobs")).err
    assert_whole(server)
    assert "no log-probabilities" in said
    assert "API_KEY" not in said


def test_thinking_logprobs():
    with quirk("thinking-logprobs", "--synthetic", 10) as server:
        cli(*command(server, "--logprobs"))
    with closing(sqlite3.connect("run.db")) as db:
        assert db.execute("SELECT DISTINCT confidence FROM fact").fetchall() == [(1,)]


def test_failed_generation():
    with quirk("failed-generation") as server:
        cli(*command(server, "--patience", 20))
        assert not assert_whole(server).notes
        assert server.stats()["without_temperature"] == 0


def test_cut_batch():
    with quirk("cut-batch") as server:
        cli(*command(server, *BATCH))
        assert assert_whole(server).requests == server.stats()["requests"]
        assert 0 < server.stats()["subjects_repeated"] < 8


def test_no_temperature_loses_one_batch_though_the_user_stops_each_time():
    with quirk("no-temperature", "--synthetic", 9, "--latency", 0.5) as server:
        arguments = command(server, *BATCH)
        for batches in (1, 2):
            process = spawn(*arguments)
            wait_until(lambda batches=batches: server.stats().get("batches", 0) >= batches)
            process.kill()
            process.communicate()
            arguments = "resume", "run.db"
        cli(*arguments)
        assert_whole(server)
        assert server.stats()["refused_batches"] == 1


def test_not_http(run):
    with quirk("not-http") as server:
        assert "does not speak HTTP" in refusal(*command(server, "--force"))
    assert triples(run) == triples_of(CURIE)


def test_endless():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with quirk("endless") as server:
        cli(*command(server))
        assert assert_whole(server).requests == server.stats()["requests"]
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 500_000
