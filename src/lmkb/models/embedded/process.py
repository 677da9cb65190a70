"""Starting and stopping the worker process, and passing on its progress."""

import asyncio
import json
import logging
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, suppress
from typing import IO, cast

from lmkb.core import progress
from lmkb.core.errors import InputError
from lmkb.core.threads import model_threads

log = logging.getLogger(__name__)

_SECONDS_TO_END = 1


class Worker:
    """A model's server. Being a process, it can be ended at once, whatever it is doing."""

    def __init__(self, name: str) -> None:
        self.key = secrets.token_urlsafe()
        self._name = name
        order = {"name": name, "key": self.key, "threads": model_threads()}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lmkb.models.embedded.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0 if os.name == "posix" else None,  # Ctrl-C is for the parent to handle
        )
        self._orders = cast(IO[bytes], self._process.stdin)
        self._events = cast(IO[bytes], self._process.stdout)
        self._orders.write(json.dumps(order).encode() + b"\n")
        self._orders.flush()

    async def address(self) -> str:
        """Wait until the model is served."""
        with ExitStack() as step:
            while line := await asyncio.to_thread(self._events.readline):
                match json.loads(line) if line.startswith(b"{") else None:
                    case {"step": [description, total, unit]}:
                        advance = step.enter_context(progress.step(description, total, unit))
                    case {"advance": count}:
                        advance(count)
                    case {"done": _}:
                        step.close()
                    case {"note": note}:
                        log.info(note)
                    case {"error": message}:
                        raise InputError(message)
                    case {"address": str(address)}:
                        return address
        raise InputError(
            f"llama.cpp ended while loading {self._name} (status {self._process.wait()}): "
            "check the model's files and the free memory."
        )

    def end(self) -> None:
        """Ask the process to end, and then kill it."""
        with suppress(BrokenPipeError, subprocess.TimeoutExpired):
            self._orders.close()
            self._process.wait(_SECONDS_TO_END)
        self._process.kill()
        self._process.wait()
        self._events.close()
