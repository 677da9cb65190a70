import json
import threading

import pytest

import lmkb
from tests.support.batches import AnthropicBatches, OpenAIBatches
from tests.support.cli import cli, refusal, spawn
from tests.support.runs import CURIE, triples, triples_of
from tests.support.servers import Response, knowing, wait_until

CRAWL = ["crawl", "Marie Curie", "-o", "run.db", "--batch", "--poll", 0.01, "--price", "2,8"]


@pytest.fixture(params=[OpenAIBatches, AnthropicBatches])
def server(request):
    with request.param(knowing(CURIE)) as server:
        yield server


def assert_whole_and_paid_once(server):
    info = lmkb.info("run.db")
    assert (info.terminated, info.open_batches) == (True, 0)
    assert triples("run.db") == triples_of(CURIE)
    assert len(set(map(json.dumps, server.billed))) == len(server.billed) == info.requests


def test_all_that_is_ready_goes_in_one_batch_at_half_price(server):
    assert "batch discount" in cli(*CRAWL, *server.flags).out
    assert_whole_and_paid_once(server)
    assert len(server.batches) == 7
    info = lmkb.info("run.db")
    assert info.cost_usd == pytest.approx((info.input_tokens * 2 + info.output_tokens * 8) / 2e6)


def test_batches_replace_an_earlier_run_with_force(server, run):
    cli(*CRAWL, *server.flags, "--force")
    assert_whole_and_paid_once(server)
    assert [path.name for path in run.parent.iterdir()] == ["run.db"]


@pytest.mark.parametrize("fate", ["errored", "expired", "canceled"])
def test_only_the_lines_without_a_result_are_sent_again(server, fate):
    server.fate = lambda batch, line: fate if batch in (0, 3) and line < 2 else "succeeded"
    cli(*CRAWL, *server.flags)
    assert_whole_and_paid_once(server)


def test_a_line_that_always_fails_is_given_up(server):
    server.fate = lambda batch, line: "errored"
    assert cli(*CRAWL, *server.flags, "--json", status=1).json["failed"] == 1


def test_a_full_queue_splits_the_batch(server):
    server.queue_limit = 1
    cli(*CRAWL, *server.flags)
    assert_whole_and_paid_once(server)


def test_batches_keep_within_the_limit_on_size(server, monkeypatch):
    monkeypatch.setattr("lmkb.models.batches.batcher.MAX_BYTES", 100)
    cli(*CRAWL, *server.flags)
    assert len(server.batches) == len(server.billed)
    assert_whole_and_paid_once(server)


def test_a_creation_whose_answer_is_lost_is_not_repeated(server):
    server.after_create = lambda response: None if len(server.batches) in (2, 3) else response
    cli(*CRAWL, *server.flags)
    assert_whole_and_paid_once(server)


def test_a_kill_before_the_batchs_id_is_known_costs_nothing(server):
    killed = threading.Event()
    server.after_create = lambda response: killed.wait(120) if server.batches[2:] else response
    crawl = spawn(*CRAWL, *server.flags)
    wait_until(lambda: len(server.batches) == 3)
    crawl.kill()
    crawl.communicate()
    server.after_create = lambda response: response
    killed.set()
    assert lmkb.info("run.db").open_batches == 1
    cli("resume", "run.db")
    assert_whole_and_paid_once(server)


def test_an_open_batch_waits_for_tomorrow(server):
    server.ready = False
    info = cli(*CRAWL, *server.flags, "--max-time", 3, "--json", status=1).json
    assert (info["ending"], info["open_batches"]) == ("limit", 1)
    server.ready = True
    cli("resume", "run.db", "--max-time", "1h")
    assert_whole_and_paid_once(server)


def refuse(server, when, status):
    usual = server.respond
    server.respond = lambda sent: Response({"error": {}}, status) if when(sent) else usual(sent)
    return usual


def test_no_batch_follows_one_that_could_not_be_collected(server):
    seeds = [f"Seed {number}" for number in range(60)]
    usual = refuse(server, lambda sent: sent.method == "GET", 500)
    cli(*CRAWL, *seeds, *server.flags, "--max-cost", 0.04, "--patience", 0.2, status=1)
    assert len(server.batches) == 1
    before = len(server.received)
    cli("resume", "run.db", status=1)
    assert len(server.received) - before < 40
    server.respond = usual
    assert lmkb.resume("run.db").cost_usd <= 0.04


def test_a_wrong_key_leaves_the_old_output_alone(server, run):
    refuse(server, lambda sent: True, 401)
    assert "refused access" in refusal(*CRAWL, *server.flags, "--force")
    assert triples(run) == triples_of(CURIE)


def test_a_batch_that_the_provider_has_lost_can_be_abandoned(server):
    refuse(server, lambda sent: sent.path.endswith("batches/0"), 404)
    assert "--abandon-batches" in cli(*CRAWL, *server.flags, status=1).err
    assert "without --cluster" in refusal("resume", "run.db", "--no-batch", "--cluster", "local:1")
    assert cli("resume", "run.db", "--abandon-batches", "--json").json["terminated"]


def test_results_that_are_no_longer_kept_are_asked_for_again():
    with AnthropicBatches(knowing(CURIE)) as server:
        refuse(server, lambda sent: sent.path.endswith("batches/0/results"), 404)
        assert cli(*CRAWL, *server.flags, "--json").json["terminated"]
    assert server.billed[0] == server.billed[1]
    assert triples("run.db") == triples_of(CURIE)


def test_a_batch_refused_for_one_line_fails_only_that_line():
    with OpenAIBatches(knowing(CURIE)) as server:
        usual = server.finish
        refused = {"status": "failed", "errors": {"data": [{"line": 2, "message": "Bad line."}]}}
        server.finish = lambda lines: usual(lines) if server.batches else refused
        info = cli(*CRAWL, "Zork", *server.flags, "--json").json
    assert (info["failed"], info["triples"]) == (1, 16)


def test_a_cost_cap_holds(server):
    seeds = [f"Seed {number}" for number in range(60)]
    info = cli(*CRAWL, *seeds, *server.flags, "--max-cost", 0.012, "--json").json
    assert info["ending"] == "limit"
    assert 0.008 < info["cost_usd"] <= 0.012
    assert info["requests"] == len(server.billed)


def damage_results(server, batch, change):
    """Pass the lines of one batch's results through `change`."""
    usual = server.respond

    def respond(sent):
        response = usual(sent)
        if not sent.path.endswith(("/content", "/results")) or len(server.batches) != batch:
            return response
        return "\n".join(change(getattr(response, "body", response).splitlines()))

    server.respond = respond


def without_field(line, *names):
    return json.dumps({key: value for key, value in json.loads(line).items() if key not in names})


@pytest.mark.parametrize(
    "damaged",
    [
        lambda line: line[:40],
        lambda line: "",
        lambda line: "[null]",
        lambda line: "[" * 10_000,
        lambda line: without_field(line, "custom_id"),
        lambda line: without_field(line, "response", "result"),
        lambda line: " " * 300_000 + "x" + line,
    ],
)
def test_a_bad_line_is_charged_and_sent_again_and_the_others_count(server, monkeypatch, damaged):
    monkeypatch.setattr("lmkb.models.batches.results.MAX_REPLY_BYTES", 100_000)
    damage_results(server, 3, lambda lines: [lines[0], damaged(lines[1]), *lines[2:]])
    info = cli(*CRAWL, *server.flags, "--json").json
    assert triples("run.db") == triples_of(CURIE)
    assert len(set(map(json.dumps, server.billed))) + 1 == len(server.billed) == info["requests"]
    assert info["output_tokens"] == 50 * len(server.billed)


def test_results_are_read_no_further_than_the_limit_on_waste(server, monkeypatch):
    monkeypatch.setattr("lmkb.models.batches.results._MOST_WASTE", 100_000)
    damage_results(server, 3, lambda lines: [lines[0], *[""] * 200, *lines[1:]])
    cli(*CRAWL, *server.flags)
    assert triples("run.db") == triples_of(CURIE)
    assert len(server.billed) - len(set(map(json.dumps, server.billed))) == 2


@pytest.mark.parametrize(
    ("is_refused", "words"),
    [
        (lambda body: "temperature" in body, "Only the default temperature is supported."),
        (lambda body: body["messages"][0]["role"] == "system", "System role not supported."),
        (lambda body: body["max_tokens"] > 5000, "max_tokens is too large."),
    ],
)
@pytest.mark.parametrize("as_a_whole", [False, True])
def test_a_refusal_costs_one_batch_even_if_a_later_start_collects_it(is_refused, words, as_a_whole):
    def finish(lines):
        if not is_refused(lines[0]["body"]):
            return usual(lines)
        refused.append(lines)
        if as_a_whole:
            return {"status": "failed", "errors": {"data": [{"line": 1, "message": words}]}}
        response = {"status_code": 400, "body": {"error": {"message": words}}}
        rows = [json.dumps({"custom_id": x["custom_id"], "response": response}) for x in lines]
        return {"status": "completed", "error_file_id": server.store("\n".join(rows))}

    with OpenAIBatches(lambda body: "[]") as server:
        usual, server.finish, refused = server.finish, finish, []
        answering = refuse(server, lambda sent: sent.path.endswith("batches/0"), 404)
        cli(*CRAWL, "Ur", *server.flags, "--max-output-tokens", 8000, status=1)
        server.respond = answering
        assert lmkb.resume("run.db").empty == 2
    assert len(refused) == 1
