"""What several runs, or the models of one run, share: a budget, and a client for each endpoint."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

from lmkb.core.errors import LimitReached
from lmkb.models.budget import Budget
from lmkb.models.client import EndpointClient
from lmkb.models.cluster.connection import connected, wait_for_a_worker
from lmkb.models.cluster.provider import ClusterProvider
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Provider
from lmkb.models.providers import provider_for
from lmkb.models.rate_limiter import RateLimiter
from lmkb.models.settings import ModelSettings


class Pool(AsyncExitStack):
    """Clients under the traffic settings and limits of `settings`. Leaving it closes them."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.budget = Budget(settings)
        self._settings = settings
        self._clients: dict[Endpoint, EndpointClient] = {}
        self._limiters: dict[str, RateLimiter] = {}
        self._cluster: Any = None
        self._opening = asyncio.Lock()

    async def client(self, endpoint: Endpoint) -> EndpointClient:
        """The endpoint's client, which is opened at its first use."""
        async with self._opening:
            if endpoint not in self._clients:
                provider, capacity = await self._provider(endpoint)
                await provider.open()
                self.push_async_callback(provider.close)
                # An allowance belongs to the server, whichever of its models is asked.
                limiter = self._limiters.setdefault(
                    endpoint.address or endpoint.provider, RateLimiter(capacity, self._settings)
                )
                self._clients[endpoint] = EndpointClient(
                    endpoint, provider, limiter, self.budget, self._settings
                )
        return self._clients[endpoint]

    async def _provider(self, endpoint: Endpoint) -> tuple[Provider, Callable[[], int]]:
        """A provider, and how many requests it takes at once."""
        settings, spec = self._settings, endpoint.spec
        if not settings.cluster:
            return provider_for(endpoint), lambda: settings.concurrency or spec.concurrency

        def threads(workers: int) -> int:
            return math.ceil((settings.concurrency or 0) / workers) or spec.concurrency

        if not self._cluster:
            self._cluster = await self.enter_async_context(connected(settings.cluster, threads))
        with suppress(LimitReached):  # The first request will meet the limit, and end the job.
            async with self.budget.in_time():
                await wait_for_a_worker(self._cluster, settings.cluster)
        remote = ClusterProvider(self._cluster, endpoint, settings.timeout or spec.timeout)
        return remote, lambda: min(remote.threads, settings.concurrency or remote.threads)
