"""Paying for replies: what one may cost before it is asked, and what it did cost."""

from collections import defaultdict
from dataclasses import dataclass, replace

from lmkb.core.exchange import Reply, Request, Usage
from lmkb.core.names import storable
from lmkb.models.budget import Budget, BudgetReservation
from lmkb.models.caveats import ESTIMATED, NO_CAP, UNKNOWN_TIER, doubts_about_cap
from lmkb.models.endpoint import Endpoint
from lmkb.models.fallbacks import Fallbacks
from lmkb.models.prices import pricing_for
from lmkb.models.provider import ANY_CAP
from lmkb.models.providers.billing import tier_in
from lmkb.models.settings import ModelSettings
from lmkb.models.sizes import FIRST_CAP, ReplySizes, completed_usage, most_input
from lmkb.store.batches import PendingRequest
from lmkb.store.journal import Journal, Spending

# Writing to a provider's cache can cost up to this many times the price of plain input.
_DEAREST_INPUT = 1.25
_LEAST_OUTPUT = 32
_MOST_DOLLARS = 10**6
# Lets a bill be a multiple of the expected price, even where that is nothing.
_LEAST_PER_TOKEN = 1e-15


@dataclass
class Spent:
    """What one `Asker` has sent, leaving out what the journal answered."""

    requests: int = 0
    cost: float | None = 0.0


class Meter:
    """Prices one model's replies, and charges them to the budget and the journal."""

    def __init__(
        self,
        settings: ModelSettings,
        endpoint: Endpoint,
        journal: Journal,
        budget: Budget,
        fallbacks: Fallbacks,
    ) -> None:
        self._endpoint, self._journal, self._settings = endpoint, journal, settings
        self._pricing = pricing_for(endpoint, settings.price)
        self._tier = tier_in(settings.extra)
        self._budget, self._fallbacks = budget, fallbacks
        # Most functions count no tokens, which is worth a note only where money depends on it.
        self._needs_usage = not endpoint.spec.is_function or bool(self._pricing or budget.is_capped)
        self._sizes: defaultdict[str, ReplySizes] = defaultdict(ReplySizes)
        # Or else each new start would spend what a cap has left on a reply that it cuts short.
        for purpose, usage in journal.largest_recent_usage(endpoint.model).items():
            self._sizes[purpose].observe(usage)
        self._longest_reply = journal.longest_recent_reply()
        self._last_reported: tuple[Usage, float] | None = None
        self.spent = Spent(cost=0.0 if self._pricing else None)
        self.has_past = self._review_the_past()

    def warn_about_cap(self) -> None:
        """Say whatever is known to stand between the budget's caps and a guarantee."""
        for doubt in doubts_about_cap(
            self._budget, self._settings, self._endpoint, self._pricing, self._fallbacks
        ):
            self._budget.warn(f"{self._endpoint.model} {doubt}.")

    def reservation(self, request: Request, cut_at: int, ceiling: int) -> BudgetReservation:
        """What to set aside for a request. `cut_at` is a cap that proved too low for it, or 0."""
        sizes = self._sizes[request.purpose]
        read = max(most_input(request), sizes.largest_input)
        if alone := self._fallbacks.is_uncapped:
            self._fallbacks.note(NO_CAP)
            output = least = max(_LEAST_OUTPUT, self._longest_reply)
        else:
            output = min(max(sizes.ample_output, 2 * cut_at), ceiling)
            least = min(max(_LEAST_OUTPUT, cut_at + 1, sizes.largest_output), output)
        markup = self._budget.markups[self._endpoint]
        is_free = markup == 1 and not (
            self._pricing and self._pricing.of_request(Usage(1, 1), False)
        )
        if self._budget.max_cost is None or is_free:
            return BudgetReservation(read, output, least, 0, 0, alone)
        input_cost = markup * self._expected(Usage(read))
        # The price of output may depend on the length of the input.
        cost_per_output = (markup * self._expected(Usage(read, output)) - input_cost) / output
        return BudgetReservation(
            read, output, least, input_cost * _DEAREST_INPUT, cost_per_output, alone
        )

    def keep(self, pending: PendingRequest, reply: Reply, batched: bool) -> Reply:
        """Pay for a reply and journal it. One that is not the model's answer gets no `id`."""
        sizes = self._sizes[pending.purpose]
        usage = completed_usage(pending, reply, sizes, self._fallbacks.has_noted(ESTIMATED))
        if usage != reply.usage and self._needs_usage:
            self._fallbacks.note(ESTIMATED)
        cost = self._cost(reply, usage, batched)
        served_by = storable(reply.model or self._endpoint.name)
        bill = Spending(pending.purpose, self._endpoint.model, served_by, batched, 1, usage, cost)
        self._journal.charge(bill)
        self._budget.charge([bill])
        self.spent.requests += 1
        self.spent.cost = None if cost is None else (self.spent.cost or 0) + cost
        # A reply that loops until its cap says nothing about the size of the next.
        sizes.observe(usage if reply.finish != "length" else replace(usage, output_tokens=0))
        if self._budget.is_capped:
            self._learn_the_worst(pending, usage, cost)
        is_cut_early = pending.provisional and reply.finish == "length"
        final = reply.finish != "broken" and not is_cut_early
        number = self._journal.record(pending.entry, reply, final=final)
        return replace(reply, id=number) if final else reply

    def _cost(self, reply: Reply, usage: Usage, batched: bool) -> float | None:
        """What the server says, or else what it took for such tokens before, or else the price."""
        if reply.cost is not None and 0 <= reply.cost < _MOST_DOLLARS:
            if usage.total_tokens:
                self._last_reported = usage, reply.cost
            return reply.cost
        if usage.total_tokens and (reply.cost is not None or self._last_reported):
            self._fallbacks.note(ESTIMATED)
        if self._last_reported:
            earlier, cost = self._last_reported
            return cost * self._expected(usage) / self._expected(earlier)
        if not self._pricing:
            return None
        if self._pricing.lacks(tier := reply.tier or self._tier):
            self._fallbacks.note(UNKNOWN_TIER)
        return self._pricing.of_request(usage, batched, tier)

    def _expected(self, usage: Usage) -> float:
        """What a request would cost by the price alone."""
        price = self._pricing and self._pricing.of_request(usage, self._settings.batch, self._tier)
        return price or usage.total_tokens * _LEAST_PER_TOKEN

    def _learn_the_worst(self, pending: PendingRequest, usage: Usage, cost: float | None) -> None:
        self._longest_reply = max(self._longest_reply, usage.output_tokens)
        if cost and usage.total_tokens and self._budget.max_cost is not None:
            self._raise_markup(cost / self._expected(usage))
        # What passes a small cap is covered by the margins of the reservations.
        if pending.max_tokens and usage.output_tokens > 1.1 * max(pending.max_tokens, FIRST_CAP):
            self._fallbacks.do_without([ANY_CAP])

    def _raise_markup(self, markup: float) -> None:
        markups = self._budget.markups
        markups[self._endpoint] = max(markups[self._endpoint], markup)

    def _review_the_past(self) -> bool:
        """Apply a price that is given late, and say whether this model has a past here."""
        bills = [bill for bill in self._journal.spending() if bill.model == self._endpoint.model]
        for bill in bills:
            if not self._pricing:
                break
            expected = self._pricing.of_total(bill)
            if bill.cost is None:
                self._journal.set_cost(bill, expected)
            elif tokens := bill.usage.total_tokens:
                self._raise_markup(bill.cost / (expected or tokens * _LEAST_PER_TOKEN))
        return bool(bills) and self._journal.run.meta.kind != "cache"
