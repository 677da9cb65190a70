"""Servers on loopback: any HTTP, a scripted model, and the replay of published runs."""

import json
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[3] / "shared"


@dataclass
class Received:
    method: str
    path: str
    headers: Any
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: Any = ""
    """Bytes and text go as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    """Answers with `respond(Received)`: a Response, a body, or None to drop the connection."""

    request_queue_size = 256
    block_on_close = False

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.received = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        received = Received(self.command, self.path, self.headers, self.read_body())
        self.server.received.append(received)
        response = self.server.respond(received)
        if response is None:
            self.close_connection = True
            return
        if not isinstance(response, Response):
            response = Response(response)
        body, kind = response.body, "text/plain"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        data = body.encode() if isinstance(body, str) else body
        self.send_response(response.status)
        headers = {"Content-Type": kind, "Content-Length": len(data), **response.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = answer  # noqa: N815

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *_):
        pass


def completion(text, finish="stop", usage=(100, 50), **choice):
    """The body of an OpenAI reply, good for chat and for text completion."""
    message = {"role": "assistant", "content": text}
    return {
        "id": "reply",
        "model": "scripted-1",
        "choices": [
            {"index": 0, "message": message, "text": text, "finish_reason": finish, **choice}
        ],
        "usage": usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]},
    }


class Model(Server):
    """An OpenAI-compatible model. `script(body)` gives the reply's text, or as for `Server`."""

    def __init__(self, script):
        super().__init__(self._respond)
        self.script = script
        self.base_url = f"{self.url}/v1"
        self.flags = ["--model", "openai/scripted", "--base-url", self.base_url]
        self.settings = {"model": "openai/scripted", "base_url": self.base_url}

    def _respond(self, received):
        reply = self.script(received.json)
        return completion(reply) if isinstance(reply, str) else reply

    @property
    def bodies(self):
        return [received.json for received in self.received]

    @property
    def subjects(self):
        """What was asked about, in order, leaving out classification."""
        return [asked(body) for body in self.bodies if not classifies(body)]


def asked(body) -> str:
    return body["messages"][-1]["content"] if "messages" in body else body["prompt"]


def classifies(body) -> bool:
    return '"phrases"' in json.dumps(body).replace("\\", "")


def knowing(world):
    """A script that answers GPTKB's requests from a world, as in `runs.small_run`."""

    def script(body):
        if classifies(body):
            rows = [{"phrase": p, "is_ne": p in world} for p in asked(body).split("\n")]
            return json.dumps({"phrases": rows})
        subject = asked(body)
        facts = [{"predicate": p, "object": o} for p, o in world.get(subject, [])]
        if "is_ne" in json.dumps(body):
            return json.dumps({"facts": [{**f, "is_ne": f["object"] in world} for f in facts]})
        return json.dumps({"facts": [{"subject": subject, **fact} for fact in facts]})

    return script


@dataclass
class Replay:
    base_url: str
    seed: str
    expected: dict

    @property
    def flags(self):
        return ["--model", "openai/replay", "--base-url", self.base_url]

    def stats(self):
        with urllib.request.urlopen(self.base_url.removesuffix("v1") + "stats", timeout=30) as page:
            return json.load(page)


@contextmanager
def replay(*options, script="server.py"):
    """Start a server of ../shared/replay with these options."""
    command = [sys.executable, "-B", SHARED / "replay" / script, *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield Replay(**json.loads(server.stdout.readline()))
        finally:
            server.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
