"""Seeing one batch through, so that it is created once whenever the process or network dies."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, TypeVar

from lmkb.core.errors import Paused, RequestFailed
from lmkb.models.batches.api import BatchApi, BatchNotFound, BatchStatusUnknown, QueueFull, Results
from lmkb.models.providers.diagnosis import no_model_server
from lmkb.models.providers.sdk import SdkProvider
from lmkb.models.retry import (
    Misconfigured,
    NoServer,
    RateLimited,
    RetryPolicy,
    ServerUnreachable,
    deadline,
)
from lmkb.models.settings import ModelSettings
from lmkb.store.batches import Batch, add_batch, drop_batch, note_remote_id
from lmkb.store.run import Run

T = TypeVar("T")
log = logging.getLogger(__name__)
_TRANSFER_SECONDS = 900


class BatchClient:
    """Sends batches to a provider's batch API, and polls for their results."""

    def __init__(self, provider: SdkProvider, run: Run, settings: ModelSettings) -> None:
        self.provider, self._run, self._settings = provider, run, settings
        self.api: BatchApi = resolve_name(str(provider.endpoint.spec.batches))(provider.client)
        server = f"The batch API at {provider.endpoint.address}"
        self._retries = RetryPolicy(server, settings.patience)

    async def submit(self, batch: Batch, lines: list[dict[str, Any]]) -> Results:
        """Send a new batch and wait for its results."""
        if self.api.uploads:
            batch.file_id = await self._retried(partial(self.api.upload, lines))
        add_batch(self._run, batch)
        may_exist = False

        async def create_once() -> str:
            nonlocal may_exist
            if may_exist and (found := await self.api.find(batch)):
                return found
            may_exist = True
            try:
                with self.provider.translating_errors():
                    return await self.api.create(batch, lines)
            except RateLimited:
                raise QueueFull from None
            except (Paused, RequestFailed, ServerUnreachable):
                may_exist = False
                raise

        try:
            batch.remote_id = await self._retried(create_once)
        except Paused as pause:
            if not may_exist or isinstance(pause, NoServer):
                drop_batch(self._run, batch)
            raise
        note_remote_id(self._run, batch)
        log.info(f"Sent a batch of {len(lines):,}; it is safe to stop now and resume later.")
        return await self._results(batch)

    async def recover(self, batch: Batch) -> Results:
        """Wait for the results of a batch that an earlier process recorded."""
        if not batch.remote_id:
            batch.remote_id = await self._retried(partial(self.api.find, batch))
            if not batch.remote_id:
                return Results()
            note_remote_id(self._run, batch)
        log.info(f"Collecting the open batch {batch.remote_id}.")
        return await self._results(batch)

    async def clean_up(self, batch: Batch) -> None:
        """Remove what a batch left at the provider, if that is quick."""
        with suppress(TimeoutError):
            async with asyncio.timeout(10):
                await self.api.clean_up(batch)

    async def _results(self, batch: Batch) -> Results:
        try:
            while (results := await self._retried(partial(self.api.results, batch))) is None:
                await asyncio.sleep(self._settings.poll)
        except BatchNotFound:
            raise Paused(
                f"The provider does not know the open batch {batch.remote_id}: use the key that "
                "sent it, or resume with --abandon-batches to send its requests again."
            ) from None
        return results

    async def _retried(self, step: Callable[[], Awaitable[T]]) -> T:
        async def attempt() -> T:
            async with deadline(self._settings.timeout or _TRANSFER_SECONDS):
                with self.provider.translating_errors():
                    try:
                        return await step()
                    except (ValueError, TypeError, AttributeError):  # The SDK met some other page.
                        raise no_model_server(self.provider.endpoint) from None

        while True:
            try:
                return await self._retries.run(attempt)
            except BatchStatusUnknown:
                await asyncio.sleep(self._settings.poll)
            except RequestFailed as failure:
                raise Misconfigured(
                    f"{self.provider.endpoint.address} refused a batch ({failure}): "
                    "check the settings, or use --no-batch."
                ) from None
