"""How many requests go to an endpoint at once, and how fast."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

_BACK_OFF = 0.5
_LEAST_GAIN = 0.1


class Gate:
    """First come, first served. The width halves under throttling, and grows back by degrees."""

    def __init__(
        self,
        capacity: Callable[[], int],
        requests_per_minute: int | None,
        tokens_per_minute: int | None,
    ) -> None:
        self.capacity = capacity
        self._narrowed: float | None = None
        self._narrowed_at = 0.0
        self._inside = 0
        self._queue, self._left = asyncio.Lock(), asyncio.Event()
        # Spaced evenly, because a limit per minute may be enforced per second.
        self._seconds_per_request = 60 / requests_per_minute if requests_per_minute else 0
        self._seconds_per_token = 60 / tokens_per_minute if tokens_per_minute else 0
        self._next_request = self._next_token = 0.0

    @property
    def width(self) -> int:
        return int(self._narrowed or self.capacity())

    @asynccontextmanager
    async def entered(self, tokens: int, check: Callable[[], None]) -> AsyncIterator[None]:
        """`check` may raise, before and after the wait, to call the request off."""
        async with self._queue:
            check()
            while self._inside >= self.width:
                self._left.clear()
                await self._left.wait()
            while (wait := max(self._next_request, self._next_token) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            check()
            self._next_request = self._next_token = time.monotonic()
            self._next_request += self._seconds_per_request
            self.count_tokens(tokens)
            self._inside += 1
        try:
            yield
        finally:
            self._inside -= 1
            self._left.set()

    def count_tokens(self, tokens: int) -> None:
        if tokens > 0 and self._seconds_per_token:
            begin = max(self._next_token, time.monotonic())
            self._next_token = begin + tokens * self._seconds_per_token

    def hold(self, seconds: float) -> None:
        self._next_request = max(self._next_request, time.monotonic() + seconds)

    def narrow(self, sent_at: float) -> None:
        # The requests that were already under way tell nothing about the new width.
        if sent_at > self._narrowed_at:
            self._narrowed = max(min(self.width, self._inside) * _BACK_OFF, 1)
            self._narrowed_at = time.monotonic()

    def widen(self) -> None:
        if self._narrowed:
            wider = self._narrowed + max(1 / self._narrowed, _LEAST_GAIN)
            self._narrowed = wider if wider < self.capacity() else None
