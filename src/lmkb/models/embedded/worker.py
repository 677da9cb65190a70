"""The process that prepares a model and serves it on loopback.

It reads its order from standard input and reports on standard output, a line of JSON each. It
ends when standard input closes, which the system sees to even if its parent is killed.
"""

import json
import logging
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lmkb.core import progress
from lmkb.core.errors import InputError
from lmkb.core.wording import listed
from lmkb.models.embedded import CONTEXT_TOKENS, SLOTS
from lmkb.models.embedded.weights import gguf_file

log = logging.getLogger("lmkb")

_SECONDS_TO_TIDY = 0.5
_AS_MANY_AS_FIT = -1


def main() -> None:
    """Prepare the model that was ordered, and serve it."""
    order = json.loads(sys.stdin.readline())
    progress.display.set(_reported_step)
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    saved_slots = tempfile.mkdtemp(prefix="lmkb-")
    threading.Thread(target=_end_with_parent, args=(saved_slots,), daemon=True).start()
    try:
        server = _serve(gguf_file(order["name"]), order["key"], order["threads"], saved_slots)
        _report(address=server.listening_address)
        threading.Event().wait()
    except InputError as error:
        _report(error=str(error))
    except KeyboardInterrupt:
        pass
    _end(saved_slots)


def _end_with_parent(saved_slots: str) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGINT)  # lets a download or conversion remove its draft
    time.sleep(_SECONDS_TO_TIDY)
    _end(saved_slots)


def _end(saved_slots: str) -> None:
    shutil.rmtree(saved_slots, ignore_errors=True)
    os._exit(0)  # an orderly exit would wait for the reply under way


class _Notes(logging.Handler):
    """Passes what is logged here on to the parent."""

    def emit(self, record: logging.LogRecord) -> None:
        _report(note=record.getMessage())


def _report(**event: Any) -> None:
    with suppress(BrokenPipeError):
        print(json.dumps(event), flush=True)


@contextmanager
def _reported_step(description: str, total: int | None, unit: str) -> Iterator[progress.Advance]:
    _report(step=[description, total, unit])
    yield lambda count: _report(advance=count)
    _report(done=True)


def _serve(model: Path, key: str, threads: int, saved_slots: str) -> Any:
    # Threads that spin for long while they wait are ruinous when other programs share the cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.hostnames, params.api_keys = ["127.0.0.1"], [key]
    params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
    params.n_parallel, params.n_ctx = SLOTS, CONTEXT_TOKENS
    params.kv_unified = True
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    # `Slots` keeps the prefixes, in place of the server's own cache.
    params.slot_save_path = saved_slots + os.sep
    params.cache_ram_mib, params.cache_idle_slots = 0, False
    params.default_template_kwargs = {"enable_thinking": "false"}
    params.verbosity = 1
    # With flash attention, a reply depends on how much of its prompt was cached.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    if gpus := _gpus(xllamacpp.get_device_info()):
        params.n_gpu_layers, params.fit_params = _AS_MANY_AS_FIT, True
        log.info(f"The embedded model runs on {listed(gpus)}.")
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise InputError(
            f"llama.cpp cannot load {model}, which is damaged, too large or of an unknown kind: "
            "fetch it again, or choose another model."
        ) from None


def _gpus(devices: list[dict[str, Any]]) -> list[str]:
    """llama.cpp lists only the devices that it was built for."""
    return [each["description"] for each in devices if each["type"].name.endswith("GPU")]


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
