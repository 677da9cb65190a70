"""Snapshots of a running crawl, for whoever wants to show them."""

import asyncio
import time
from collections.abc import Callable
from contextvars import ContextVar

from lmkb.store.run import Run
from lmkb.store.summary import Pulse, take_pulse

watcher: ContextVar[Callable[[Pulse], None] | None] = ContextVar("watcher", default=None)

_SHORTEST_GAP = 0.25
_GAP_PER_SECOND_SPENT = 50


async def report(run: Run) -> None:
    """Runs until it is cancelled. The larger the run, the less often it is counted."""
    while show := watcher.get():
        began = time.thread_time()
        pulse = take_pulse(run)
        gap = (time.thread_time() - began) * _GAP_PER_SECOND_SPENT
        show(pulse)
        await asyncio.sleep(max(gap, _SHORTEST_GAP))
