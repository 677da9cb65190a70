"""Each provider through its real SDK, against a server that speaks its documented format."""

import json
import math

import pytest

import lmkb
from tests.support import anthropic
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Model, Response, Server, completion, knowing

KNOWS = knowing(CURIE)


def refusing(message, *, when, status=400, **fields):
    error = Response({"error": {"message": message, **fields}}, status)
    return lambda body: error if when(body) else KNOWS(body)


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("openai", {}),
        ("ollama", {"max_tokens": 8192}),
        ("vllm", {"max_tokens": 8192}),
        ("openrouter", {"provider": {"require_parameters": True}}),
    ],
)
def test_each_provider_gets_its_own_key_and_fields(monkeypatch, provider, expected):
    monkeypatch.setenv("OPENAI_API_KEY", "key-openai")
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"key-{provider}\n")
    with Model(KNOWS) as model:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", model.base_url)
        assert lmkb.crawl("Marie Curie", "run.db", model=f"{provider}/org/name").terminated
    first, usual = model.received[0], ("messages", "response_format", "temperature")
    assert first.path == "/v1/chat/completions"
    assert first.headers["Authorization"] == f"Bearer key-{provider}"
    assert {k: v for k, v in first.json.items() if k not in usual} == {
        "model": "org/name",
        **expected,
    }


def test_chosen_settings_are_sent():
    chosen = {"reasoning_effort": "low", "temperature": 0.5, "logprobs": True}
    extra = {"chat_template_kwargs": {"enable_thinking": False}}
    with Model(KNOWS) as model:
        lmkb.crawl("Seine", "run.db", max_output_tokens=99, extra=extra, **chosen, **model.settings)
    assert model.bodies[0].items() >= {**chosen, **extra, "max_tokens": 99}.items()


@pytest.mark.parametrize(
    ("script", "flags", "said"),
    [
        (
            refusing("Unsupported value", param="temperature", when=lambda b: "temperature" in b),
            [],
            ["takes no temperature"],
        ),
        (
            refusing(
                "This response_format type is unavailable now",
                when=lambda b: b["response_format"]["type"] == "json_schema",
            ),
            [],
            ["refuses a JSON schema"],
        ),
        (
            refusing("response_format is not supported", when=lambda b: "response_format" in b),
            [],
            ["refuses a JSON schema", "refuses JSON mode"],
        ),
        (
            refusing(
                "Unsupported parameter: use 'max_completion_tokens' instead.",
                param="max_tokens",
                when=lambda b: b.get("max_completion_tokens") != 99,
            ),
            ["--max-output-tokens", 99],
            ["refuses max_tokens"],
        ),
        (
            refusing("Logprobs is not enabled for this model", when=lambda b: "logprobs" in b),
            ["--logprobs"],
            ["no log-probabilities"],
        ),
        (
            refusing("The maximum context length is 4096", when=lambda b: "max_tokens" in b),
            ["--model", "vllm/small"],
            ["refuses the default output cap"],
        ),
    ],
)
def test_what_a_server_refuses_is_dropped_once_aloud_and_on_record(script, flags, said):
    with Model(script) as model:
        first = cli("crawl", "Marie Curie", "-o", "run.db", *model.flags, *flags, "--max-depth", 1)
        second = cli("resume", "run.db", "--max-depth", 9, "--json")
    assert triples("run.db") == triples_of(CURIE)
    assert len(model.received) == second.json["requests"] + len(said)
    for words, note in zip(said, second.json["notes"], strict=True):
        assert words in note
        assert (first.err + second.err).count(words) == 1


@pytest.mark.parametrize(
    ("lacks", "said"),
    [
        (["temperature"], ["takes no temperature"]),
        (["json_schema"], ["refuses a JSON schema"]),
        (["response_format", "temperature"], ["JSON schema", "no temperature", "JSON mode"]),
    ],
)
def test_where_openrouter_does_not_say_what_it_lacks_no_more_is_dropped(lacks, said):
    script = refusing(
        "No endpoints found that can handle the requested parameters.",
        status=404,
        when=lambda body: any(f'"{name}"' in json.dumps(body) for name in lacks),
    )
    with Model(script) as model:
        info = lmkb.crawl("Marie Curie", "run.db", model="openrouter/a", base_url=model.base_url)
    assert info.triples == 16
    assert all(words in note for words, note in zip(said, info.notes, strict=True))


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: completion(text, message={"content": text, "reasoning_content": "[1]"}),
        lambda text: completion(f"Let me see.</think>{text}"),
        lambda text: completion(text, message={"content": [{"type": "text", "text": text}]}),
        lambda text: Response("\n\n\n" + json.dumps(completion(text))),
        lambda text: {"choices": [{"message": {"content": text}}], "usage": None},
    ],
)
def test_the_shapes_that_compatible_servers_send(dress):
    with Model(lambda body: dress(KNOWS(body))) as model:
        info = lmkb.crawl("Marie Curie", "run.db", **model.settings)
    assert triples("run.db") == triples_of(CURIE)
    assert info.input_tokens > 0


def test_log_probabilities_give_confidence_even_where_tokens_split_a_character():
    text = '{"facts": [{"predicate": "in", "object": "Łódź", "is_ne": false}]}'
    data = text.encode()
    cut = data.index("Ł".encode())
    pieces = [(data[:cut], 0), (data[cut : cut + 1], math.log(0.5)), (data[cut + 1 :], 0)]
    content = [
        {"token": "?", "bytes": list(piece), "logprob": logprob} for piece, logprob in pieces
    ]
    with Model(lambda body: completion(text, logprobs={"content": content})) as model:
        lmkb.crawl("Ur", "run.db", replies="lean", logprobs=True, **model.settings)
    (fact,) = lmkb.show("run.db", "Ur").facts
    assert 0.49 < fact.confidence < 0.9


def test_anthropic(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-anthropic")
    with Server(lambda sent: anthropic.answer(sent.json, KNOWS)) as server:
        flags = ["--model", "anthropic/claude", "--base-url", server.url, "--price", "1,5,0.1"]
        result = cli(
            "crawl", "Marie Curie", "-o", "a.db", *flags, "--reasoning-effort", "low", "--json"
        )
    assert triples("a.db") == triples_of(CURIE)
    assert result.err.count("takes no temperature") == 1
    first, requests = server.received[0], result.json["requests"]
    assert (first.path, first.headers["Authorization"]) == ("/v1/messages", "Bearer key-anthropic")
    assert set(first.json) == {"model", "max_tokens", "system", "messages", "output_config"}
    assert set(first.json["output_config"]) == {"format", "effort"}
    assert result.json["input_tokens"] == 130 * requests
    assert result.json["cost_usd"] == pytest.approx((110 + 20 * 0.1 + 50 * 5) / 1e6 * requests)


@pytest.mark.parametrize(
    ("trouble", "expected"),
    [
        (anthropic.error(529, "overloaded_error"), {"terminated": True}),
        (anthropic.error(429, "rate_limit_error"), {"terminated": True}),
        (anthropic.message("[]", "schema_enforcement_failed"), {"triples": 16}),
        (anthropic.message("", "refusal"), {"refused": 1}),
        (
            anthropic.error(429, "rate_limit_error", "enforced_spend_limit_reached"),
            {"ending": "paused"},
        ),
        (
            anthropic.error(400, "invalid_request_error", "Your credit balance is too low"),
            {"ending": "paused"},
        ),
        (anthropic.error(401, "authentication_error"), {"ending": "paused"}),
    ],
)
def test_anthropics_errors(trouble, expected):
    def respond(sent):
        return trouble if len(server.received) == 3 else anthropic.answer(sent.json, KNOWS)

    with Server(respond) as server:
        settings = {"model": "anthropic/claude", "base_url": server.url, "concurrency": 1}
        info = lmkb.crawl("Marie Curie", "run.db", **settings)
    assert {key: getattr(info, key) for key in expected} == expected


def test_anthropic_needs_its_key():
    assert "ANTHROPIC_API_KEY" in refusal("crawl", "Ur", "-o", "run.db", "--model", "anthropic/any")
