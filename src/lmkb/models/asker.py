"""The one way to a model: look in the journal, or else send, pay and write down."""

import asyncio
import logging
import re
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Self

from lmkb.core.errors import InputError, Paused
from lmkb.core.exchange import Reply, Request, Usage
from lmkb.core.names import storable
from lmkb.core.settings import ModelSettings
from lmkb.models.batches.batcher import Batcher
from lmkb.models.budget import Need
from lmkb.models.endpoint import Endpoint
from lmkb.models.order import Order, Ticket
from lmkb.models.pool import Pool
from lmkb.models.prices import BATCH_SHARE, tariff_for
from lmkb.models.provider import Call, Misdirected, Unsupported
from lmkb.models.sizes import Sizes, most_input, usual_input, usual_tokens
from lmkb.store.journal import Entry, Journal, Spending

log = logging.getLogger(__name__)

_STEPS_DOWN = {
    "json_schema": "refuses a JSON schema, so the prompt describes it instead",
    "json_object": "refuses JSON mode, so replies come as plain text",
    "temperature": "takes no temperature, so it samples at its own default",
    "logprobs": "gives no log-probabilities, so facts have no confidence",
}
_OWN_FIELDS = re.compile(r"model|messages|prompt|stream|n|max_(completion_)?tokens|temperature")
_SECRET_FIELDS = re.compile(r"(.*[_-])?(api.?key|secret|password|authorization|token)", re.I)
# Writing to a provider's cache can cost up to this many times the price of plain input.
_DEAREST_INPUT = 1.25
_LEAST_OUTPUT = 32
_MOST_OUTPUT = 32_768


@dataclass
class Spent:
    """What one `Asker` has sent, leaving out what the journal answered."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0


class Asker:
    """An `Ask`, to be used as `async with Asker(settings, journal) as ask`.

    Askers that are given one `pool` share its budget and its rate limits.
    """

    def __init__(
        self,
        settings: ModelSettings,
        journal: Journal,
        pool: Pool | None = None,
        *,
        trusted: bool = True,
    ) -> None:
        self.settings, self.journal = settings, journal
        self.endpoint = checked_endpoint(settings, trusted=trusted)
        self.tariff = tariff_for(self.endpoint, settings.price)
        self.spent = Spent(cost=0.0 if self.tariff else None)
        self._pool, self._owns_pool = pool or Pool(settings), pool is None
        self._budget = self._pool.budget
        if self._budget.max_cost is not None and not self.tariff:
            raise InputError(
                f"The price of {self.endpoint.model} is unknown, so --max-cost cannot hold: give "
                "it as --price IN,OUT in dollars per million tokens."
            )
        self._without = frozenset(journal.run.meta("refused", {}).get(self.endpoint.model, ()))
        self._sizes: defaultdict[str, Sizes] = defaultdict(Sizes)
        self._under_way: dict[bytes, asyncio.Event] = {}
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        if self._owns_pool:
            await self._closing.enter_async_context(self._pool)
        self._channel = await self._pool.channel(self.endpoint)
        self._batcher = Batcher(self._channel, self.journal, self.settings, self._keep)
        self._closing.push_async_callback(self._batcher.close)
        self._price_the_past()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    @property
    def concurrency(self) -> int:
        """How many requests are worth having under way."""
        return self._batcher.capacity if self.settings.batch else self._channel.gate.capacity()

    async def __call__(self, request: Request) -> Reply:
        call = self._call(request)
        chosen = {
            "temperature": call.temperature,
            "max_tokens": request.max_tokens,
            "logprobs": call.logprobs or None,
            "reasoning_effort": call.reasoning_effort,
            "extra": call.extra,
        }
        entry = Entry.of(request, self.endpoint.model, chosen)
        while twin := self._under_way.get(entry.key):
            await twin.wait()
        if known := self.journal.find(entry.key):
            return known
        self._under_way[entry.key] = asyncio.Event()
        try:
            async with self._budget.in_time():
                reply = await self._fetch(entry, call)
        except Misdirected as error:
            worked = self._channel.replies or self._has_history
            raise (Paused if worked else InputError)(str(error)) from None
        finally:
            self._under_way.pop(entry.key).set()
        await asyncio.sleep(0)  # Replies that arrived together share a commit.
        self.journal.run.commit()
        return reply

    def _call(self, request: Request) -> Call:
        settings = self.settings
        wanted = (
            self.endpoint.provider == "local" if settings.logprobs is None else settings.logprobs
        )
        caps = [cap for cap in (settings.max_output_tokens, request.max_tokens) if cap]
        return Call(
            request,
            settings.temperature if request.temperature is None else request.temperature,
            caps[0] if caps else None,
            wanted and request.purpose == "elicit",
            settings.reasoning_effort,
            settings.extra,
        )

    async def _fetch(self, entry: Entry, call: Call) -> Reply:
        if await self._batcher.recover() and (known := self.journal.find(entry.key)):
            return known
        request, least = call.request, _LEAST_OUTPUT
        ticket = Ticket(entry, request.purpose, usual_input(request))
        while self._budget.is_capped:
            ceiling = call.max_tokens or _MOST_OUTPUT
            async with self._budget.reserved(self._need(call, least, ceiling)) as cap:
                capped = replace(ticket, provisional=cap < ceiling)
                reply = await self._send(Order(capped, replace(call, max_tokens=cap)))
            if reply.id is not None:
                return reply
            least = cap + 1
        return await self._send(Order(ticket, call))

    async def _send(self, order: Order) -> Reply:
        while True:
            order = replace(order, call=replace(order.call, without=self._without))
            try:
                if self.settings.batch:
                    return await self._batcher.send(order)
                reply = await self._channel.send(order.call)
                return self._keep(order.ticket, reply, False)
            except Unsupported as refusal:
                self._step_down(refusal.feature)

    def _need(self, call: Call, least: int, ceiling: int) -> Need:
        sizes = self._sizes[call.request.purpose]
        read = max(most_input(call.request), sizes.largest_input)
        output = min(max(sizes.ample_output, 2 * least), ceiling)
        return Need(
            read,
            output,
            min(max(least, sizes.largest_output), output),
            (self._cost(Usage(input_tokens=read), self.settings.batch) or 0) * _DEAREST_INPUT,
            (self._cost(Usage(output_tokens=output), self.settings.batch) or 0) / output,
        )

    def _cost(self, usage: Usage, batched: bool) -> float | None:
        return self.tariff(usage) * (BATCH_SHARE if batched else 1) if self.tariff else None

    def _keep(self, ticket: Ticket, reply: Reply, batched: bool) -> Reply:
        """Pay for a reply and journal it. One that the budget's own cap cut off gets no `id`."""
        usage = reply.usage or self._estimate(ticket, reply)
        cost = self._cost(usage, batched)
        served_by = storable(reply.model or self.endpoint.name)
        bill = Spending(self.endpoint.model, served_by, batched, 1, usage, cost)
        self.journal.charge(bill)
        self._budget.charge([bill])
        self._sizes[ticket.purpose].observe(usage)
        self.spent.requests += 1
        self.spent.input_tokens += usage.input_tokens
        self.spent.output_tokens += usage.output_tokens
        self.spent.cost = None if cost is None else (self.spent.cost or 0) + cost
        number = self.journal.record(ticket.entry, reply)
        if ticket.provisional and reply.finish == "length":
            self.journal.retire(ticket.entry.key)
            return reply
        return replace(reply, id=number)

    def _estimate(self, ticket: Ticket, reply: Reply) -> Usage:
        self._note("reports no usage, so tokens are estimated from the length of the text")
        return Usage(ticket.input_tokens, usual_tokens(reply.text + (reply.reasoning or "")))

    def _step_down(self, feature: str) -> None:
        if feature not in self._without:
            self._without |= {feature}
            run = self.journal.run
            refused = {**run.meta("refused", {}), self.endpoint.model: sorted(self._without)}
            run.set_meta(refused=refused)
            self._note(_STEPS_DOWN.get(feature, f"refuses {feature}, so that is not sent"))

    def _note(self, predicament: str) -> None:
        note, run = f"{self.endpoint.model} {predicament}.", self.journal.run
        if note not in (notes := run.meta("notes", [])):
            log.warning(note)
            run.set_meta(notes=[*notes, note])

    def _price_the_past(self) -> None:
        """A price that is given late also applies to what was spent without one."""
        bills = [bill for bill in self.journal.spending() if bill.model == self.endpoint.model]
        self._has_history = bool(bills) and self.journal.run.meta("kind") != "cache"
        for bill in bills:
            if bill.cost is None and (cost := self._cost(bill.usage, bill.batched)) is not None:
                self.journal.set_cost(bill, cost)


def checked_endpoint(settings: ModelSettings, *, trusted: bool = True) -> Endpoint:
    """The settings' endpoint, once it is clear that they suit it."""
    endpoint = Endpoint.of(settings.model, settings.base_url, trusted=trusted)
    if settings.batch and not endpoint.dialect.has_batches:
        raise InputError(f"{endpoint.provider} has no batch API: leave out --batch.")
    if settings.batch and settings.cluster:
        raise InputError("--batch and --cluster exclude each other: leave one out.")
    for name in settings.extra or ():
        if _OWN_FIELDS.fullmatch(name):
            raise InputError(f"--extra may not set {name!r}, which lmkb manages: leave it out.")
        if _SECRET_FIELDS.fullmatch(name):
            raise InputError(
                f"--extra is kept in the run file, so {name!r} may not be in it: "
                f"put the key in {endpoint.key_variable}."
            )
    return endpoint
