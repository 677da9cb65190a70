"""A polite HTTP client: paced, patient in an outage, and silent about its keys."""

import asyncio
import json
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from lmkb.core.errors import InputError, Paused, RequestFailed
from lmkb.core.version import __version__
from lmkb.models.retry import RetryableError, RetryPolicy, retry_after
from lmkb.store.lookups import ResponseCache, cached_answers
from lmkb.verification.settings import SourceSettings

T = TypeVar("T")
log = logging.getLogger(__name__)

AT_ONCE = 3
"""Wikimedia's limit on open requests, which suits the others too."""
CACHE_DAYS = 30
MAX_REPLY_BYTES = 256 * 2**20
_DEADLINE = 90
_REFUSALS_TO_PAUSE = 50
_SHORTEST_SECRET = 8
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)

_next_turn: dict[str, float] = {}
"""When each server may be asked again. It outlives a client, as the server's count does."""


@dataclass(frozen=True)
class Service:
    """A web API: where it is, how fast it may be asked, and its key."""

    name: str
    url: str
    per_minute: float
    contact: str | None = None
    key: str | None = field(default=None, repr=False)
    key_header: str = ""
    when_forbidden: str = "check --source-url"
    when_limited: str = ""
    """The remedy for a 429, where that may be a standing refusal."""

    @property
    def address(self) -> str:
        """The URL without a password or query, fit to show and to store."""
        return str(URL(self.url).with_user(None).with_query(None))


def address_of(settings: SourceSettings, default: str, path: str) -> str:
    """The user's address or the default. The usual path is added to a bare host."""
    with suppress(ValueError):
        url = URL(settings.source_url or default)
        if url.scheme in ("http", "https") and url.host:
            return str(url.with_path(path, keep_query=True) if url.path == "/" else url)
    raise InputError("--source-url is no web address: give one such as http://localhost:8080.")


class Client:
    """Fetches JSON from one service."""

    def __init__(
        self,
        service: Service,
        settings: SourceSettings,
        session: aiohttp.ClientSession,
        cache: ResponseCache,
    ) -> None:
        self.service = service
        self.cache = cache
        self.ignores_lag_until = -math.inf
        self._session = session
        self._server = str(URL(service.address).origin())
        self._gap = 60 / (settings.source_rate or service.per_minute)
        self._place = f"{service.name} at {service.address}"
        self._retries = RetryPolicy(
            self._place, settings.source_patience, "--source-patience", on_retry=self._hold_others
        )
        self._refusals = 0
        self._has_failed = False

    async def fetch(
        self, fields: Mapping[str, Any], read: Callable[[Any], T], *, post: bool = False
    ) -> T:
        """What `read`, which may raise `RetryableError` or `RequestFailed`, makes of the JSON."""
        try:
            result = await self._retries.run(partial(self._attempt, fields, read, post))
        except RequestFailed as refusal:
            self._refusals += 1
            if self._refusals >= _REFUSALS_TO_PAUSE:
                raise self._paused(f"refuses every request ({refusal})") from None
            if self._refusals == 1:
                log.warning("%s refused a request (%s).", self.service.name, refusal)
            raise
        self._refusals = 0
        return result

    async def _attempt(self, fields: Mapping[str, Any], read: Callable[[Any], T], post: bool) -> T:
        while (wait := _next_turn.get(self._server, 0) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        _next_turn[self._server] = time.monotonic() + self._gap
        try:
            return read(json.loads(await self._send(fields, post)))
        except (aiohttp.ClientError, TimeoutError) as error:
            raise RetryableError(f"no reply: {type(error).__name__}") from None
        except _MISSHAPEN:
            raise RetryableError("its reply is not the expected JSON") from None

    def _hold_others(self, error: RetryableError, delay: float) -> None:
        if not self._has_failed:
            log.info("%s is not answering (%s), and is tried again.", self.service.name, error)
        self._has_failed = True
        _next_turn[self._server] = max(_next_turn[self._server], time.monotonic() + delay)

    async def _send(self, fields: Mapping[str, Any], post: bool) -> str:
        # A redirect is not followed, because the key would go with it.
        async with self._session.request(
            "POST" if post else "GET",
            self.service.url,
            params=None if post else fields,
            json=fields if post else None,
            allow_redirects=False,
        ) as reply:
            data = bytearray()
            async for piece in reply.content.iter_any():
                data += piece
                if len(data) > MAX_REPLY_BYTES:
                    raise RequestFailed(f"the reply is over {MAX_REPLY_BYTES >> 20} MB")
        body = data.decode("utf-8-sig", "replace")
        if len(key := self.service.key or "") >= _SHORTEST_SECRET:
            body = body.replace(key, "[key]")
        if reply.status != 200:
            raise self._error(reply, body)
        return body

    def _error(self, reply: aiohttp.ClientResponse, body: str) -> Exception:
        status = reply.status
        if status == 402 or (status == 400 and "credit" in body.lower()):
            return self._paused("has no credit left")
        if status in (401, 403) or (status == 422 and "token" in body.lower()):
            return InputError(f"{self._place} answered {status}: {self.service.when_forbidden}.")
        if 300 <= status < 400 or status in (404, 405):
            return InputError(
                f"{self._place} answered {status}: give its exact address as --source-url."
            )
        if status in (400, 413, 414, 422):
            return RequestFailed(f"HTTP {status}: {' '.join(body[:200].split())}")
        wait = retry_after(reply.headers)
        if status == 429 and (remedy := self.service.when_limited):
            if wait is None and self._has_failed and not self._retries.successes:
                return Paused(f"{self._place} answers HTTP 429 to every request: {remedy}.")
            return RetryableError(f"HTTP 429: {remedy}", wait=wait)
        return RetryableError(f"HTTP {status}", wait=wait)

    def _paused(self, cause: str) -> Paused:
        return Paused(
            f"{self._place} {cause}: what was fetched is kept, so run the command again later."
        )


@asynccontextmanager
async def connect(service: Service, settings: SourceSettings) -> AsyncIterator[Client]:
    """A client for a service, with the cache of its answers."""
    contact = f" ({service.contact})" if service.contact else ""
    headers = {
        "User-Agent": f"lmkb/{__version__}{contact} aiohttp/{aiohttp.__version__}",
        "Accept": "application/json",
        **({service.key_header: service.key} if service.key else {}),
    }
    max_age = 0 if settings.refresh else CACHE_DAYS * 86_400
    with cached_answers(service.address, max_age) as cache:
        async with aiohttp.ClientSession(
            headers=headers,
            timeout=aiohttp.ClientTimeout(_DEADLINE),
            connector=aiohttp.TCPConnector(limit=AT_ONCE),
            trust_env=True,
        ) as session:
            yield Client(service, settings, session, cache)
