"""Gathering requests into batches, and routing each result back to whoever waits for it."""

import asyncio
import json
import math
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.exchange import Reply
from lmkb.models.batches.api import QueueFull, Results
from lmkb.models.batches.client import BatchClient
from lmkb.models.client import EndpointClient
from lmkb.models.provider import Call, UnsupportedFeature
from lmkb.models.providers.response import ServerResponse
from lmkb.models.providers.sdk import SdkProvider
from lmkb.models.retry import MAX_ATTEMPTS, RetryableError
from lmkb.models.settings import ModelSettings
from lmkb.store.batches import Batch, PendingRequest, drop_batch, open_batches
from lmkb.store.journal import Journal

# Within both providers' limits, with room for what wraps each line.
MAX_REQUESTS = 50_000
MAX_BYTES = 180_000_000
_QUIET_SECONDS = 0.05
_FULL_QUEUES_IN_A_ROW = 60


@dataclass
class _QueuedRequest:
    """A request that waits for a batch, or for its result."""

    pending: PendingRequest
    path: str
    body: dict[str, Any]
    size: int
    attempts: int = 0
    reply: asyncio.Future[Reply] = field(default_factory=asyncio.Future)


class Batcher:
    """Makes a batch look like a request: the caller awaits its own reply."""

    def __init__(
        self,
        client: EndpointClient,
        journal: Journal,
        settings: ModelSettings,
        keep: Callable[[PendingRequest, Reply, bool], Reply],
        learn: Callable[[PendingRequest, Reply | Exception], None],
    ) -> None:
        self._provider, self._model = client.provider, client.endpoint.model
        self._run, self._settings, self._keep = journal.run, settings, keep
        self._learn = learn
        self._left_open = open_batches(self._run, self._model)
        self._recovering = asyncio.Lock()
        self._queue: deque[_QueuedRequest] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        self._halted: Exception | None = None
        self._packing: asyncio.Task[None] | None = None
        # The provider's cap on queued tokens is not published per account, so it is learnt.
        self._room, self._queued_tokens, self._full_queues = math.inf, 0, 0

    @cached_property
    def _client(self) -> BatchClient:
        return BatchClient(cast(SdkProvider, self._provider), self._run, self._settings)

    async def close(self) -> None:
        """Stop waiting. The batches go on at the provider, and `recover` finds them."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def recover(self) -> bool:
        """Journal the results of batches that were left open, and say whether there were any."""
        if not self._left_open:
            return False
        async with self._recovering:
            while self._left_open:
                self._check_not_halted()
                batch = self._left_open[-1]
                try:
                    results = await self._client.recover(batch)
                except QueueFull:
                    results = Results()
                except Paused as pause:
                    self._halted = pause
                    raise
                self._collect(batch, results)
                self._left_open.pop()
        return True

    async def send(self, pending: PendingRequest, call: Call) -> Reply:
        """The reply, once the batch that takes this call has ended."""
        self._check_not_halted()
        provider = self._client.provider
        body, features = provider.body(call)
        size = len(json.dumps(body))
        waiting = _QueuedRequest(
            replace(pending, features=features), provider.path(call), body, size
        )
        self._enqueue([waiting])
        return await waiting.reply

    def _check_not_halted(self) -> None:
        """A batch that is left open will still be billed, so no other may follow it."""
        if self._halted:
            raise self._halted

    def _enqueue(self, requests: list[_QueuedRequest]) -> None:
        self._queue.extend(requests)
        if self._queue and (not self._packing or self._packing.done()):
            self._packing = self._start(self._pack())

    def _start(self, work: Any) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _pack(self) -> None:
        """Once no more requests arrive, send as many as there is room for."""
        seen = -1
        while seen != len(self._queue):
            seen = len(self._queue)
            await asyncio.sleep(_QUIET_SECONDS)
        while requests := self._take():
            self._start(self._send_and_requeue(requests))

    def _take(self) -> list[_QueuedRequest]:
        taken: list[_QueuedRequest] = []
        size = 0
        while self._queue and len(taken) < MAX_REQUESTS:
            first = self._queue[0]
            tokens = first.pending.estimated_input
            no_room = self._queued_tokens and self._queued_tokens + tokens > self._room
            misfit = taken and (size + first.size > MAX_BYTES or first.path != taken[0].path)
            if no_room or misfit:
                break
            self._queue.popleft()
            if not first.reply.cancelled():
                taken.append(first)
                size += first.size
                self._queued_tokens += tokens
        return taken

    async def _send_and_requeue(self, requests: list[_QueuedRequest]) -> None:
        again: list[_QueuedRequest] = []
        try:
            again = await self._send_batch(requests)
        except Exception as error:
            self._halted, again = error, requests
        finally:
            self._queued_tokens -= sum(waiting.pending.estimated_input for waiting in requests)
        if not self._halted:
            self._enqueue(again)
            return
        for waiting in (*again, *self._queue):
            _resolve(waiting, self._halted)
        self._queue.clear()

    async def _send_batch(self, requests: list[_QueuedRequest]) -> list[_QueuedRequest]:
        """Send one batch, and return the requests that need another."""
        pending = [waiting.pending for waiting in requests]
        batch = Batch(secrets.token_hex(12), self._model, time.time(), pending)
        lines = [
            self._client.api.line(custom_id, waiting.path, waiting.body)
            for custom_id, waiting in zip(batch.custom_ids, requests, strict=True)
        ]
        try:
            results = await self._client.submit(batch, lines)
        except QueueFull:
            drop_batch(self._run, batch)
            await self._client.clean_up(batch)
            await self._make_room()
            return requests
        self._room, self._full_queues = self._room * 1.25, 0
        outcomes = self._collect(batch, results)
        await self._client.clean_up(batch)
        refusal = next((each for each in outcomes if isinstance(each, UnsupportedFeature)), None)
        again = []
        for waiting, outcome in zip(requests, outcomes, strict=True):
            waiting.attempts += 1
            if not isinstance(outcome, RetryableError):
                _resolve(waiting, outcome)
            elif refusal:  # As it stands, its body would be refused in the next batch.
                _resolve(waiting, refusal)
            elif waiting.attempts < MAX_ATTEMPTS:
                again.append(waiting)
            else:
                _resolve(waiting, RequestFailed(str(outcome)))
        return again

    async def _make_room(self) -> None:
        self._full_queues += 1
        if self._full_queues >= _FULL_QUEUES_IN_A_ROW:
            raise Paused("The provider's batch queue stays full: wait for your other batches.")
        self._room = self._queued_tokens / 2
        await asyncio.sleep(self._settings.poll)

    def _collect(self, batch: Batch, results: Results) -> list[Reply | Exception]:
        """Journal a batch's replies and what they teach, and forget the batch, in one commit."""
        requests = dict(zip(batch.custom_ids, batch.requests, strict=True))
        outcomes: dict[str, Reply | Exception] = {}
        for custom_id, pending in requests.items():
            if response := results.responses.get(custom_id):
                outcomes[custom_id] = self._outcome(pending, response)
        # These come last, since their cost is estimated from the others.
        missing, lost = [name for name in requests if name not in outcomes], results.lost
        for number, custom_id in enumerate(missing):
            if number < lost:
                unread = Reply("", "broken", error=RetryableError("its result could not be read"))
                outcomes[custom_id] = self._keep(requests[custom_id], unread, True)
            else:
                outcomes[custom_id] = RetryableError("its batch ended before it ran")
        drop_batch(self._run, batch)
        return [outcomes[custom_id] for custom_id in requests]

    def _outcome(self, pending: PendingRequest, response: ServerResponse) -> Reply | Exception:
        try:
            reply = self._client.provider.outcome(response, pending.features)
        except (RetryableError, UnsupportedFeature, RequestFailed, Paused) as error:
            self._learn(pending, error)
            return error
        self._learn(pending, reply.error or reply)
        return self._keep(pending, reply, True)


def _resolve(waiting: _QueuedRequest, outcome: Reply | Exception) -> None:
    if waiting.reply.done():
        return
    if isinstance(outcome, Reply):
        waiting.reply.set_result(outcome)
    else:
        waiting.reply.set_exception(outcome)
