"""The process that prepares a model and serves it on loopback.

It reads its order from standard input and reports on standard output, a line of JSON each. It
ends when standard input closes, which the system sees to even if its parent is killed.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lmkb.core import progress
from lmkb.core.errors import InputError
from lmkb.models.embedded import CONTEXT_TOKENS, SLOTS
from lmkb.models.embedded.weights import gguf_file

_PROMPT_CACHE_MIB = 1024
_SECONDS_TO_TIDY = 0.5


def main() -> None:
    """Prepare the model that was ordered, and serve it."""
    order = json.loads(sys.stdin.readline())
    progress.display.set(_reported_step)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        server = _serve(gguf_file(order["name"]), order["key"], order["threads"])
        _report(address=server.listening_address)
        threading.Event().wait()
    except InputError as error:
        _report(error=str(error))
    except KeyboardInterrupt:
        pass
    os._exit(0)  # an orderly exit would wait for the reply under way


def _end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGINT)  # lets a download or conversion remove its draft
    time.sleep(_SECONDS_TO_TIDY)
    os._exit(0)


def _report(**event: Any) -> None:
    with suppress(BrokenPipeError):
        print(json.dumps(event), flush=True)


@contextmanager
def _reported_step(description: str, total: int | None, unit: str) -> Iterator[progress.Advance]:
    _report(step=[description, total, unit])
    yield lambda count: _report(advance=count)
    _report(done=True)


def _serve(model: Path, key: str, threads: int) -> Any:
    # Threads that spin for long while they wait are ruinous when other programs share the cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.hostnames, params.api_keys = ["127.0.0.1"], [key]
    params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
    params.n_parallel, params.n_ctx = SLOTS, SLOTS * CONTEXT_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.cache_ram_mib = _PROMPT_CACHE_MIB
    params.verbosity = 1
    # With flash attention, a reply depends on how much of its prompt was cached.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise InputError(
            f"llama.cpp cannot load {model}, which is damaged, too large or of an unknown kind: "
            "fetch it again, or choose another model."
        ) from None


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
