"""Paying for replies: what one may cost before it is asked, and what it did cost."""

from collections import defaultdict
from dataclasses import dataclass, replace

from lmkb.core.exchange import Reply, Request, Usage
from lmkb.core.names import storable
from lmkb.models.budget import Budget, Need
from lmkb.models.compromises import Compromises
from lmkb.models.endpoint import Endpoint
from lmkb.models.prices import BATCH_SHARE, Tariff
from lmkb.models.sizes import Sizes, most_input, usual_tokens
from lmkb.models.ticket import Ticket
from lmkb.store.journal import Journal, Spending

# Writing to a provider's cache can cost up to this many times the price of plain input.
_DEAREST_INPUT = 1.25
_LEAST_OUTPUT = 32


@dataclass
class Spent:
    """What one `Asker` has sent, leaving out what the journal answered."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0


class Meter:
    def __init__(
        self,
        endpoint: Endpoint,
        tariff: Tariff | None,
        journal: Journal,
        budget: Budget,
        compromises: Compromises,
    ) -> None:
        self._endpoint, self._tariff, self._journal = endpoint, tariff, journal
        self._budget, self._compromises = budget, compromises
        self._sizes: defaultdict[str, Sizes] = defaultdict(Sizes)
        self.spent = Spent(cost=0.0 if tariff else None)

    def need(self, request: Request, cut_at: int, ceiling: int, *, batched: bool) -> Need:
        """`cut_at` is an output cap that has proved too low for this request, or 0."""
        sizes = self._sizes[request.purpose]
        read = max(most_input(request), sizes.largest_input)
        output = min(max(sizes.ample_output, 2 * cut_at), ceiling)
        return Need(
            read,
            output,
            min(max(_LEAST_OUTPUT, cut_at + 1, sizes.largest_output), output),
            (self._cost(Usage(input_tokens=read), batched) or 0) * _DEAREST_INPUT,
            (self._cost(Usage(output_tokens=output), batched) or 0) / output,
        )

    def keep(self, ticket: Ticket, reply: Reply, batched: bool) -> Reply:
        """Pay for a reply and journal it. One that is not the model's answer gets no `id`."""
        usage = reply.usage or self._estimate(ticket, reply)
        cost = self._cost(usage, batched)
        served_by = storable(reply.model or self._endpoint.name)
        bill = Spending(ticket.purpose, self._endpoint.model, served_by, batched, 1, usage, cost)
        self._journal.charge(bill)
        self._budget.charge([bill])
        self.spent.requests += 1
        self.spent.input_tokens += usage.input_tokens
        self.spent.output_tokens += usage.output_tokens
        self.spent.cost = None if cost is None else (self.spent.cost or 0) + cost
        # A reply that loops until its cap says nothing about the size of the next.
        whole = usage if reply.finish != "length" else replace(usage, output_tokens=0)
        self._sizes[ticket.purpose].observe(whole)
        is_cut_by_budget = ticket.provisional and reply.finish == "length"
        final = reply.finish != "broken" and not is_cut_by_budget
        number = self._journal.record(ticket.entry, reply, final=final)
        return replace(reply, id=number) if final else reply

    def price_the_past(self) -> bool:
        """Apply a price that is given late, and say whether this model has a past here."""
        bills = [bill for bill in self._journal.spending() if bill.model == self._endpoint.model]
        for bill in bills:
            if bill.cost is None and (cost := self._cost(bill.usage, bill.batched)) is not None:
                self._journal.set_cost(bill, cost)
        return bool(bills)

    def _cost(self, usage: Usage, batched: bool) -> float | None:
        return self._tariff(usage) * (BATCH_SHARE if batched else 1) if self._tariff else None

    def _estimate(self, ticket: Ticket, reply: Reply) -> Usage:
        self._compromises.note("reports no usage, so tokens are estimated from the text's length")
        return Usage(ticket.input_tokens, usual_tokens(reply.text + (reply.reasoning or "")))
