"""Anthropic's Message Batches."""

from typing import Any

import anthropic
import httpx2
from anthropic.types.messages import MessageBatch

from lmkb.models.batches.api import (
    CLOCK_SKEW,
    BatchNotFound,
    BatchStatusUnknown,
    Results,
    checked_id,
)
from lmkb.models.batches.results import read_results
from lmkb.models.providers.response import ServerResponse
from lmkb.store.batches import Batch

_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}


class AnthropicBatches:
    """A `BatchApi` whose requests go in the body that creates the batch."""

    uploads = False

    def __init__(self, client: anthropic.AsyncAnthropic) -> None:
        self._client = client
        self._batches = client.messages.batches

    def line(self, custom_id: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return {"custom_id": custom_id, "params": body}

    async def upload(self, lines: list[dict[str, Any]]) -> None:
        return None

    async def create(self, batch: Batch, lines: list[dict[str, Any]]) -> str:
        body = {"requests": lines}
        created = await self._client.post("/v1/messages/batches", body=body, cast_to=MessageBatch)
        return checked_id(created.id)

    async def find(self, batch: Batch) -> str | None:
        """A batch has no name. Time and size narrow the search, and its results' ids settle it."""
        undecided = False
        async for remote in self._batches.list(limit=1000):
            if remote.created_at.timestamp() < batch.created - CLOCK_SKEW:
                break
            if sum(remote.request_counts.model_dump().values()) != len(batch.requests):
                continue
            if remote.processing_status != "ended":
                undecided = True
            elif await self._responses(remote, batch):
                return remote.id
        if undecided:
            raise BatchStatusUnknown
        return None

    async def results(self, batch: Batch) -> Results | None:
        try:
            remote = await self._batches.retrieve(str(batch.remote_id))
        except anthropic.NotFoundError:
            raise BatchNotFound from None
        if remote.processing_status != "ended":
            return None
        return Results(await self._responses(remote, batch), remote.request_counts.succeeded)

    async def clean_up(self, batch: Batch) -> None:
        """It leaves nothing but the batch itself, which the user may want to see."""

    async def _responses(self, remote: MessageBatch, batch: Batch) -> dict[str, ServerResponse]:
        # Not by `results_url`, so that the key goes to no other address.
        path = f"/v1/messages/batches/{remote.id}/results"
        try:
            file = await self._client.get(path, cast_to=httpx2.Response, stream=True)
        except anthropic.NotFoundError:  # Results are kept for only so long.
            return {}
        return await read_results(file, batch, _response_in)


def _response_in(row: dict[str, Any]) -> ServerResponse:
    result = row["result"]
    if result["type"] == "succeeded":
        return ServerResponse(200, result["message"])
    kind = ServerResponse(0, result).error.get("type")
    return ServerResponse(_STATUSES.get(str(kind), 500), result)
