"""Seeing one batch through, so that it is created once whenever the process or network dies."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, TypeVar

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.settings import ModelSettings
from lmkb.models.batches.api import BatchApi, Lost, QueueFull, Results, Undecided
from lmkb.models.channel import back_off
from lmkb.models.provider import Misdirected, Passing, Throttled, Unreachable
from lmkb.models.providers.sdk import SdkProvider
from lmkb.store.batches import Batch, add_batch, drop_batch, note_remote_id
from lmkb.store.run import Run

T = TypeVar("T")
log = logging.getLogger(__name__)
_TRANSFER_SECONDS = 900


class Courier:
    def __init__(self, provider: SdkProvider, run: Run, settings: ModelSettings) -> None:
        self.provider, self._run, self._settings = provider, run, settings
        self.api: BatchApi = resolve_name(str(provider.endpoint.spec.batches))(provider.client)
        self._reached = False

    async def deliver(self, batch: Batch, lines: list[dict[str, Any]]) -> Results:
        """Send a new batch and wait for its results."""
        batch.file_id = await self._patiently(partial(self.api.upload, lines))
        add_batch(self._run, batch)
        may_exist = False

        async def create_once() -> str:
            nonlocal may_exist
            if may_exist and (found := await self.api.find(batch)):
                return found
            may_exist = True
            try:
                with self.provider.connecting():
                    return await self.api.create(batch, lines)
            except Throttled:
                raise QueueFull from None
            except (Paused, RequestFailed, Unreachable):
                may_exist = False
                raise

        try:
            batch.remote_id = await self._patiently(create_once)
        except Paused:
            if not may_exist:
                drop_batch(self._run, batch)
            raise
        note_remote_id(self._run, batch)
        log.info(f"Sent a batch of {len(lines):,}; it is safe to stop now and resume later.")
        return await self._results(batch)

    async def recover(self, batch: Batch) -> Results:
        """Wait for the results of a batch that an earlier process recorded."""
        if not batch.remote_id:
            batch.remote_id = await self._patiently(partial(self.api.find, batch))
            if not batch.remote_id:
                return {}
            note_remote_id(self._run, batch)
        log.info(f"Collecting the open batch {batch.remote_id}.")
        return await self._results(batch)

    async def tidy(self, batch: Batch) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(10):
                await self.api.tidy(batch)

    async def _results(self, batch: Batch) -> Results:
        try:
            while (results := await self._patiently(partial(self.api.results, batch))) is None:
                await asyncio.sleep(self._settings.poll)
        except Lost:
            raise Paused(
                f"The provider does not know the open batch {batch.remote_id}: use the key that "
                "sent it, or resume with --abandon-batches to send its requests again."
            ) from None
        return results

    async def _patiently(self, step: Callable[[], Awaitable[T]]) -> T:
        patience, address = self._settings.patience, self.provider.endpoint.address
        failing_since, attempt = None, 0
        while True:
            attempt += 1
            try:
                async with asyncio.timeout(self._settings.timeout or _TRANSFER_SECONDS):
                    with self.provider.connecting():
                        result = await step()
                self._reached = True
                return result
            except Undecided:
                await asyncio.sleep(self._settings.poll)
            except RequestFailed as failure:
                raise Misdirected(
                    f"{address} refused a batch ({failure}): check the settings, or use --no-batch."
                ) from None
            except (Passing, TimeoutError) as trouble:
                failing_since = failing_since or time.monotonic()
                if isinstance(trouble, Unreachable) and not self._reached and attempt > 1:
                    raise trouble.from_the_start() from None
                if time.monotonic() - failing_since > patience:
                    raise Paused(
                        f"The batch API at {address} keeps failing ({trouble}): try again later."
                    ) from None
                wait = trouble.wait if isinstance(trouble, Passing) else None
                await asyncio.sleep(max(back_off(attempt, patience), min(wait or 0, patience)))
