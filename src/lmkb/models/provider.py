"""What a provider does: send one request, and say what kind of error it met.

Retries, limits, cost and the journal are not its business; `Asker` does them once for all.
"""

from dataclasses import dataclass
from typing import Any, Protocol

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Reply, Request


@dataclass(frozen=True, slots=True)
class Call:
    """A request with the user's settings worked in. What is None is not sent."""

    request: Request
    temperature: float | None
    max_tokens: int | None
    logprobs: bool = False
    reasoning_effort: str | None = None
    extra: dict[str, Any] | None = None
    without: frozenset[str] = frozenset()
    """Features that the server has refused."""


class UnsupportedFeature(Exception):
    """The server refuses one or more of the features, such as `temperature`, in its `args`."""


class TooManyTokens(RequestFailed):
    """The prompt, or the output cap, is more than the model takes."""


class Provider(Protocol):
    """One way of reaching models."""

    async def open(self) -> None:
        """Get ready for the first request, or raise `InputError`."""

    async def send(self, call: Call) -> Reply:
        """Raises `RetryableError`, `UnsupportedFeature`, `RequestFailed` or `Paused`."""

    async def close(self) -> None:
        """Release what `open` took."""
