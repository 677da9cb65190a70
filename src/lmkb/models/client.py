"""Requests to one endpoint, each within its deadline and the rate limits, and retried."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from lmkb.core.errors import Paused
from lmkb.core.exchange import Reply
from lmkb.models.budget import Budget
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Call, Provider
from lmkb.models.rate_limiter import RateLimiter
from lmkb.models.retry import RateLimited, RetryableError, RetryPolicy, deadline
from lmkb.models.settings import ModelSettings
from lmkb.models.sizes import usual_input

_REPLIES_TO_AVERAGE = 10
_FAILURES_OF_A_TRIAL = 4


class EndpointClient:
    """Sends calls to an open provider. Once one call has met a pause, no other is sent."""

    def __init__(
        self,
        endpoint: Endpoint,
        provider: Provider,
        limiter: RateLimiter,
        budget: Budget,
        settings: ModelSettings,
    ) -> None:
        self.endpoint, self.provider, self.limiter = endpoint, provider, limiter
        server = settings.cluster or endpoint.address or endpoint.model
        self.retries = RetryPolicy(
            server, settings.patience, drops_requests=True, on_retry=self._note_failure
        )
        self._budget, self._timeout = budget, settings.timeout or endpoint.spec.timeout
        self._usual_seconds = 0.0
        self._paused: Paused | None = None
        self._failures = 0
        self._trial: asyncio.Event | None = None

    @asynccontextmanager
    async def alone_at_first(self) -> AsyncIterator[None]:
        """Let one request go at a time, until one has had a reply or has proved hopeless."""
        while self._trial:
            await self._trial.wait()
        if self.retries.successes or self._failures >= _FAILURES_OF_A_TRIAL:
            yield
            return
        self._trial = asyncio.Event()
        try:
            yield
        finally:
            self._end_trial()

    async def send(self, call: Call) -> Reply:
        """The reply, after as many attempts as it takes."""
        # Providers charge the rate limit for the output cap, whatever is used of it.
        tokens = max(usual_input(call.request), call.max_tokens or 0)
        turn = partial(self.limiter.turn, tokens, self._check_worth_sending)
        try:
            reply = await self.retries.run(partial(self._attempt, call), turn)
        except Paused as pause:
            self._paused = pause
            raise
        if reply.usage:
            self.limiter.count_tokens(reply.usage.total_tokens - tokens)
        return reply

    async def _attempt(self, call: Call) -> Reply:
        began = time.monotonic()
        try:
            async with deadline(self._timeout):
                reply = await self.provider.send(call)
        except RateLimited:
            self.limiter.slow_down(began)
            raise
        self.limiter.speed_up()
        replies = min(self.retries.successes + 1, _REPLIES_TO_AVERAGE)
        self._usual_seconds += (time.monotonic() - began - self._usual_seconds) / replies
        return reply

    def _check_worth_sending(self) -> None:
        if self._paused:
            raise self._paused
        self._budget.check_time(self._usual_seconds)

    def _end_trial(self) -> None:
        if self._trial:
            self._trial.set()
            self._trial = None

    def _note_failure(self, error: RetryableError, delay: float) -> None:
        self._failures += 1
        if self._failures >= _FAILURES_OF_A_TRIAL:
            self._end_trial()
        if error.wait is not None:
            self.limiter.hold(min(error.wait, delay))
