"""Habits of real servers, each in several wordings."""

import gzip
import json
import math
import multiprocessing
import socketserver
import tempfile
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lmkb
from tests.support import anthropic
from tests.support.cli import cli, refusal
from tests.support.habits import (
    Service,
    answers_in,
    at_first_try,
    billed_as,
    cap_of,
    error,
    has_system,
    is_hard,
    own_price,
    refuses,
    reports,
    towns,
)
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Model, Response, Server, asked, completion, knowing

WORLD = towns(13)
SEED = next(iter(WORLD))
BUDGET = {"max_total_tokens": 10**7}


def crawl_whole(*habits, **settings):
    with Service(WORLD, *habits) as service:
        chosen = {**service.settings, "guards": "off", "patience": 8, **settings}
        info = lmkb.crawl(SEED, "run.db", **chosen)
    assert info.terminated
    assert triples("run.db") == triples_of(WORLD)
    return info, service


def cap_above(most):
    return lambda body: (cap_of(body) or 0) > most


@pytest.mark.parametrize(
    "response",
    [
        error(400, "max_tokens: 8192 > 3000, which is the maximum allowed for this model"),
        error(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 3000]"),
        error(
            400,
            "Maximum context length is 3000. You asked 99 in the messages, 8192 in the completion",
        ),
        error(422, "`inputs` tokens + `max_new_tokens` must be <= 3000"),
        error(400, "Input should be less than or equal to 3000", param="max_tokens"),
        error(200, "Values of max_tokens above 3000 are not supported", code="400"),
        Response({"detail": [{"loc": ["body", "max_tokens"], "type": "less_than_equal"}]}, 422),
    ],
)
@pytest.mark.parametrize("chosen", [{"model": "ollama/a"}, {"max_output_tokens": 9000}, BUDGET])
def test_an_output_cap_that_is_too_high_is_lowered_once(response, chosen):
    info, service = crawl_whole(refuses(cap_above(3000), response), **chosen)
    assert len(service.received) <= info.requests + 2
    assert all(map(cap_of, service.bodies))
    assert ["a lower one is sent" in note for note in info.notes] == [True]


def test_a_prompt_that_is_too_long_lowers_no_cap_for_the_others():
    too_long = error(400, "The prompt and max_tokens exceed the context length.")
    with Service(WORLD, refuses(lambda body: asked(body) == "Epic", too_long)) as service:
        chosen = {"max_output_tokens": 2000, "concurrency": 1, "max_depth": 1}
        info = lmkb.crawl(["Epic", SEED], "run.db", **chosen, **service.settings)
    assert (info.failed, info.answered, cap_of(service.bodies[-1])) == (1, 1, 2000)


CREDIT = error(402, "This request requires more credits, or fewer max_tokens.")


def test_credit_that_covers_only_a_lower_cap_is_used():
    crawl_whole(refuses(lambda body: (cap_of(body) or math.inf) > 3000, CREDIT))


@pytest.mark.parametrize("affordable", [0, 300])
def test_credit_that_covers_no_whole_reply_pauses_and_cuts_none(affordable):
    def long(server, body, answer):
        return answer(body, thinking=400)

    poor = refuses(lambda body: (cap_of(body) or math.inf) > affordable, CREDIT)
    with Service(WORLD, poor, long) as service:
        info = lmkb.crawl(SEED, "run.db", **service.settings)
    assert (info.ending, info.failed, "no credit" in info.detail) == ("paused", 0, True)
    with Service(WORLD, long) as service:
        lmkb.resume("run.db", base_url=service.base_url)
    assert triples("run.db") == triples_of(WORLD)


def needs_room(response):
    return refuses(lambda body: is_hard(body) and (cap_of(body) or math.inf) < 5000, response)


@pytest.mark.parametrize(
    "response",
    [
        error(400, "The output token limit was hit while the model was still reasoning."),
        error(422, "Thinking exceeded max_completion_tokens before any answer was written."),
        error(400, "No answer.", code="max_output_tokens_reached", type="incomplete"),
        error(400, "Failed to generate JSON.", failed_generation='{"facts": ['),
    ],
)
def test_an_error_for_a_cap_that_was_used_up_is_asked_again_with_more_room(response):
    assert not crawl_whole(needs_room(response), **BUDGET)[0].notes


def test_the_users_own_cap_is_not_raised_and_the_failure_names_it():
    with Service(WORLD, needs_room(error(400, "max_tokens was reached"))) as service:
        info = lmkb.crawl(SEED, "run.db", max_output_tokens=900, **service.settings)
        assert "--max-output-tokens" in info.failed_by_reason[0].reason
        assert set(map(cap_of, service.bodies)) == {900}
        assert lmkb.resume("run.db", max_output_tokens=6000, retry_failed=True).terminated


def one_at_a_time(response):
    def habit(server, body, answer):
        if server.in_flight > 1:
            return response
        time.sleep(0.01)
        return answer(body)

    return habit


@pytest.mark.parametrize(
    "response",
    [
        error(402, "Your credit balance is reserved by pending requests."),
        error(402, "Payment required.", metadata={"reason": "concurrent_budget"}),
        Response({"error": "Payment required."}, 402, {"retry-after-ms": "20"}),
    ],
)
def test_credit_that_other_requests_hold_is_a_rate_limit(response):
    info, service = crawl_whole(one_at_a_time(response))
    assert len(service.received) > info.requests


@pytest.mark.parametrize(
    "response",
    [
        error(403, "Your plan does not include log probabilities."),
        error(403, "Forbidden.", param="logprobs"),
        error(500, "logprobs is not supported with speculative decoding"),
    ],
)
def test_forbidden_logprobs_do_not_blame_the_key(response):
    info, _ = crawl_whole(refuses(lambda body: "logprobs" in body, response), logprobs=True)
    assert ["no log-probabilities" in note for note in info.notes] == [True]


@pytest.mark.parametrize(
    "response",
    [
        error(400, "System role not supported"),
        error(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
        error(400, "Unsupported value: 'system' with this model.", param="messages[0].role"),
        error(422, "This model does not accept a system prompt."),
        error(400, "Provider returned error", metadata={"raw": "system_instruction is disabled"}),
    ],
)
def test_instructions_move_into_the_users_message(response):
    _, service = crawl_whole(refuses(has_system, response))
    (instructions, task), (both,) = (body["messages"] for body in service.bodies[:2])
    assert both == {"role": "user", "content": f"{instructions['content']}\n\n{task['content']}"}


def test_an_accounts_role_is_not_that_of_a_message():
    with Model(lambda body: error(403, "Your role may not use this model.")) as model:
        assert "refused access" in refusal("crawl", "Ur", "-o", "run.db", *model.flags)
    assert len(model.received) == 1


QUOTED = "Its temperature hit max_tokens; model not found; insufficient credits; flagged schema"


@pytest.mark.parametrize(
    "response",
    [
        error(400, "Please adjust your prompt.", failed_generation=QUOTED),
        error(400, f"Generated JSON does not match the schema: {QUOTED}"),
        error(422, "The model produced invalid output.", output=QUOTED),
        error(500, "Unknown failure.", text=QUOTED),
    ],
)
def test_the_models_text_in_an_error_is_not_taken_for_the_servers(response):
    info, service = crawl_whole(at_first_try(lambda body, answer: response))
    assert len(service.received) > info.requests
    assert not info.notes


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content", "thinking"])
def test_an_answer_in_the_reasoning_is_read(field):
    crawl_whole(answers_in(field))


def test_a_draft_in_the_reasoning_is_no_answer():
    draft = 'Perhaps {"facts": [{"subject": "Ur", "predicate": "in", "object": "Peru"}]}? No.'
    with Model(lambda body: completion("", message={"content": "", "reasoning": draft})) as model:
        assert lmkb.crawl("Ur", "run.db", **model.settings).triples == 0


@pytest.mark.parametrize(("marks", "in_text"), [("{}", False), ("<think>{}</think>", True)])
def test_confidence_comes_from_the_answer_and_not_from_the_thinking(marks, in_text):
    answer = '{"facts": [{"predicate": "in", "object": "Iraq", "is_ne": false}]}'
    thinking = marks.format(f"Perhaps {answer}, then.")
    tokens = [{"token": thinking, "logprob": -3}, {"token": answer, "logprob": math.log(0.8)}]
    text = thinking + answer if in_text else answer
    with Model(lambda body: completion(text, logprobs={"content": tokens})) as model:
        lmkb.crawl("Ur", "run.db", replies="lean", logprobs=True, **model.settings)
    assert lmkb.show("run.db", "Ur").facts[0].confidence == pytest.approx(0.8)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(("status", "encoding"), [(200, None), (200, "gzip"), (502, "gzip")])
def test_a_reply_past_the_limit_is_dropped_and_asked_again(monkeypatch, provider, status, encoding):
    monkeypatch.setattr("lmkb.models.providers.response.MAX_REPLY_BYTES", 100_000)
    dress = completion if provider == "openai" else anthropic.message

    def respond(sent):
        is_first = len(server.received) == 1
        data = json.dumps(dress("[]" if is_first else knowing(CURIE)(sent.json))).encode()
        data = data + b" " * 10**6 if is_first else data
        if encoding:
            headers = {"Content-Encoding": encoding}
            return Response(gzip.compress(data), status if is_first else 200, headers)
        return Response(data)

    with Server(respond) as server:
        lmkb.crawl("Marie Curie", "run.db", model=f"{provider}/a", base_url=server.url)
    assert triples("run.db") == triples_of(CURIE)


@pytest.mark.parametrize(
    "greeting", [b"SSH-2.0-OpenSSH\r\n", b"-ERR unknown\r\n", b"\x15\3\1\0", b""]
)
@pytest.mark.parametrize(
    "flags", [["--model", "openai/a"], ["--model", "anthropic/a", "--batch"]], ids=str
)
def test_a_port_that_does_not_speak_http_is_refused(run, greeting, flags):
    def greet(connection, *_):
        connection.recv(10**6)
        connection.sendall(greeting)

    with socketserver.TCPServer(("127.0.0.1", 0), greet) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}"
        command = "crawl", "Ur", "-o", run, "--force", *flags, "--base-url", address
        try:
            said = refusal(*command, "--patience", 8)
        finally:
            server.shutdown()
    assert address in said
    assert "--base-url" in said
    assert triples(run) == triples_of(CURIE)


@pytest.mark.parametrize(
    "response",
    [
        Response("404 page not found", 404),
        Response({"detail": "Method Not Allowed"}, 405),
        Response({"error": "Unexpected endpoint or method. Returning 200 anyway"}),
        Response({"error": {"message": "Nothing lives here."}}),
        Response({"status": "ok"}),
        Response("<html>Chat</html>"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--batch"]])
def test_an_address_without_v1_gets_a_message_that_suggests_it(response, flags):
    with Server(lambda sent: response) as server:
        model = "--model", "openai/a", "--base-url", server.url, "--patience", 8
        assert f"{server.url}/v1" in refusal("crawl", "Ur", "-o", "run.db", *model, *flags)


def test_an_address_with_v1_gets_no_second_one():
    with Model(lambda body: Response("", 404)) as model:
        assert "may be" not in refusal("crawl", "Ur", "-o", "run.db", *model.flags)
        said = refusal("crawl", "Ur", "-o", "run.db", *model.flags, "--model", "anthropic/a")
    assert said.endswith(f"may be {model.url}.")


@pytest.mark.parametrize(
    ("wrong", "right", "is_wrong"),
    [
        (["--extra", '{"top_q": 1}'], ["--extra", '{"top_p": 1}'], lambda body: "top_q" in body),
        (["--extra", '{"top_q": 1}'], ["--extra", "{}"], lambda body: "top_q" in body),
        (["--temperature", 0], ["--temperature", 1], lambda body: body["temperature"] != 1),
    ],
)
def test_a_refused_setting_can_be_mended_until_the_run_holds_a_reply(wrong, right, is_wrong):
    with Service(CURIE, refuses(is_wrong, error(400, "Bad request."))) as service:
        cli("crawl", "Marie Curie", "-o", "run.db", *service.flags, *wrong, status=1)
        assert cli("resume", "run.db", *right, "--json").json["terminated"]
        assert "cannot change" in refusal("resume", "run.db", *wrong)
    assert triples("run.db") == triples_of(CURIE)


MIXABLE = {
    "no temperature": refuses(lambda body: "temperature" in body, error(400, "No temperature.")),
    "no system role": refuses(has_system, error(400, "System messages are not allowed.")),
    "no logprobs": refuses(lambda body: "logprobs" in body, error(403, "No logprobs for you.")),
    "short context": refuses(cap_above(7000), error(400, "max_tokens must be at most 7000")),
    "cap as error": refuses(
        lambda body: is_hard(body) and (cap_of(body) or math.inf) < 1500,
        error(400, "Ran out of output tokens."),
    ),
    "held credit": one_at_a_time(error(402, "Wait for your other requests.")),
    "failed generation": at_first_try(lambda *_: error(400, "No.", failed_generation=QUOTED)),
    "dropped connection": at_first_try(lambda *_: None),
    "billed without choices": at_first_try(billed_as(200, choices=[])),
    "billed error": at_first_try(billed_as(500, error="Oh no.")),
    "answer in reasoning": answers_in("reasoning"),
    "no output usage": reports(lambda usage: usage | {"completion_tokens": -1}),
    "own price": own_price(lambda cost: {"cost": cost}),
}


@settings(max_examples=6)
@given(
    mix=st.fixed_dictionaries(dict.fromkeys(MIXABLE, st.booleans())),
    kills=st.sets(st.integers(1, 13), min_size=1, max_size=2),
    chosen=st.sampled_from([{}, {"max_cost": 50}, {"model": "vllm/a", "lockstep": True}]),
)
def test_any_mix_of_habits_and_kills_ends_with_the_triples_of_a_clean_crawl(mix, kills, chosen):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        ["pytest", "lmkb.jobs.crawl", "lmkb.jobs.resume", "lmkb.models.providers.openai"]
    )
    due, lock = sorted(kills), threading.Lock()

    def killing(server, body, answer):
        with lock:
            if due and len(server.received) >= due[0] and process not in killed:
                killed.append(process)
                due.pop(0)
                process.kill()
        return answer(body)

    habits = [habit for name, habit in MIXABLE.items() if mix[name]]
    with Service(WORLD, killing, *habits) as service, tempfile.TemporaryDirectory() as folder:
        run, killed = Path(folder, "run.db"), []
        chosen = {**service.settings, "logprobs": True, "price": "1,1", "patience": 10, **chosen}
        process = processes.Process(target=lmkb.crawl, args=(SEED, run), kwargs=chosen)
        while True:
            with lock:
                process.start()
            process.join()
            if process not in killed:
                break
            process = processes.Process(target=lmkb.resume, args=(run,))
        assert killed
        assert process.exitcode == 0
        assert triples(run) == triples_of(WORLD)
