"""Caps on money, tokens and time, which count the requests in flight at their worst."""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from lmkb.core.errors import Limit, LimitReached
from lmkb.models.endpoint import Endpoint
from lmkb.models.settings import ModelSettings
from lmkb.store.journal import Spending

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BudgetReservation:
    """The most that a request can use, and the least output that makes it worth sending."""

    input_tokens: int
    output_tokens: int
    least_output: int
    input_cost: float
    cost_per_output: float
    alone: bool = False
    """It may use more than this, so it waits until no other request is in flight."""


class Budget:
    """What has been spent, and what is set aside for the requests in flight."""

    def __init__(self, settings: ModelSettings) -> None:
        self.max_cost, self.max_tokens = settings.max_cost, settings.max_total_tokens
        self.max_time = settings.max_time
        self.cost, self.tokens = 0.0, 0
        self.markups: defaultdict[Endpoint, float] = defaultdict(lambda: 1.0)
        """The most that each model has billed for a request, as a multiple of its price."""
        self._warnings: set[str] = set()
        self._ends = time.monotonic() + (self.max_time or math.inf)
        self._held_cost, self._held_tokens, self._holders = 0.0, 0, 0
        self._queue, self._freed = asyncio.Lock(), asyncio.Event()

    @property
    def is_capped(self) -> bool:
        """Whether there is a cap on money or tokens."""
        return self.max_cost is not None or self.max_tokens is not None

    def start_from(self, bills: Iterable[Spending]) -> None:
        """Before the first request, say what earlier starts of the job have spent."""
        self.cost, self.tokens = 0.0, 0
        self.charge(bills)

    def charge(self, bills: Iterable[Spending]) -> None:
        """Count bills against the caps."""
        for bill in bills:
            self.cost += bill.cost or 0
            self.tokens += bill.usage.total_tokens

    def warn(self, doubt: str) -> None:
        """Say why a cap may not hold, once for all who share this budget."""
        if doubt not in self._warnings:
            self._warnings.add(doubt)
            log.warning(doubt)

    @asynccontextmanager
    async def reserved(self, worst_case: Callable[[], BudgetReservation]) -> AsyncIterator[int]:
        """Set aside a request's worst case, and yield the output cap that keeps it there.

        The worst case is worked out anew after each wait, since every reply may change it.
        """
        async with self._queue:
            need = worst_case()
            while self._holders and (need.alone or self._affordable(need) < need.output_tokens):
                self._freed.clear()
                await self._freed.wait()
                need = worst_case()
            output = math.floor(min(self._affordable(need), need.output_tokens))
            if output < need.least_output:
                raise LimitReached(self._tighter_cap(need))
        cost, tokens = need.input_cost + output * need.cost_per_output, need.input_tokens + output
        self._hold(cost, tokens, 1)
        try:
            yield output
        finally:
            self._hold(-cost, -tokens, -1)
            self._freed.set()

    def check_time(self, seconds_needed: float = 0) -> None:
        """Refuse to begin what would not end in time: a dropped reply may still be billed."""
        if time.monotonic() + seconds_needed >= self._ends:
            raise self._out_of_time()

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Cut the block short at the time limit."""
        if self.max_time is None:
            yield
            return
        self.check_time()
        try:
            async with asyncio.timeout(self._ends - time.monotonic()):
                yield
        except TimeoutError:
            raise self._out_of_time() from None

    def _out_of_time(self) -> LimitReached:
        return LimitReached(Limit("max_time", self.max_time or 0))

    def _hold(self, cost: float, tokens: int, holders: int) -> None:
        self._held_cost += cost
        self._held_tokens += tokens
        self._holders += holders

    def _affordable(self, need: BudgetReservation) -> float:
        return min(self._output_within_cost(need), self._output_within_tokens(need))

    def _output_within_cost(self, need: BudgetReservation) -> float:
        if self.max_cost is None:
            return math.inf
        left = self.max_cost - self.cost - self._held_cost - need.input_cost
        if not need.cost_per_output:
            return math.inf if left >= 0 else 0
        return left / need.cost_per_output

    def _output_within_tokens(self, need: BudgetReservation) -> float:
        if self.max_tokens is None:
            return math.inf
        return self.max_tokens - self.tokens - self._held_tokens - need.input_tokens

    def _tighter_cap(self, need: BudgetReservation) -> Limit:
        if self._output_within_cost(need) < self._output_within_tokens(need):
            return Limit("max_cost", self.max_cost or 0)
        return Limit("max_total_tokens", self.max_tokens or 0)
