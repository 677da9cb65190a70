"""What a provider does: send one request, and say what kind of error it met.

Retries, limits, cost and the journal are not its business; `Asker` does them once for all.
"""

from dataclasses import dataclass
from typing import Any, Protocol

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Reply, Request

# Features that a server may refuse, beside those that are simply named after their field.
CAP_FIELDS = ("max_tokens", "max_completion_tokens")
DEFAULT_CAP = "the default output cap"
ANY_CAP = "to keep to an output cap"
CAP_PARAMETER = "a parameter for the output cap"
SYSTEM_ROLE = "system"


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


class CapTooLarge(TooManyTokens):
    """The server says that the output cap is to blame."""


class CapUnaffordable(CapTooLarge):
    """The account's credit does not cover a reply as long as the cap allows."""


class CapUsedUp(RequestFailed):
    """The reply met its output cap, and the server gives an error in its place."""


class GenerationFailed(RequestFailed):
    """The server rejected what the model wrote. Another attempt may pass."""


class Provider(Protocol):
    """One way of reaching models."""

    async def open(self) -> None:
        """Get ready for the first request, or raise `InputError`."""

    async def send(self, call: Call) -> Reply:
        """Raises `RetryableError`, `UnsupportedFeature`, `RequestFailed` or `Paused`.

        An error that was billed is not raised, but returned in a `broken` reply.
        """

    async def close(self) -> None:
        """Release what `open` took."""
