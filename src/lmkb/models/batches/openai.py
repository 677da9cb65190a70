"""OpenAI's Batch API."""

import json
from contextlib import suppress
from typing import Any

import openai
from openai.types import Batch as RemoteBatch

from lmkb.models.batches.api import CLOCK_SKEW, BatchNotFound, QueueFull, Results, checked_id
from lmkb.models.batches.results import read_results
from lmkb.models.providers.response import ServerResponse
from lmkb.store.batches import Batch

_ENDED = ("completed", "failed", "expired", "cancelled")


class OpenAIBatches:
    """A `BatchApi` whose input and results are files."""

    uploads = True

    def __init__(self, client: openai.AsyncOpenAI) -> None:
        self._client = client

    def line(self, custom_id: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return {"custom_id": custom_id, "method": "POST", "url": f"/v1{path}", "body": body}

    async def upload(self, lines: list[dict[str, Any]]) -> str:
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        created = await self._client.files.create(file=("lmkb.jsonl", data), purpose="batch")
        return checked_id(created.id)

    async def create(self, batch: Batch, lines: list[dict[str, Any]]) -> str:
        created = await self._client.batches.create(
            input_file_id=str(batch.file_id),
            endpoint=lines[0]["url"],
            completion_window="24h",
            metadata={"lmkb": batch.key},
        )
        return checked_id(created.id)

    async def find(self, batch: Batch) -> str | None:
        page = await self._client.batches.list(limit=100)
        while True:
            for remote in page.data:
                named = (remote.metadata or {}).get("lmkb") == batch.key
                if named or remote.input_file_id == batch.file_id:
                    return remote.id
            if not page.data or not page.has_more or _is_past(page.data, batch):
                return None
            page = await page.get_next_page()

    async def results(self, batch: Batch) -> Results | None:
        try:
            remote = await self._client.batches.retrieve(str(batch.remote_id))
        except openai.NotFoundError:
            raise BatchNotFound from None
        if remote.status not in _ENDED:
            return None
        errors = (remote.errors and remote.errors.data) or []
        if any(error.code == "token_limit_exceeded" for error in errors):
            raise QueueFull
        if remote.status == "failed" and errors:
            # Nothing ran. An error that names no line concerns them all.
            ids = batch.custom_ids
            return Results(
                {
                    custom_id: ServerResponse(400, error.model_dump())
                    for error in errors
                    for custom_id in (ids[error.line - 1 : error.line] if error.line else ids)
                }
            )
        results = Results(billed=len(batch.requests) if remote.status == "completed" else 0)
        if remote.request_counts and isinstance(remote.request_counts.completed, int):
            results.billed = remote.request_counts.completed
        for file_id in filter(None, (remote.output_file_id, remote.error_file_id)):
            with suppress(openai.NotFoundError):  # Results are kept for only so long.
                async with self._client.files.with_streaming_response.content(file_id) as file:
                    results.responses |= await read_results(file.http_response, batch, _response_in)
        return results

    async def clean_up(self, batch: Batch) -> None:
        if batch.file_id:
            with suppress(openai.APIError):
                await self._client.files.delete(batch.file_id)


def _response_in(row: dict[str, Any]) -> ServerResponse:
    if row.get("error") and not row.get("response"):
        return ServerResponse(500, {"error": row["error"]})
    return ServerResponse(int(row["response"]["status_code"]), row["response"]["body"])


def _is_past(page: list[RemoteBatch], batch: Batch) -> bool:
    """Whether the list, if it is newest first, has gone back beyond the batch's time."""
    newest, oldest = page[0].created_at, page[-1].created_at
    return oldest < newest and oldest < batch.created - CLOCK_SKEW
