"""How many requests go to an endpoint at once, and how fast."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lmkb.models.settings import ModelSettings

_LEAST_GAIN = 0.1


class RateLimiter:
    """First come, first served. Concurrency halves under throttling, and grows back by degrees."""

    def __init__(self, capacity: Callable[[], int], settings: ModelSettings) -> None:
        self.capacity = capacity
        self._reduced: float | None = None
        self._reduced_at = 0.0
        self._in_flight = 0
        self._queue, self._freed = asyncio.Lock(), asyncio.Event()
        # Spaced evenly, because a limit per minute may be enforced per second.
        self._seconds_per_request = 60 / (settings.requests_per_minute or math.inf)
        self._seconds_per_token = 60 / (settings.tokens_per_minute or math.inf)
        self._next_request = self._next_token = 0.0

    @asynccontextmanager
    async def turn(self, tokens: int, check: Callable[[], None]) -> AsyncIterator[None]:
        """Wait until a request may go. `check` may raise, before and after, to call it off."""
        async with self._queue:
            check()
            while self._in_flight >= int(self._reduced or self.capacity()):
                self._freed.clear()
                await self._freed.wait()
            while (wait := max(self._next_request, self._next_token) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            check()
            self.hold(self._seconds_per_request)
            self.count_tokens(tokens)
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._freed.set()

    def count_tokens(self, tokens: int) -> None:
        """Put off the next request by the time that these tokens take at the allowed rate."""
        begin = max(self._next_token, time.monotonic())
        self._next_token = begin + max(tokens, 0) * self._seconds_per_token

    def hold(self, seconds: float) -> None:
        """Let no request go for this long."""
        self._next_request = max(self._next_request, time.monotonic() + seconds)

    def slow_down(self, sent_at: float) -> None:
        """Halve the concurrency, unless the throttled request went before it was last halved."""
        if sent_at > self._reduced_at:
            allowed = int(self._reduced or self.capacity())
            self._reduced = max(min(allowed, self._in_flight) / 2, 1)
            self._reduced_at = time.monotonic()

    def speed_up(self) -> None:
        """Give back a little of the concurrency, after a success."""
        if self._reduced:
            raised = self._reduced + max(1 / self._reduced, _LEAST_GAIN)
            self._reduced = raised if raised < self.capacity() else None
