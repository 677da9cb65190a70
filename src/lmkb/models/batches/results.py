"""Reading a batch's file of results, in which any line may be damaged or have no end."""

import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any

import httpx2

from lmkb.models.providers.response import MAX_REPLY_BYTES, ServerResponse
from lmkb.store.batches import Batch

_MOST_WASTE = 8 * MAX_REPLY_BYTES
_LEAST_WASTE_OF_A_LINE = 1024


async def read_results(
    file: httpx2.Response, batch: Batch, response_in: Callable[[Any], ServerResponse]
) -> dict[str, ServerResponse]:
    """The responses of the whole lines, by custom id. A file that is mostly waste is given up."""
    wanted = set(batch.custom_ids)
    responses: dict[str, ServerResponse] = {}
    waste = 0
    async with aclosing(_lines(file)) as lines:
        async for line in lines:
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                row = json.loads(line.decode("utf-8-sig", "replace"))
                response = response_in(row)
                if response.status != 200 or isinstance(response.body, dict):
                    wanted.remove(row["custom_id"])
                    responses[row["custom_id"]] = response
                    continue
            if (waste := waste + max(len(line), _LEAST_WASTE_OF_A_LINE)) > _MOST_WASTE:
                break
    return responses


async def _lines(file: httpx2.Response) -> AsyncGenerator[bytearray, None]:
    """A line that passes the limit comes in pieces, none of which can be read."""
    line = bytearray()
    try:
        async for chunk in file.aiter_bytes():
            # Split as bytes: a reply may hold characters that text would take for line breaks.
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield line + end
                line = bytearray()
            line += rest
            if len(line) > MAX_REPLY_BYTES:
                yield line
                line = bytearray()
        yield line
    finally:
        await file.aclose()
