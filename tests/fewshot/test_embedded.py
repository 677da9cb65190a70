"""These run the real 135M model, which the first run downloads."""

import asyncio
import hashlib
import json
import signal
from pathlib import Path

import psutil
import pytest
from gguf import GGUFReader
from huggingface_hub import hf_hub_download

import lmkb
from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Message, Request
from lmkb.models.embedded.convert import DESCRIPTION_FILES
from lmkb.models.embedded.provider import EmbeddedProvider, _reply
from lmkb.models.embedded.weights import gguf_file
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Call
from tests.support.checkpoints import random_checkpoint
from tests.support.cli import cli, refusal, spawn
from tests.support.servers import Response, Server, wait_until

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITALS = "Spain: Madrid\nItaly: Rome\nFrance:"


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("LMKB_THREADS", "1")


@pytest.fixture
def folder():
    Path("model").mkdir()
    for file in (*DESCRIPTION_FILES, "model.safetensors"):
        Path("model", file).symlink_to(hf_hub_download(TINY, file))
    return Path("model")


@pytest.fixture
def hub(monkeypatch):
    """A stand-in for the hub, whose repository `a/b` holds `hub.files`."""

    def respond(received):
        if received.path.startswith("/api/models/a/b/tree"):
            return [
                {"type": "file", "path": name, "size": 25 * 10**8, "oid": "0"}
                for name in server.files
            ]
        if (data := server.files.get(received.path.rpartition("/")[2])) is None:
            return Response("", 404, {"X-Error-Code": "RepoNotFound"})
        headers = {"X-Repo-Commit": "1" * 40, "ETag": hashlib.sha256(data).hexdigest()}
        if received.method == "HEAD":
            return Response(b"", headers={**headers, "Content-Length": len(data)})
        return Response(data, headers=headers)

    with Server(respond) as server:
        server.files = {}
        monkeypatch.setattr(
            server.RequestHandlerClass, "do_HEAD", server.RequestHandlerClass.answer, raising=False
        )
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(Path("hub").resolve()))
        yield server


def call(text, cap=12, **request):
    """As in a few-shot prompt, the lines before the last are a message of their own."""
    examples, end, question = text.rpartition("\n")
    shared = [Message("system", examples + end)] if examples else []
    request = Request("elicit", (*shared, Message("user", question)), **request)
    return Call(request, 0, cap, logprobs=True)


def answers(name, *calls):
    async def work():
        provider = EmbeddedProvider(Endpoint("local", name))
        await provider.open()
        try:
            return await asyncio.gather(*map(provider.send, calls), return_exceptions=True)
        finally:
            await provider.close()

    return asyncio.run(work())


def crawl_refusal(name):
    message = refusal("crawl", "Paris", "-o", "run.db", "--model", f"local/{name}")
    assert not Path("run.db").exists()
    return message


def worker_of(process):
    wait_until(psutil.Process(process.pid).children)
    return psutil.Process(process.pid).children()[0]


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_crawl_gives_facts_with_confidences_and_no_noise(real_cache, capfd):
    lmkb.crawl("Marie Curie", "run.db", model=f"local/{TINY}", max_subjects=1, replies="lines")
    facts = lmkb.show("run.db", "Marie Curie").facts
    assert facts[0].predicate == "instanceOf"
    assert len(facts) >= 3
    assert all(0 < fact.confidence <= 1 for fact in facts)
    assert {fact.is_entity for fact in facts} == {True, False}
    assert capfd.readouterr() == ("", "")


def test_by_default_each_fact_is_asked_for_alone_and_held_to_a_floor(real_cache):
    info = lmkb.crawl("Paris", "run.db", model=f"local/{TINY}", max_subjects=1)
    paris, floor = lmkb.show("run.db", "Paris"), info.settings["min_confidence"]
    assert ("country", "France") in [(fact.predicate, fact.object) for fact in paris.facts]
    assert max(x.confidence for x in paris.rejected) < floor
    assert floor <= min(x.confidence for x in paris.facts)
    assert lmkb.resume("run.db", min_confidence=0).triples == len(paris.facts + paris.rejected)


def test_requests_at_once_read_their_shared_prefix_once(real_cache):
    examples = "Spain: Madrid\nItaly: Rome\nPeru: Lima\n" * 4
    capitals = {"France": "Paris", "Japan": "Tokyo", "Greece": "Athens", "Russia": "Moscow"}
    calls = [call(f"{examples}{name}:", 4, completion=True, stop=("\n",)) for name in capitals]
    replies = answers(TINY, *calls)
    assert [reply.text.strip() for reply in replies] == list(capitals.values())
    read = sorted(reply.usage.input_tokens - reply.usage.cached_tokens for reply in replies)
    assert read[-2] < 5 < 40 < read[-1]


def test_a_converted_folder_serves_every_kind_of_request(folder):
    number = {"type": "integer", "minimum": 1, "maximum": 9}
    schema = {"type": "object", "properties": {"n": number}, "required": ["n"]}
    stopped, cut, chosen, shaped, too_long = answers(
        str(folder),
        call(CAPITALS, completion=True, stop=("\n",)),
        call(CAPITALS, 3, completion=True),
        call("Well?", grammar='root ::= "ja" | "nein"'),
        call("A number, in JSON.", 40, schema={**schema, "additionalProperties": False}),
        call("Well? " * 5000),
    )
    assert (stopped.text, stopped.finish) == (" Paris", "stop")
    assert (cut.finish, cut.usage.output_tokens) == ("length", 3)
    assert cut.usage.cached_tokens or stopped.usage.cached_tokens
    assert chosen.text in ("ja", "nein")
    assert json.loads(shaped.text)["n"] in range(1, 10)
    for reply in (stopped, cut, chosen, shaped):
        assert "".join(token.text for token in reply.tokens) == reply.text
    assert isinstance(too_long, RequestFailed)
    assert "shorten it" in str(too_long)


def test_a_cached_model_starts_without_the_hub(real_cache, request):
    gguf_file(TINY)
    hub = request.getfixturevalue("hub")
    (reply,) = answers(TINY, call(CAPITALS, 1, completion=True))
    assert (reply.text, hub.received) == (" Paris", [])


def test_of_a_repository_of_gguf_files_the_four_bit_one_is_taken(hub):
    hub.files = {name: f"GGUF {name}".encode() for name in ("m-F16.gguf", "m-Q4_K_M.gguf")}
    for name, file in [("a/b", "m-Q4_K_M.gguf"), ("a/b/m-F16.gguf", "m-F16.gguf")]:
        assert "llama.cpp cannot load" in crawl_refusal(name)
        assert gguf_file(name).read_bytes() == hub.files[file]


def test_the_size_of_a_download_is_said_first_and_once(hub, monkeypatch):
    hub.files = {"m.gguf": b"GGUF"}
    command = ("crawl", "Paris", "-o", "run.db", "--model", "local/a/b")
    assert cli(*command, status=2).err.startswith("a/b is a download of 2.5 GB")
    monkeypatch.setenv("LMKB_CACHE", "another")
    assert "is a download" not in cli(*command, status=2).err


@pytest.mark.parametrize(
    ("architecture", "splitting", "pre_tokenizer"),
    [("smollm3", ["Split", "ByteLevel"], "smaug-bpe"), ("granite", ["ByteLevel"], "refact")],
)
def test_other_families_are_converted_to_what_llama_cpp_runs(
    architecture, splitting, pre_tokenizer
):
    folder = random_checkpoint(Path("random"), architecture, splitting)
    fields = {k: x.contents() for k, x in GGUFReader(gguf_file(str(folder))).fields.items()}
    assert fields["general.architecture"] == architecture
    assert fields["tokenizer.ggml.pre"] == pre_tokenizer
    assert fields["tokenizer.chat_template"] == (folder / "chat_template.jinja").read_text()
    if architecture == "granite":
        scales = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")
        assert [fields[f"granite.{name}"] for name in scales] == [0.125, 12, 0.25, 8]
    (reply,) = answers(str(folder), call("Well?", grammar='root ::= "ja" | "nein"'))
    assert reply.text in ("ja", "nein")


def test_long_prompts_take_turns_in_the_room_that_the_slots_share():
    folder = random_checkpoint(Path("random"), "granite", ["ByteLevel"])
    sizes = {"c": 1100, "d": 1100, "e": 1100, "f": 3800, "g": 2500, "h": 2500, "i": 10}
    calls = [
        call(letter * size, 4, completion=True, grammar='root ::= "ja"')
        for letter, size in sizes.items()
    ]
    assert [reply.text for reply in answers(str(folder), *calls)] == ["ja"] * len(sizes)


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub):
    hub.files = {"config.json": b'{"model_type": "bert"}', "model.safetensors": b"x"}
    assert "architecture bert" in crawl_refusal("a/b")
    assert not any("safetensors" in received.path for received in hub.received)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no/such-model", "check the name"),
        ("missing.gguf", "no file or folder"),
        ("notes.txt", "not a GGUF file"),
        (".", "no readable config.json"),
    ],
)
def test_what_is_no_model_is_refused(hub, name, cause):
    Path("notes.txt").write_text("hello")
    assert cause in crawl_refusal(name)


def test_damaged_weights_leave_nothing_in_the_cache(folder, monkeypatch):
    monkeypatch.setenv("LMKB_CACHE", "cache")
    (folder / "model.safetensors").unlink()
    (folder / "model.safetensors").write_bytes(b"half a download")
    assert "damaged" in crawl_refusal(folder)
    assert {path.suffix for path in Path("cache/models").iterdir()} <= {".lock"}


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_model_ends_with_the_crawl(real_cache, stop, status):
    gguf_file(TINY)
    with spawn("crawl", "Paris", "-o", "run.db", "--model", f"local/{TINY}") as crawl:
        worker = worker_of(crawl)
        wait_until(lambda: psutil.CONN_ESTABLISHED in {c.status for c in worker.net_connections()})
        assert {each.laddr.ip for each in worker.net_connections()} == {"127.0.0.1"}
        crawl.send_signal(stop)
        assert crawl.wait(60) == status
    wait_until(lambda: has_ended(worker), 30)


def test_ctrl_c_during_the_conversion_leaves_no_half_made_model(folder, monkeypatch):
    monkeypatch.setenv("LMKB_CACHE", "cache")
    with spawn("crawl", "Paris", "-o", "run.db", "--model", f"local/{folder}") as crawl:
        worker = worker_of(crawl)
        wait_until(lambda: any(Path("cache").glob("models/*.lock")))
        crawl.send_signal(signal.SIGINT)
        assert crawl.wait(60) == 130
    assert has_ended(worker)
    assert not any(Path("cache").glob("models/*.gguf"))


@pytest.mark.parametrize(
    ("choice", "tokens", "text"),
    [
        ({"message": {"content": "\nUr; Uruk"}}, ["Ur", ";", " Uruk"], "Ur; Uruk"),
        ({"text": " Washington, D.C."}, [" Washington", ",", " D", ".C"], " Washington, D.C."),
    ],
)
def test_a_reply_keeps_its_probabilities_where_smollm3_has_no_token_for_an_end(
    choice, tokens, text
):
    scored = {"content": [{"token": token, "logprob": -1.0} for token in tokens]}
    usage = {
        "prompt_tokens": 1,
        "completion_tokens": 1,
        "prompt_tokens_details": {"cached_tokens": 0},
    }
    body = {"choices": [choice | {"logprobs": scored, "finish_reason": "stop"}], "usage": usage}
    reply = _reply(body, "any")
    assert reply.text == "".join(token.text for token in reply.tokens) == text
