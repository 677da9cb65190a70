"""The one way to a model: look in the journal, or else send, pay and write down."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from lmkb.core import progress
from lmkb.core.errors import InputError, Paused, RequestFailed
from lmkb.core.exchange import Reply, Request
from lmkb.core.tasks import for_each
from lmkb.models.batches.batcher import MAX_REQUESTS, Batcher
from lmkb.models.client import EndpointClient
from lmkb.models.fallbacks import Fallbacks, smallest_first
from lmkb.models.meter import Meter
from lmkb.models.pool import Pool
from lmkb.models.provider import Call, TooManyTokens, UnsupportedFeature
from lmkb.models.retry import BrokenReply, Misconfigured, RetryPolicy
from lmkb.models.settings import ModelSettings
from lmkb.models.sizes import MOST_OUTPUT, SMALLEST_CAP, usual_input
from lmkb.store.batches import PendingRequest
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
        self._fallbacks = Fallbacks(journal.run, self.endpoint.model)
        self._meter = Meter(settings, self.endpoint, journal, self._budget, self._fallbacks)
        self.batcher = Batcher(client, journal, settings, self._meter.keep)
        # Apart from the client's retries, since the budget must allow each of these attempts.
        self._billed_retries = RetryPolicy(self.endpoint.model, settings.patience)
        self.spent = self._meter.spent
        self._has_history = self._meter.price_the_past() and journal.run.meta.kind != "cache"
        self._most_output = self.endpoint.spec.default_cap or MOST_OUTPUT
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
            worked = self._client.retries.successes or self.spent.requests or self._has_history
            raise (Paused if worked else InputError)(str(error)) from None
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
            logprobs and request.purpose in ("elicit", "reask"),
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
        pending = PendingRequest(entry, call.request.purpose, usual_input(call.request))
        send = self._send_within_budget if self._budget.is_capped else self._send

        async def attempt() -> Reply:
            if (reply := await send(pending, call)).finish == "broken":
                raise BrokenReply("the server keeps breaking off its reply")
            return reply

        return await self._billed_retries.run(attempt)

    async def _send_within_budget(self, pending: PendingRequest, call: Call) -> Reply:
        """Send with an output cap that the budget covers, raised until the reply fits in it."""
        usual = ceiling = call.max_tokens or self._most_output
        cut: Reply | None = None
        cut_at = 0
        while cut is None or cut_at < ceiling:
            need = self._meter.reservation(call.request, cut_at, ceiling)
            async with self._budget.reserved(need) as cap:
                try:
                    capped = replace(pending, provisional=cap < ceiling)
                    reply = await self._send(capped, replace(call, max_tokens=cap))
                except TooManyTokens:
                    if call.max_tokens or cap <= SMALLEST_CAP:
                        raise
                    ceiling = cap // 2
                    continue
            if ceiling < usual:  # The cap was to blame, and not the prompt.
                self._most_output = min(self._most_output, ceiling)
            if reply.id is not None or reply.finish == "broken":
                return reply
            cut, cut_at = reply, cap
        return replace(cut, id=self.journal.record(pending.entry, cut))

    async def _send(self, pending: PendingRequest, call: Call) -> Reply:
        """Send, doing without whatever the server refuses."""
        while True:
            try:
                return await self._send_without((), pending, call)
            except UnsupportedFeature as refusal:
                suspects = refusal.args
            if len(suspects) == 1:
                self._fallbacks.do_without(suspects)
                continue
            for dropped in smallest_first(suspects):
                with suppress(UnsupportedFeature):
                    reply = await self._send_without(dropped, pending, call)
                    self._fallbacks.do_without(dropped)
                    return reply
            raise RequestFailed("no provider takes the request's parameters; check --extra")

    async def _send_without(
        self, dropped: tuple[str, ...], pending: PendingRequest, call: Call
    ) -> Reply:
        call = replace(call, without=self._fallbacks.without.union(dropped))
        if self.settings.batch:
            return await self.batcher.send(pending, call)
        return self._meter.keep(pending, await self._client.send(call), False)
