"""Tokens a second of the embedded model, beside llama.cpp's server with its own defaults.

Both answer the same questions from the same file, four at once. The bare server is the code of
`llama-server` as xllamacpp builds it, so that both have the same processor instructions.
"""

import json
import os
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import xllamacpp

from benchmarks.harness import Result, childrens_time
from lmkb.core.tasks import gather, run_sync
from lmkb.core.threads import model_threads
from lmkb.methods.choice import prompts_for, resolved
from lmkb.methods.fewshot import FewShot
from lmkb.methods.settings import CrawlSettings
from lmkb.models.embedded import CONTEXT_TOKENS, SLOTS
from lmkb.models.embedded.weights import gguf_file
from lmkb.models.session import open_model

SUBJECTS = ("Lake Titicaca", "Ferrari", "Jane Austen", "Angkor Wat")
RELATIONS = ("type", "country", "description", "known for", "related place", "related person")


class Timing(NamedTuple):
    """The tokens that were written, and how long that took, loading included."""

    tokens: int
    processor_seconds: float
    seconds: float

    @property
    def rate(self):
        return self.tokens / self.processor_seconds

    def __str__(self):
        return (
            f"{self.tokens} tokens in {self.processor_seconds:.1f} s of processor time "
            f"and {self.seconds:.1f} s"
        )


def run(scratch):
    settings = resolved(CrawlSettings())
    file = gguf_file(settings.model.removeprefix("local/"))
    os.environ["LMKB_CACHE"] = str(scratch)  # An empty journal, so that every question is sent.
    shots = FewShot(settings, prompts_for(settings))
    unused = dict.fromkeys(("topic", "classes", "subject_class", "parent"))
    subjects = [
        [
            shots.request("elicit", "object", {"subject": s, "relation": r}, tokens=20, **unused)
            for r in RELATIONS
        ]
        for s in SUBJECTS
    ]
    ours = timed(
        lambda: run_sync(through_lmkb(resolved(CrawlSettings(model=f"local/{file}")), subjects))
    )
    yield Result("lmkb", str(ours))
    bare = timed(lambda: through_bare_server(file, subjects))
    yield Result("the bare server", str(bare))
    share = ours.rate / bare.rate
    yield Result("lmkb's share of that rate", f"{share:.0%}", "at least 90%", share >= 0.9)


def timed(work):
    began, spent = time.perf_counter(), time.process_time() + childrens_time()
    tokens = work()
    return Timing(
        tokens, time.process_time() + childrens_time() - spent, time.perf_counter() - began
    )


async def through_lmkb(settings, subjects):
    async with open_model(settings, cache="embedded") as ask:

        async def in_turn(requests):
            return sum([(await ask(request)).usage.output_tokens for request in requests])

        return sum(await gather(map(in_turn, subjects)))


def through_bare_server(file, subjects):
    params = xllamacpp.CommonParams()
    params.model.path, params.hostnames, params.verbosity = str(file), ["127.0.0.1"], 1
    params.n_parallel, params.n_ctx = SLOTS, CONTEXT_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = model_threads()
    server = xllamacpp.Server(params)

    def written(request):
        prompt = "".join(message.content for message in request.messages)
        body = {
            "prompt": prompt,
            "max_tokens": request.max_tokens,
            "stop": request.stop,
            "temperature": 0,
        }
        address = f"{server.listening_address}/v1/completions"
        with urllib.request.urlopen(address, json.dumps(body).encode()) as response:
            return json.load(response)["usage"]["completion_tokens"]

    with ThreadPoolExecutor(SLOTS) as pool:
        return sum(pool.map(lambda requests: sum(map(written, requests)), subjects))
