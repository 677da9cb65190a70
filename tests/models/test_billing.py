"""What a server counts stays within the cap, however it reports that."""

import math
import time

import genai_prices
import pytest

import lmkb
from tests.support import anthropic
from tests.support.cli import cli
from tests.support.habits import (
    CAPS,
    Service,
    at_first_try,
    billed_as,
    error,
    own_price,
    refuses,
    reports,
    towns,
)
from tests.support.servers import Model, Response, Server, asked, completion

WORLD = towns(90)
SEEDS = list(WORLD)
LEAN = {"replies": "lean", "guards": "off", "patience": 8}


def crawl(service, seeds=SEEDS, **settings):
    return lmkb.crawl(seeds, "run.db", **{**service.settings, **LEAN, "price": "1,10", **settings})


def notes_on(info, words):
    return sum(words in note for note in info.notes)


@pytest.mark.parametrize(
    "change",
    [
        lambda usage: None,
        lambda usage: {"prompt_tokens": usage["prompt_tokens"]},
        lambda usage: {"completion_tokens": usage["completion_tokens"]},
        lambda usage: usage | {"completion_tokens": None},
        lambda usage: usage | {"completion_tokens": -5},
        lambda usage: usage | {"completion_tokens": 2**64, "total_tokens": 10**400},
        lambda usage: usage | {"prompt_tokens": 2**63 - 1},
        lambda usage: {"prompt_tokens": math.inf, "completion_tokens": math.nan},
        lambda usage: usage | {"cost": -1},
        lambda usage: usage | {"cost": 1e300},
    ],
)
def test_what_is_missing_or_absurd_is_estimated_with_one_note(change):
    with Service(WORLD, reports(change)) as service:
        info = crawl(service, max_cost=0.03)
    assert 0.02 < service.cost(1, 10) <= 0.03
    assert info.cost_usd == pytest.approx(service.cost(1, 10), rel=0.03)
    assert len(info.notes) == notes_on(info, "estimated") == 1


def test_the_prompts_count_corrects_the_estimate_for_a_finer_tokenizer():
    no_output = reports(lambda usage: usage | {"completion_tokens": 0})
    with Service(WORLD, no_output, density=3) as service:
        crawl(service, max_cost=0.05)
    assert 0.04 < service.cost(1, 10) <= 0.05


@pytest.mark.parametrize(
    "change",
    [
        lambda usage: {name: str(tokens) for name, tokens in usage.items()},
        lambda usage: dict(zip(("input_tokens", "output_tokens"), usage.values(), strict=True)),
        lambda usage: {
            "prompt_tokens": usage["prompt_tokens"],
            "total_tokens": sum(usage.values()),
        },
        lambda usage: usage | {"prompt_tokens_details": {"cached_tokens": 10**6}},
    ],
)
def test_usage_in_other_fields_is_read(change):
    with Service(WORLD, reports(change)) as service:
        info = crawl(service, max_subjects=3)
    assert info.cost_usd == pytest.approx(service.cost(1, 10))
    assert info.cached_tokens <= info.input_tokens
    assert not info.notes


@pytest.mark.parametrize(
    "trouble",
    [
        billed_as(200),
        billed_as(200, choices=None),
        billed_as(200, error={"code": 502, "message": "The upstream went away."}),
        billed_as(500, error="worker crashed"),
        billed_as(429, error={"message": "Slow down."}),
        billed_as(400, error={"message": "The generated JSON is invalid."}),
        billed_as(400, error={"message": "The request is invalid."}),
        billed_as(400, error={"code": "content_filter"}),
        lambda body, answer: error(504, "Too slow.", usage=answer(body)["usage"]),
    ],
)
def test_failures_that_are_billed_are_charged(trouble):
    with Service(WORLD, at_first_try(trouble, share=0.5)) as service:
        info = crawl(service, max_cost=0.03)
    assert 0.02 < service.cost(1, 10) <= 0.03
    assert info.cost_usd == pytest.approx(service.cost(1, 10))


def test_a_run_of_bad_luck_on_a_flaky_server_fails_no_subject():
    failures = {SEEDS[0]: 1, SEEDS[1]: 10}

    def flaky(server, body, answer):
        failures[asked(body)] -= 1
        return answer(body) if failures[asked(body)] < 0 else billed_as(200)(body, answer)

    with Service(WORLD, flaky) as service:
        info = crawl(service, SEEDS[:2], max_depth=1, concurrency=1, patience=0.5)
    assert (info.answered, info.requests) == (2, 13)


def test_a_billed_failure_keeps_its_meaning():
    spent = billed_as(402, error={"message": "No funds."})
    with Service(WORLD, at_first_try(spent, share=1)) as service:
        info = crawl(service)
    assert (info.ending, info.failed, info.requests) == ("paused", 0, len(service.bills))


@pytest.mark.parametrize(
    ("field", "price"),
    [
        (lambda cost: {"cost": cost}, "1,1"),
        (lambda cost: {"cost": str(cost)}, "0,0"),
        (lambda cost: {"cost": {"total_cost": cost}}, "10,1"),
        (lambda cost: {"estimated_cost": cost}, "30,90"),
        (
            lambda cost: {
                "cost": cost / 20,
                "is_byok": True,
                "cost_details": {"upstream_inference_cost": cost * 0.95},
            },
            "1,1",
        ),
    ],
)
def test_a_reported_cost_is_believed_from_the_first_request_and_after_a_resume(field, price):
    with Service(WORLD, own_price(field)) as service:
        info = crawl(service, max_cost=0.2, price=price, concurrency=50)
        assert 0.1 < service.cost(20, 60) <= 0.2
        assert info.cost_usd == pytest.approx(service.cost(20, 60))
        lmkb.resume("run.db", max_cost=0.3)
    assert info.cost_usd < service.cost(20, 60) <= 0.3


def test_a_reported_cost_needs_no_price_and_stands_in_for_one_that_is_left_out():
    def sometimes(cost):
        return {"cost": cost} if len(service.bills) % 3 else {}

    with Service(WORLD, own_price(sometimes)) as service:
        info = crawl(service, price=None, max_subjects=9, concurrency=1)
    assert info.cost_usd == pytest.approx(service.cost(20, 60), rel=0.05)


def listed(model, read, written, **tier):
    usage = genai_prices.Usage(input_tokens=read, output_tokens=written)
    price = genai_prices.calc_price(usage, model, provider_id="openai", price_context=tier)
    return float(price.total_price)


def in_tier(tier):
    return lambda server, body, answer: answer(body) | {"service_tier": tier}


@pytest.mark.parametrize("tier", ["priority", "flex"])
def test_the_tier_that_a_reply_names_sets_its_price(tier):
    with Service(WORLD, in_tier(tier)) as service:
        info = crawl(service, model="openai/gpt-5", price=None, max_cost=0.04)
    cost = sum(listed("gpt-5", *bill, service_tier=tier) for bill in service.bills)
    assert cost != pytest.approx(sum(listed("gpt-5", *bill) for bill in service.bills))
    assert info.cost_usd == pytest.approx(cost)
    assert 0.02 < cost <= 0.04


def test_a_long_context_is_that_of_one_request_and_not_of_a_total(monkeypatch):
    short, long = listed("gpt-5.4", 100_000, 10), listed("gpt-5.4", 400_000, 10)
    assert long > 5 * short

    def script(body):
        return completion("[]", usage=(400_000 if asked(body) == "Long" else 100_000, 10))

    with Model(script) as model:
        settings = {**model.settings, "model": "openai/gpt-5.4"}
        with monkeypatch.context() as before_an_upgrade:
            before_an_upgrade.setattr("lmkb.models.meter.pricing_for", lambda *_: None)
            assert lmkb.crawl(SEEDS[:4], "run.db", **settings).cost_usd is None
        assert lmkb.resume("run.db", "Long").cost_usd == pytest.approx(4 * short + long)


def test_anthropics_thinking_is_counted_within_its_output():
    reply = anthropic.message("[]")
    reply["usage"]["output_tokens_details"] = {"thinking_tokens": 30}
    with Server(lambda sent: reply) as server:
        info = lmkb.crawl("Ur", "run.db", model="anthropic/claude", base_url=server.url)
    assert (info.output_tokens, info.reasoning_tokens) == (50, 30)


def thinks_at_length(server, body, answer):
    server.crowds = [*getattr(server, "crowds", []), server.in_flight]
    time.sleep(0.01)
    return answer({name: body[name] for name in body.keys() - CAPS}, thinking=9000)


@pytest.mark.parametrize(
    "habits",
    [
        [],
        [
            refuses(
                lambda body, name=name: name in body,
                Response({"detail": [{"loc": ["body", name], "type": "extra_forbidden"}]}, 422),
            )
            for name in CAPS
        ],
    ],
)
def test_a_server_without_an_output_cap_gets_one_request_at_a_time(habits):
    with Service(WORLD, *habits, thinks_at_length) as service:
        info = crawl(service, max_cost=1)
    assert 0.85 < service.cost(1, 10) <= 1
    assert max(service.crowds) == 1
    assert notes_on(info, "can be passed by one reply") == 1


def test_a_first_request_that_always_fails_does_not_hold_up_the_others():
    with Service(
        WORLD, refuses(lambda body: asked(body) == SEEDS[0], error(500, "No."))
    ) as service:
        info = crawl(service, SEEDS[:30], max_cost=9, max_depth=1, patience=3)
    assert (info.answered, info.failed) == (29, 1)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--model", "openrouter/a", "--price", "1,1"], "who serves"),
        (["--model", "openai/gpt-4.1-mini"], "prices are not listed"),
        (["--model", "openai/gpt-3.5-turbo", "--extra", '{"service_tier": "priority"}'], "tier"),
        (["--price", "1,1", "--extra", '{"web_search_options": {}}'], "web_search_options"),
    ],
)
def test_a_cap_that_cannot_be_guaranteed_is_said_to_be_so_before_any_request(flags, reason):
    with Service(WORLD) as service:
        command = "crawl", SEEDS[0], "-o", "run.db", *service.flags, *flags, "--force"
        said = " ".join(cli(*command, "--max-cost", 0, status=1).err.split())
        assert not service.received
        assert reason in said
        assert "cannot be guaranteed" in said
        assert "guaranteed" not in cli(*command, "--max-subjects", 1).err
