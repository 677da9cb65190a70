"""Getting one reply from a server: within the budget, and in a form that the server takes."""

from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.exchange import Reply
from lmkb.models.batches.batcher import Batcher
from lmkb.models.budget import Budget, BudgetReservation
from lmkb.models.client import EndpointClient
from lmkb.models.fallbacks import Fallbacks, smallest_first
from lmkb.models.meter import Meter
from lmkb.models.provider import (
    Call,
    CapTooLarge,
    CapUnaffordable,
    CapUsedUp,
    GenerationFailed,
    TooManyTokens,
    UnsupportedFeature,
)
from lmkb.models.retry import BrokenReply, RetryableError, RetryPolicy
from lmkb.models.settings import ModelSettings
from lmkb.models.sizes import MOST_OUTPUT, SMALLEST_CAP, usual_input
from lmkb.store.batches import PendingRequest
from lmkb.store.journal import Entry, Journal


class Sender:
    """Sends the calls that the journal cannot answer, and has each attempt paid and journalled."""

    def __init__(
        self, settings: ModelSettings, journal: Journal, budget: Budget, client: EndpointClient
    ) -> None:
        self._journal, self._budget, self._client = journal, budget, client
        self._batched, endpoint = settings.batch, client.endpoint
        self._fallbacks = Fallbacks(journal.run, endpoint.model)
        self.meter = Meter(settings, endpoint, journal, budget, self._fallbacks)
        self.batcher = Batcher(client, journal, settings, self.meter.keep, self._learn)
        # Apart from the client's retries, since the budget must allow each of these attempts.
        # In a batch they do not back off, so that they go into the next one together.
        self._billed_retries = RetryPolicy(
            endpoint.model, 0 if self._batched else settings.patience
        )
        self._cut_at: dict[bytes, int] = {}
        """For a request without an answer yet, the highest output cap that proved too low."""
        if budget.is_capped:
            self.meter.warn_about_cap()

    async def send(self, entry: Entry, call: Call) -> Reply:
        """The reply, which the journal then holds."""
        pending = PendingRequest(entry, call.request.purpose, usual_input(call.request))
        # Only a first bill shows what the server really charges, and whether it heeds a cap.
        is_unknown = self._budget.is_capped and not (self.meter.has_past or self._batched)
        try:
            async with self._client.alone_at_first() if is_unknown else nullcontext():
                return await self._billed_retries.run(lambda: self._send_adapted(pending, call))
        finally:
            self._cut_at.pop(entry.key, None)

    async def _send_adapted(self, pending: PendingRequest, call: Call) -> Reply:
        """Send, doing without whatever the server refuses."""
        while True:
            try:
                return await self._send_with_room(pending, call)
            except UnsupportedFeature as refusal:
                suspects = refusal.args
            if len(suspects) == 1:
                self._fallbacks.do_without(suspects)
                continue
            for dropped in smallest_first(suspects):
                with suppress(UnsupportedFeature):
                    tried = replace(call, without=frozenset(dropped))
                    reply = await self._send_with_room(pending, tried)
                    self._fallbacks.do_without(dropped)
                    return reply
            raise RequestFailed("no provider takes the request's parameters; check --extra")

    async def _send_with_room(self, pending: PendingRequest, call: Call) -> Reply:
        """Send with an output cap that budget and server allow, raised until the reply fits."""
        key = pending.entry.key
        usual = ceiling = call.max_tokens or self._client.endpoint.spec.default_cap or MOST_OUTPUT
        cut: Reply | None = None
        refusal: TooManyTokens | None = None
        while cut is None or self._cut_at.get(key, 0) < ceiling:
            try:
                async with self._output_cap(call, self._cut_at.get(key, 0), ceiling, usual) as cap:
                    if cap and self._fallbacks.is_uncapped:  # Asking for less would change nothing.
                        cap = ceiling
                    provisional = cap is not None and cap < usual
                    capped = replace(pending, provisional=provisional, max_tokens=cap)
                    reply = await self._send_once(capped, replace(call, max_tokens=cap))
            except TooManyTokens as error:
                refusal, ceiling = error, (cap or ceiling) // 2
                if ceiling < SMALLEST_CAP // 2 or not (cap or isinstance(error, CapTooLarge)):
                    break
                continue
            if cap and (refusal or cap > (self._fallbacks.largest_cap or usual)):
                self._fallbacks.note_largest_cap(cap)
            if reply.id is not None:
                return reply
            cut, self._cut_at[key] = reply, cap if cap and provisional else usual
        if isinstance(refusal, CapUnaffordable):  # With more credit, the reply would be whole.
            raise Paused(str(refusal))
        if cut is None:
            raise RequestFailed(str(refusal))
        return replace(cut, id=self._journal.record(pending.entry, cut))

    def _output_cap(
        self, call: Call, cut_at: int, ceiling: int, usual: int
    ) -> AbstractAsyncContextManager[int | None]:
        """The cap for the next attempt, whose cost the budget sets aside while that lasts."""

        def highest() -> int:
            return min(ceiling, max(self._fallbacks.largest_cap or ceiling, 2 * cut_at))

        def need() -> BudgetReservation:
            return self.meter.reservation(call.request, cut_at, highest())

        if self._budget.is_capped:
            return self._budget.reserved(need)
        return nullcontext(highest() if highest() < usual else call.max_tokens)

    async def _send_once(self, pending: PendingRequest, call: Call) -> Reply:
        """One reply, perhaps cut off. What the server billed is paid before any error is raised."""
        call = replace(call, without=call.without | self._fallbacks.without)
        try:
            if self._batched:
                reply = await self.batcher.send(pending, call)
            else:
                reply = self.meter.keep(pending, await self._client.send(call), False)
            if reply.finish == "broken":
                raise reply.error or BrokenReply("the server keeps breaking off its reply")
        except CapUsedUp:
            return Reply("", "length")
        except GenerationFailed as failure:
            self._learn(pending, failure)
            raise BrokenReply(str(failure)) from None
        except RetryableError as error:
            raise BrokenReply(str(error), wait=error.wait) from None
        return reply

    def _learn(self, pending: PendingRequest, outcome: Reply | Exception) -> None:
        """Keep what an attempt shows, so that the next is better even in another process."""
        cap = pending.max_tokens
        is_cut = isinstance(outcome, Reply) and outcome.finish == "length"
        if isinstance(outcome, UnsupportedFeature) and len(outcome.args) == 1:
            self._fallbacks.do_without(outcome.args)
        elif isinstance(outcome, CapTooLarge):
            refused = cap or self._client.endpoint.spec.default_cap or MOST_OUTPUT
            self._fallbacks.note_largest_cap(max(refused // 2, SMALLEST_CAP))
        # Output that fails its schema may merely have been cut off.
        elif (
            cap
            and pending.provisional
            and (is_cut or isinstance(outcome, CapUsedUp | GenerationFailed))
        ):
            self._cut_at[pending.entry.key] = cap
