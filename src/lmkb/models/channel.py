"""Requests to one endpoint: deadlines, retries, and telling a bad request from an outage."""

import asyncio
import math
import random
import time
from dataclasses import dataclass

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.exchange import Reply
from lmkb.core.settings import ModelSettings
from lmkb.models.budget import Budget
from lmkb.models.endpoint import Endpoint
from lmkb.models.gate import Gate
from lmkb.models.provider import (
    Call,
    Passing,
    Provider,
    Throttled,
    TimedOut,
    Unavailable,
    Unreachable,
)
from lmkb.models.sizes import usual_input

ATTEMPTS = 8
_ATTEMPTS_PER_TIMEOUT = 3


def back_off(attempt: int, patience: float) -> float:
    """Seconds to wait, with jitter. By default they double from a quarter up to fifteen."""
    return patience / 8 * 2.0 ** min(attempt - 7, 0) * random.uniform(0.5, 1)


@dataclass(eq=False)
class _Attempts:
    """One request's failures, and when the first and the last were."""

    made: int = 0
    first: float = math.inf
    last: float = math.inf
    strikes: int = 0


class Channel:
    def __init__(
        self,
        endpoint: Endpoint,
        provider: Provider,
        gate: Gate,
        budget: Budget,
        settings: ModelSettings,
    ) -> None:
        self.endpoint, self.provider, self.gate = endpoint, provider, gate
        self._budget, self._patience = budget, settings.patience
        self._deadline = settings.timeout or endpoint.spec.timeout
        self._place = settings.cluster or endpoint.address or endpoint.model
        self.replies = 0
        self._usual_seconds = 0.0
        self._failing_since: float | None = None
        self._failing: set[_Attempts] = set()
        self._just_gave_up = False
        self._last_good_request = -math.inf
        self._paused: Paused | None = None

    async def send(self, call: Call) -> Reply:
        attempts = _Attempts()
        try:
            while True:
                try:
                    return await self._attempt(call)
                except Passing as trouble:
                    await asyncio.sleep(self._wait_or_give_up(trouble, attempts))
        except Paused as pause:
            self._paused = pause
            raise
        finally:
            self._failing.discard(attempts)

    async def _attempt(self, call: Call) -> Reply:
        # Providers charge the rate limit for the output cap, whatever is used of it.
        tokens = max(usual_input(call.request), call.max_tokens or 0)
        async with self.gate.entered(tokens, self._check_worth_sending):
            began = time.monotonic()
            try:
                async with asyncio.timeout(self._deadline):
                    reply = await self.provider.send(call)
            except TimeoutError:
                raise TimedOut(f"no reply within {self._deadline:g} s; see --timeout") from None
            except Throttled:
                self.gate.narrow(began)
                raise
        self.gate.widen()
        if reply.usage:
            self.gate.count_tokens(reply.usage.input_tokens + reply.usage.output_tokens - tokens)
        self.replies += 1
        self._usual_seconds += (time.monotonic() - began - self._usual_seconds) / min(
            self.replies, 10
        )
        self._failing_since, self._just_gave_up = None, False
        self._last_good_request = max(self._last_good_request, began)
        self._failing.clear()
        return reply

    def _check_worth_sending(self) -> None:
        if self._paused:
            raise self._paused
        self._budget.check_time(self._usual_seconds)

    def _wait_or_give_up(self, trouble: Passing, attempts: _Attempts) -> float:
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        self._failing.add(attempts)
        attempts.made += 1
        if isinstance(trouble, Unreachable) and not self.replies and attempts.made > 1:
            raise trouble.from_the_start()
        if self._is_to_blame(trouble, attempts):
            attempts.strikes += _ATTEMPTS_PER_TIMEOUT if isinstance(trouble, TimedOut) else 1
            if attempts.strikes >= ATTEMPTS:
                self._just_gave_up = True
                raise RequestFailed(str(trouble))
        elif now + (trouble.wait or 0) - self._failing_since > self._patience:
            raise Paused(
                f"{self._place} has taken no request for longer than --patience "
                f"{self._patience:g}s allows ({trouble}): try again once it is back."
            )
        if trouble.wait is not None:
            self.gate.hold(min(trouble.wait, self._patience))
        attempts.first, attempts.last = min(attempts.first, now), now
        return back_off(attempts.made, self._patience)

    def _is_to_blame(self, trouble: Passing, attempts: _Attempts) -> bool:
        """Later requests get through, or it fails alone in a way that a request can cause."""
        if isinstance(trouble, Throttled | Unreachable):
            return False
        if isinstance(trouble, Unavailable):
            return self._last_good_request > attempts.last
        alone = len(self._failing) == 1 and self.replies > 0 and not self._just_gave_up
        return alone or self._last_good_request > attempts.first
