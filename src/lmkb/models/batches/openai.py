"""OpenAI's Batch API."""

import json
from contextlib import suppress
from typing import Any

import openai
from openai.types import Batch as RemoteBatch

from lmkb.models.batches.api import CLOCK_SKEW, BatchNotFound, QueueFull, Results, json_lines
from lmkb.models.providers.response import ServerResponse
from lmkb.store.batches import Batch

_ENDED = ("completed", "failed", "expired", "cancelled")


class OpenAIBatches:
    """A `BatchApi` whose input and results are files."""

    def __init__(self, client: openai.AsyncOpenAI) -> None:
        self._client = client

    def line(self, custom_id: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return {"custom_id": custom_id, "method": "POST", "url": f"/v1{path}", "body": body}

    async def upload(self, lines: list[dict[str, Any]]) -> str:
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        return (await self._client.files.create(file=("lmkb.jsonl", data), purpose="batch")).id

    async def create(self, batch: Batch, lines: list[dict[str, Any]]) -> str:
        created = await self._client.batches.create(
            input_file_id=str(batch.file_id),
            endpoint=lines[0]["url"],
            completion_window="24h",
            metadata={"lmkb": batch.key},
        )
        return created.id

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
            return {
                f"{batch.key}-{index}": ServerResponse(400, error.model_dump())
                for error in errors
                for index in ([error.line - 1] if error.line else range(len(batch.requests)))
            }
        results = {}
        for file_id in filter(None, (remote.output_file_id, remote.error_file_id)):
            for row in json_lines(await self._download(file_id)):
                if response := row.get("response"):
                    results[row["custom_id"]] = ServerResponse(
                        response["status_code"], response["body"]
                    )
        return results

    async def clean_up(self, batch: Batch) -> None:
        if batch.file_id:
            with suppress(openai.APIError):
                await self._client.files.delete(batch.file_id)

    async def _download(self, file_id: str) -> bytes:
        try:
            return (await self._client.files.content(file_id)).content
        except openai.NotFoundError:  # Results are kept for only so long.
            return b""


def _is_past(page: list[RemoteBatch], batch: Batch) -> bool:
    """Whether the list, if it is newest first, has gone back beyond the batch's time."""
    newest, oldest = page[0].created_at, page[-1].created_at
    return oldest < newest and oldest < batch.created - CLOCK_SKEW
