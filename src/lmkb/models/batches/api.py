"""What a provider's batch API must do."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from lmkb.models.providers.response import ServerResponse
from lmkb.store.batches import Batch

CLOCK_SKEW = 24 * 3600
"""How far before a batch's recorded time the server's list is searched for it."""


@dataclass
class Results:
    """What came of a batch."""

    responses: dict[str, ServerResponse] = field(default_factory=dict)
    """By custom id. A request has none if it never ran, or if its line could not be read."""
    billed: int = 0
    """How many requests the provider says it answered."""

    @property
    def lost(self) -> int:
        """How many replies were billed, and are not among the responses."""
        return self.billed - sum(response.status == 200 for response in self.responses.values())


class QueueFull(Exception):
    """The provider has no room for the batch until others end."""


class BatchNotFound(Exception):
    """The provider does not know the batch."""


class BatchStatusUnknown(Exception):
    """It cannot be told yet whether the batch was created."""


class BatchApi(Protocol):
    """The steps of a batch, in one provider's terms."""

    uploads: bool
    """Whether the input goes ahead of the batch, as a file."""

    def line(self, custom_id: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """One request, as the batch's input holds it."""

    async def upload(self, lines: list[dict[str, Any]]) -> str | None:
        """Send the input ahead, and return the file's id."""

    async def create(self, batch: Batch, lines: list[dict[str, Any]]) -> str:
        """Start the batch, and return the provider's id for it."""

    async def find(self, batch: Batch) -> str | None:
        """The id of a batch that may have been created without our hearing of it."""

    async def results(self, batch: Batch) -> Results | None:
        """None while the batch runs."""

    async def clean_up(self, batch: Batch) -> None:
        """Remove what the batch left at the provider."""


def checked_id(remote_id: object) -> str:
    """The id of what was just created. The SDKs take any response with status 200 for one."""
    if not isinstance(remote_id, str):
        raise ValueError(remote_id)
    return remote_id
