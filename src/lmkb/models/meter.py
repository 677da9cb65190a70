"""Paying for replies: what one may cost before it is asked, and what it did cost."""

from collections import defaultdict
from dataclasses import dataclass, replace

from lmkb.core.exchange import Reply, Request, Usage
from lmkb.core.names import storable
from lmkb.models.budget import Budget, BudgetReservation
from lmkb.models.endpoint import Endpoint
from lmkb.models.fallbacks import Fallbacks
from lmkb.models.prices import pricing_for
from lmkb.models.settings import ModelSettings
from lmkb.models.sizes import ReplySizes, most_input, usual_tokens
from lmkb.store.batches import PendingRequest
from lmkb.store.journal import Journal, Spending

# Writing to a provider's cache can cost up to this many times the price of plain input.
_DEAREST_INPUT = 1.25
_LEAST_OUTPUT = 32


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
        self._endpoint, self._journal, self._batched = endpoint, journal, settings.batch
        self._pricing = pricing_for(endpoint, settings.price)
        self._budget, self._fallbacks = budget, fallbacks
        self._sizes: defaultdict[str, ReplySizes] = defaultdict(ReplySizes)
        self.spent = Spent(cost=0.0 if self._pricing else None)

    def reservation(self, request: Request, cut_at: int, ceiling: int) -> BudgetReservation:
        """What to set aside for a request. `cut_at` is a cap that proved too low for it, or 0."""
        sizes = self._sizes[request.purpose]
        read = max(most_input(request), sizes.largest_input)
        output = min(max(sizes.ample_output, 2 * cut_at), ceiling)
        return BudgetReservation(
            read,
            output,
            min(max(_LEAST_OUTPUT, cut_at + 1, sizes.largest_output), output),
            (self._cost(Usage(input_tokens=read), self._batched) or 0) * _DEAREST_INPUT,
            (self._cost(Usage(output_tokens=output), self._batched) or 0) / output,
        )

    def keep(self, pending: PendingRequest, reply: Reply, batched: bool) -> Reply:
        """Pay for a reply and journal it. One that is not the model's answer gets no `id`."""
        usage = reply.usage or self._estimate(pending, reply)
        cost = self._cost(usage, batched)
        served_by = storable(reply.model or self._endpoint.name)
        bill = Spending(pending.purpose, self._endpoint.model, served_by, batched, 1, usage, cost)
        self._journal.charge(bill)
        self._budget.charge([bill])
        self.spent.requests += 1
        self.spent.cost = None if cost is None else (self.spent.cost or 0) + cost
        # A reply that loops until its cap says nothing about the size of the next.
        whole = usage if reply.finish != "length" else replace(usage, output_tokens=0)
        self._sizes[pending.purpose].observe(whole)
        is_cut_by_budget = pending.provisional and reply.finish == "length"
        final = reply.finish != "broken" and not is_cut_by_budget
        number = self._journal.record(pending.entry, reply, final=final)
        return replace(reply, id=number) if final else reply

    def price_the_past(self) -> bool:
        """Apply a price that is given late, and say whether this model has a past here."""
        bills = [bill for bill in self._journal.spending() if bill.model == self._endpoint.model]
        for bill in bills:
            if bill.cost is None and (cost := self._cost(bill.usage, bill.batched)) is not None:
                self._journal.set_cost(bill, cost)
        return bool(bills)

    def _cost(self, usage: Usage, batched: bool) -> float | None:
        return self._pricing(usage, batched) if self._pricing else None

    def _estimate(self, pending: PendingRequest, reply: Reply) -> Usage:
        self._fallbacks.note("reports no usage, so tokens are estimated from the text's length")
        return Usage(pending.estimated_input, usual_tokens(reply.text + (reply.reasoning or "")))
