"""What a provider's batch API must do."""

import json
from collections.abc import Iterator
from typing import Any, Protocol

from lmkb.models.providers.response import ServerResponse
from lmkb.store.batches import Batch

CLOCK_SKEW = 24 * 3600
"""How far before a batch's recorded time the server's list is searched for it."""

Results = dict[str, ServerResponse]
"""Responses by custom id. A request that never ran has none."""


class QueueFull(Exception):
    """The provider has no room for the batch until others end."""


class BatchNotFound(Exception):
    """The provider does not know the batch."""


class BatchStatusUnknown(Exception):
    """It cannot be told yet whether the batch was created."""


class BatchApi(Protocol):
    """The steps of a batch, in one provider's terms."""

    def line(self, custom_id: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """One request, as the batch's input holds it."""

    async def upload(self, lines: list[dict[str, Any]]) -> str | None:
        """Send the input ahead, where the provider wants it so, and return the file's id."""

    async def create(self, batch: Batch, lines: list[dict[str, Any]]) -> str:
        """Start the batch, and return the provider's id for it."""

    async def find(self, batch: Batch) -> str | None:
        """The id of a batch that may have been created without our hearing of it."""

    async def results(self, batch: Batch) -> Results | None:
        """None while the batch runs."""

    async def clean_up(self, batch: Batch) -> None:
        """Remove what the batch left at the provider."""


def json_lines(data: bytes) -> Iterator[dict[str, Any]]:
    """The rows of a file of results."""
    # Split as bytes: a reply may hold characters that text would take for line breaks.
    return (
        json.loads(line.decode("utf-8", "replace")) for line in data.splitlines() if line.strip()
    )
