import asyncio
import json
import random
import threading
import time

import pytest

import lmkb
from lmkb.core.exchange import Message, Request
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from tests.support.cli import cli
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Model, Response, asked, completion, knowing

SEEDS = [f"Seed {number}" for number in range(400)]
FACT = json.dumps({"facts": [{"predicate": "is", "object": "small", "is_ne": False}]})


class Metered(Model):
    """Writes replies of the given length in tokens, obeys the output cap, and keeps the bill."""

    def __init__(self, length):
        super().__init__(self.write)
        self.length, self.bills, self.inside, self.peak = length, [], set(), 0

    def write(self, body):
        self.inside.add(asked(body))
        self.peak = max(self.peak, len(self.inside))
        time.sleep(0.05)
        wanted = self.length(asked(body))
        written = min(wanted, body.get("max_tokens", wanted))
        self.bills.append((200, written))
        self.inside.remove(asked(body))
        whole = written == wanted
        return completion(
            FACT if whole else FACT[:30], "stop" if whole else "length", (200, written)
        )


def uneven(subject):
    return random.Random(subject).choice([50] * 8 + [300, 900])


def test_a_cost_cap_holds_at_concurrency_50():
    with Metered(uneven) as model:
        flags = [*model.flags, "--replies", "lean", "--concurrency", 50, "--price", "10,1"]
        result = cli("crawl", *SEEDS, "-o", "run.db", *flags, "--max-cost", 0.8, "--json")
        info, billed = result.json, sum(10 * read + written for read, written in model.bills) / 1e6
        assert (info["ending"], info["detail"]) == ("limit", "--max-cost 0.8")
        assert 0.75 < billed <= 0.8
        assert info["cost_usd"] == pytest.approx(billed)
        assert model.peak > 20
        assert info["frontier_cost_usd"] == pytest.approx(
            billed / info["answered"] * info["waiting"]
        )
        assert "would cost about $" in result.err
        assert lmkb.resume("run.db").cost_usd <= 0.8
        assert lmkb.resume("run.db", max_cost=5).ending == "finished"


def test_a_token_cap_holds():
    with Metered(uneven) as model:
        limits = {"max_total_tokens": 20_000, "concurrency": 50}
        info = lmkb.crawl(SEEDS, "run.db", replies="lean", **limits, **model.settings)
    assert info.detail == "--max-total-tokens 20000"
    assert 15_000 < sum(map(sum, model.bills)) <= 20_000


def test_a_reply_that_the_budgets_cap_cut_off_is_asked_again_with_more_room():
    with Metered(lambda subject: 6000) as model:
        info = lmkb.crawl("Ur", "run.db", replies="lean", max_total_tokens=10**6, **model.settings)
    assert (info.triples, info.requests, info.output_tokens) == (1, 2, 4096 + 6000)


@pytest.mark.parametrize(("most", "loop_requests"), [(16_384, 3), (3000, 1)])
def test_the_budgets_cap_stays_within_what_the_model_takes(most, loop_requests):
    with Metered(lambda subject: 10**9 if subject == "Loop" else 50) as model:
        too_large = Response({"error": {"message": "max_tokens is too large"}}, 400)
        model.script = lambda body: too_large if body["max_tokens"] > most else model.write(body)
        limits = {"max_total_tokens": 10**6, "concurrency": 1}
        info = lmkb.crawl(
            ["Loop", *SEEDS[:5]], "run.db", replies="lean", **limits, **model.settings
        )
    assert (info.ending, info.answered, info.failed) == ("finished", 5, 1)
    assert info.requests == 5 + 2 * loop_requests


def test_replies_that_the_server_breaks_off_are_paid_for():
    with Model(lambda body: completion("{", "abort", (100, 900))) as model:
        limits = {"max_total_tokens": 5000, "patience": 1}
        info = lmkb.crawl("Ur", "run.db", **limits, **model.settings)
    assert info.ending == "limit"
    assert info.input_tokens + info.output_tokens == 1000 * len(model.received) <= 5000


def test_a_reply_that_is_always_broken_off_fails_its_subject():
    with Model(lambda body: completion("{", "abort")) as model:
        info = lmkb.crawl("Ur", "run.db", patience=0.1, **model.settings)
    assert (info.ending, info.failed, info.requests) == ("finished", 1, 8)


def test_a_budget_too_small_for_one_request_sends_none():
    with Metered(uneven) as model:
        flags = [*model.flags, "--price", "1,1", "--max-cost", 0, "--json"]
        assert cli("crawl", "Ur", "-o", "run.db", *flags, status=1).json["ending"] == "limit"
    assert not model.received


def test_a_time_limit_ends_even_a_request_that_hangs():
    never = threading.Event()
    with Model(lambda body: never.wait(120)) as model:
        info = lmkb.crawl("Marie Curie", "run.db", max_time="0.5s", **model.settings)
        assert (info.ending, info.detail, info.waiting) == ("limit", "--max-time 0.5s", 1)
        model.script = knowing(CURIE)
        lmkb.resume("run.db", max_time="1h 30m")
    assert triples("run.db") == triples_of(CURIE)


@pytest.mark.parametrize(
    ("settings", "cost"),
    [
        ({"model": "openai/gpt-4.1-mini"}, (400 * 0.4 + 600 * 0.1 + 500 * 1.6) / 1e6),
        ({"price": "2,8,1"}, (400 * 2 + 600 * 1 + 500 * 8) / 1e6),
        ({"price": (2, 8)}, (1000 * 2 + 500 * 8) / 1e6),
        ({}, None),
    ],
)
def test_cost_counts_cached_and_reasoning_tokens(settings, cost):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 500,
        "prompt_tokens_details": {"cached_tokens": 600},
        "completion_tokens_details": {"reasoning_tokens": 450},
    }
    with Model(lambda body: {**completion("[]"), "usage": usage}) as model:
        info = lmkb.crawl("Ur", "run.db", **{**model.settings, **settings})
    assert info.cost_usd == pytest.approx(cost)
    assert (info.cached_tokens, info.reasoning_tokens) == (600, 450)


def test_a_price_that_comes_late_covers_the_past():
    with Model(knowing(CURIE)) as model:
        assert "unknown" in cli("crawl", "Marie Curie", "-o", "run.db", *model.flags).out
        info = lmkb.resume("run.db", price="1,1")
    assert info.cost_usd == pytest.approx(info.requests * 150e-6)


def test_a_higher_output_cap_asks_again_for_what_was_cut_and_only_that():
    async def finish(cap):
        settings = ModelSettings.of({**model.settings, "max_output_tokens": cap})
        async with open_model(settings) as ask:
            return (await ask(Request("elicit", (Message("user", "Ur"),)))).finish

    def script(body):
        cap = body["max_tokens"]
        return completion("…", "length" if cap < 100 else "stop", usage=(10, min(cap, 100)))

    with Model(script) as model:
        finishes = [asyncio.run(finish(cap)) for cap in (50, 50, 200, 200)]
    assert finishes == ["length", "length", "stop", "stop"]
    assert len(model.received) == 2


@pytest.mark.parametrize(
    "limit",
    [("--max-subjects", 1), ("--max-depth", 1), ("--max-cost", 1e-6), ("--max-total-tokens", 9)],
)
def test_the_advice_after_a_limit_gets_further_even_if_the_run_is_far_past_it(limit):
    with Model(knowing(CURIE)) as model:
        flags = [*model.flags, "--price", "1,1", "--max-output-tokens", 50, "--lockstep"]
        before = cli("crawl", "Marie Curie", "-o", "run.db", *flags, "--max-subjects", 6, "--json")
        advice = cli("resume", "run.db", "--max-subjects", 9, *limit).err.partition("with: lmkb ")[
            2
        ]
        assert cli(*advice.split(), "--json").json["requests"] > before.json["requests"]
