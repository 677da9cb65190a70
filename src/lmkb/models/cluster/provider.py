"""One more back end: each request runs on a worker, with that worker's model, address and key."""

import asyncio
from contextlib import suppress
from typing import Any

from lmkb.core.errors import InputError, LmkbError
from lmkb.core.exchange import Reply
from lmkb.models.cluster.connection import cluster_failure, dask
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Call, Provider, UnsupportedFeature
from lmkb.models.providers import provider_for
from lmkb.models.retry import Misconfigured, RetryableError, ServerUnreachable, ServiceUnavailable

_SECONDS_BETWEEN_COUNTS = 1

_on_this_worker: dict[Endpoint, asyncio.Task[Provider]] = {}


class ClusterProvider:
    """A `Provider` that hands each call to Dask."""

    def __init__(self, client: Any, endpoint: Endpoint, deadline: float) -> None:
        self._client, self._endpoint, self._deadline = client, endpoint, deadline
        self._has_workers, self.threads = False, 1
        """How many requests the workers take at once, as they come and go."""

    async def open(self) -> None:
        await self._count_threads()
        self._counting = asyncio.create_task(self._keep_counting())

    async def close(self) -> None:
        self._counting.cancel()

    async def send(self, call: Call) -> Reply:
        if not self._has_workers:
            raise ServiceUnavailable("it has no worker")
        try:
            # Dask would pay again for a result that is still on a worker when that dies.
            future = self._client.submit(_send, self._endpoint, call, self._deadline, pure=False)
            try:
                outcome: Reply | Exception = await future
            finally:
                future.release()
        except dask().KilledWorker:
            raise RetryableError("the workers that took it died") from None
        except Exception as error:
            raise cluster_failure(error) from None
        if isinstance(outcome, InputError):
            raise Misconfigured(f"On a worker: {outcome}")
        if isinstance(outcome, ServerUnreachable):
            raise ServerUnreachable(f"on a worker, {outcome}")
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _count_threads(self) -> None:
        threads = sum((await self._client.nthreads()).values())
        self._has_workers, self.threads = threads > 0, max(threads, 1)

    async def _keep_counting(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)
            with suppress(Exception):  # A lost scheduler shows in the requests.
                await self._count_threads()


async def _send(endpoint: Endpoint, call: Call, deadline: float) -> Reply | Exception:
    """Runs on a worker's event loop. An error is returned, or Dask would log it as a crash."""
    if endpoint not in _on_this_worker:
        _on_this_worker[endpoint] = asyncio.create_task(_opened(endpoint))
    try:
        provider = await asyncio.shield(_on_this_worker[endpoint])
    except LmkbError as error:
        _on_this_worker.pop(endpoint, None)
        return error
    try:
        # Dask cannot stop a task, so one that hangs must give up its thread by itself.
        async with asyncio.timeout(deadline):
            return await provider.send(call)
    except (LmkbError, RetryableError, UnsupportedFeature, TimeoutError) as error:
        return error


async def _opened(endpoint: Endpoint) -> Provider:
    provider = provider_for(endpoint)
    await provider.open()
    closer = dask().WorkerPlugin()  # The model stays loaded for as long as the worker lives.
    closer.teardown = lambda worker: provider.close()
    await dask().get_worker().plugin_add(closer, name=f"lmkb-{id(provider)}")
    return provider
