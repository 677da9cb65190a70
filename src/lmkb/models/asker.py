"""The one way to a model: look in the journal, or else send, pay and write down."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

from lmkb.core import progress
from lmkb.core.errors import InputError, Paused, RequestFailed
from lmkb.core.exchange import Reply, Request
from lmkb.core.tasks import for_each
from lmkb.models.batches.batcher import MAX_REQUESTS
from lmkb.models.client import EndpointClient
from lmkb.models.pool import Pool
from lmkb.models.provider import Call
from lmkb.models.retry import Misconfigured
from lmkb.models.sender import Sender
from lmkb.models.settings import ModelSettings
from lmkb.store.journal import Entry, Journal

T = TypeVar("T")

_FAILURES_IN_A_ROW = 25


class Asker:
    """An `Ask`, which a job gets from `open_model`."""

    def __init__(
        self, settings: ModelSettings, journal: Journal, pool: Pool, client: EndpointClient
    ) -> None:
        self.settings, self.journal, self.pool = settings, journal, pool
        self.endpoint, self._client, self._budget = client.endpoint, client, pool.budget
        self._sender = Sender(settings, journal, self._budget, client)
        self.batcher, self.spent = self._sender.batcher, self._sender.meter.spent
        self._failures_in_a_row = 0
        self._under_way: dict[bytes, asyncio.Event] = {}

    @property
    def concurrency(self) -> int:
        """How many requests are worth having under way."""
        return MAX_REQUESTS if self.settings.batch else self._client.limiter.capacity()

    async def for_each(
        self, items: Collection[T], work: Callable[[T], Awaitable[None]], title: str, unit: str
    ) -> None:
        """Work through items that each ask the model, as many at once as pays, showing progress."""
        with progress.step(title, len(items), unit) as advance:

            async def counted(item: T) -> None:
                await work(item)
                advance(1)

            await for_each(items, counted, min(self.concurrency, len(items)))

    async def __call__(self, request: Request) -> Reply:
        call = self._call(request)
        entry = self._entry(call)
        while twin := self._under_way.get(entry.key):
            await twin.wait()
        if known := self.journal.find(entry.key):
            return known
        self._under_way[entry.key] = asyncio.Event()
        try:
            async with self._budget.in_time():
                reply = await self._fetch(entry, call)
        except Misconfigured as error:
            worked = (
                self._client.retries.successes or self.spent.requests or self._sender.meter.has_past
            )
            raise (Paused if worked else InputError)(str(error)) from error.__cause__
        except RequestFailed as failure:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                raise Paused(f"Every request fails ({failure}): check the settings.") from None
            raise
        finally:
            self._under_way.pop(entry.key).set()
        self._failures_in_a_row = 0
        await asyncio.sleep(0)  # Replies that arrived together share a commit.
        self.journal.run.commit()
        return reply

    def _call(self, request: Request) -> Call:
        settings = self.settings
        logprobs = self.endpoint.spec.logprobs if settings.logprobs is None else settings.logprobs
        return Call(
            request,
            settings.temperature if request.temperature is None else request.temperature,
            settings.max_output_tokens or request.max_tokens,
            logprobs and request.purpose in ("elicit", "match", "reask"),
            settings.reasoning_effort,
            settings.extra,
        )

    def _entry(self, call: Call) -> Entry:
        """The user's output cap is part of the key only where a lower one cut the reply."""
        chosen = {
            "temperature": call.temperature,
            "max_tokens": call.request.max_tokens,
            "logprobs": call.logprobs or None,
            "reasoning_effort": call.reasoning_effort,
            "extra": call.extra,
        }
        entry = Entry.of(call.request, self.endpoint.model, chosen)
        cap = self.settings.max_output_tokens
        if cap and (known := self.journal.find(entry.key)) and known.finish == "length":
            written = known.usage.output_tokens if known.usage else 0
            if written < cap:
                return Entry.of(call.request, self.endpoint.model, chosen | {"max_tokens": cap})
        return entry

    async def _fetch(self, entry: Entry, call: Call) -> Reply:
        if await self.batcher.recover() and (known := self.journal.find(entry.key)):
            return known
        return await self._sender.send(entry, call)
