"""What several runs, or the models of one run, share: a budget, and a channel to each endpoint."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, Self

from lmkb.core.errors import LimitReached
from lmkb.core.settings import ModelSettings
from lmkb.models.budget import Budget
from lmkb.models.channel import Channel
from lmkb.models.cluster.connection import connected, wait_for_a_worker
from lmkb.models.cluster.provider import ClusterProvider
from lmkb.models.endpoint import Endpoint
from lmkb.models.gate import Gate
from lmkb.models.provider import Provider
from lmkb.models.providers import provider_for


class Pool:
    """Takes the traffic settings and the limits from `settings`."""

    def __init__(self, settings: ModelSettings) -> None:
        self.budget = Budget(settings)
        self._settings = settings
        self._channels: dict[Endpoint, Channel] = {}
        self._gates: dict[str, Gate] = {}
        self._cluster: Any = None
        self._opening = asyncio.Lock()
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    async def channel(self, endpoint: Endpoint) -> Channel:
        async with self._opening:
            if endpoint not in self._channels:
                provider, capacity = await self._provider(endpoint)
                await provider.open()
                self._closing.push_async_callback(provider.close)
                settings = self._settings
                # An allowance belongs to the server, whichever of its models is asked.
                gate = self._gates.setdefault(
                    endpoint.address,
                    Gate(capacity, settings.requests_per_minute, settings.tokens_per_minute),
                )
                self._channels[endpoint] = Channel(endpoint, provider, gate, self.budget, settings)
        return self._channels[endpoint]

    async def _provider(self, endpoint: Endpoint) -> tuple[Provider, Callable[[], int]]:
        """A provider, and how many requests it takes at once."""
        settings, spec = self._settings, endpoint.spec
        if not settings.cluster:
            return provider_for(endpoint), lambda: settings.concurrency or spec.concurrency

        def threads(workers: int) -> int:
            return math.ceil((settings.concurrency or 0) / workers) or spec.concurrency

        self._cluster = self._cluster or await self._closing.enter_async_context(
            connected(settings.cluster, threads)
        )
        with suppress(LimitReached):  # The first request will meet the limit, and end the job.
            async with self.budget.in_time():
                await wait_for_a_worker(self._cluster, settings.cluster)
        remote = ClusterProvider(self._cluster, endpoint, settings.timeout or spec.timeout)
        return remote, lambda: min(remote.threads, settings.concurrency or remote.threads)
