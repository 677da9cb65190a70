"""The one policy for trying again: how long to wait, and when to give up a request or pause."""

import asyncio
import math
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TypeVar

from lmkb.core.errors import Paused, RequestFailed

T = TypeVar("T")

MAX_ATTEMPTS = 8
_ATTEMPTS_PER_TIMEOUT = 3
_FAILURES_AT_FIRST = 5


class RetryableError(Exception):
    """A failure that may pass. `wait` is the pause, in seconds, that the server asked for."""

    def __init__(self, cause: str, *, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class RateLimited(RetryableError):
    """The server wants less traffic."""


class ServiceUnavailable(RetryableError):
    """The service as a whole is down or busy."""


class ServerUnreachable(RetryableError):
    """No model server answers at the address."""


class ConnectionBroke(RetryableError):
    """The server took the connection, and ended it without a whole response."""


class RequestTimeout(RetryableError):
    """No reply came before the deadline."""


class BrokenReply(RetryableError):
    """The server gave up on a reply, and billed it. It always counts against its request."""


class FunctionFailed(RetryableError):
    """The function that is the model raised an error, which may be a fault in its code."""


class Misconfigured(Paused):
    """The key, model or address is wrong. Before any reply that is bad input; later, a pause."""


class NoServer(Misconfigured):
    """Nothing at the address has ever behaved like a model server."""


@dataclass(eq=False)
class _Failures:
    """One request's failures, how many of them were its own fault, and when they were."""

    count: int = 0
    blamed: int = 0
    first: float = math.inf
    last: float = math.inf


@dataclass
class RetryPolicy:
    """Retries the requests to one server, and pauses once all have failed for `patience`."""

    server: str
    patience: float
    patience_flag: str = "--patience"
    drops_requests: bool = False
    """A request that keeps failing while the server works is given up, with `RequestFailed`."""
    on_retry: Callable[[RetryableError, float], None] | None = None
    """Told of each error that will be retried, and of the seconds until then."""

    def __post_init__(self) -> None:
        self.successes = 0
        self._failing_since: float | None = None
        self._failing: set[_Failures] = set()
        self._just_gave_up = False
        self._only_hangs_up = True
        self._has_recovered = False
        self._last_good_request = -math.inf

    async def run(
        self,
        attempt: Callable[[], Awaitable[T]],
        turn: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
    ) -> T:
        """Call `attempt` until it raises no `RetryableError`, each time within a `turn`."""
        failures = _Failures()
        try:
            while True:
                try:
                    async with turn():
                        sent = time.monotonic()
                        result = await attempt()
                except RetryableError as error:
                    await asyncio.sleep(self._delay_or_give_up(error, failures))
                else:
                    self.successes += 1
                    self._has_recovered |= failures.count > 0
                    self._failing_since, self._just_gave_up = None, False
                    self._last_good_request = max(self._last_good_request, sent)
                    self._failing.clear()
                    return result
        finally:
            self._failing.discard(failures)

    def _delay_or_give_up(self, error: RetryableError, failures: _Failures) -> float:
        now, asked = time.monotonic(), error.wait or 0
        self._failing_since = self._failing_since or now
        self._failing.add(failures)
        failures.count += 1
        if not isinstance(error, ConnectionBroke):
            self._only_hangs_up = False
        if self._is_no_server(error, failures):
            raise NoServer(f"Cannot connect ({error}): start the server, or check --base-url.")
        is_in_function = isinstance(error, FunctionFailed)
        if is_in_function and not self.successes and failures.count >= _FAILURES_AT_FIRST:
            message = f"{self.server} fails on every call ({error}): mend that, and try again."
            raise Misconfigured(message) from error.__cause__
        if self._is_to_blame(error, failures):
            failures.blamed += _ATTEMPTS_PER_TIMEOUT if isinstance(error, RequestTimeout) else 1
            # Where other requests broke and then got through, a run of bad luck is likelier.
            may_be_chance = isinstance(error, BrokenReply) and self._has_recovered
            if failures.blamed >= (2 * MAX_ATTEMPTS if may_be_chance else MAX_ATTEMPTS):
                self._just_gave_up = True
                raise RequestFailed(str(error))
        elif now + asked - self._failing_since > self.patience:
            raise Paused(
                f"{self.server} has taken no request for longer than {self.patience_flag} "
                f"{self.patience:g}s allows ({error}): try again once it is back."
            )
        failures.first, failures.last = min(failures.first, now), now
        # With the default patience, this doubles from a quarter of a second up to fifteen.
        back_off = self.patience / 8 * 2.0 ** min(failures.count - 7, 0) * random.uniform(0.5, 1)
        delay = max(back_off, min(asked, self.patience))
        if self.on_retry:
            self.on_retry(error, delay)
        return delay

    def _is_no_server(self, error: RetryableError, failures: _Failures) -> bool:
        if self.successes:
            return False
        if self._only_hangs_up:
            return failures.count >= _FAILURES_AT_FIRST
        return isinstance(error, ServerUnreachable) and failures.count > 1

    def _is_to_blame(self, error: RetryableError, failures: _Failures) -> bool:
        """Later requests get through, or it fails alone in a way that a request can cause."""
        if isinstance(error, BrokenReply):
            return True
        if not self.drops_requests or isinstance(error, RateLimited | ServerUnreachable):
            return False
        if isinstance(error, ServiceUnavailable):
            return self._last_good_request > failures.last
        alone = len(self._failing) == 1 and self.successes > 0 and not self._just_gave_up
        return alone or self._last_good_request > failures.first


@asynccontextmanager
async def deadline(seconds: float) -> AsyncIterator[None]:
    """End an attempt that takes too long, so that it is retried."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise RequestTimeout(f"no reply within {seconds:g} s; see --timeout") from None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a response asks to wait, which it may give as a number or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) >= 0:
                return seconds
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
