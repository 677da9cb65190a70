"""What a provider does: send one request, and say what kind of trouble it met.

Retries, limits, cost and the journal are not its business; `Asker` does them once for all.
"""

from dataclasses import dataclass
from typing import Any, Protocol

from lmkb.core.errors import Paused, RequestFailed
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


class Passing(Exception):
    """Trouble that may pass, so the request is worth sending again."""

    def __init__(self, cause: str, *, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Throttled(Passing):
    """The server wants less traffic."""


class Unavailable(Passing):
    """The service as a whole is down or busy, so the request is not to blame."""


class Unreachable(Unavailable):
    """No model server answers at the address."""

    def from_the_start(self) -> "Misdirected":
        return Misdirected(f"Cannot connect ({self}): start the server, or check --base-url.")


class TimedOut(Passing):
    """No reply came before the deadline."""


class Misdirected(Paused):
    """The key, model or address is wrong. Before any reply that is bad input; later, a pause."""


class Unsupported(Exception):
    """The server refuses a feature, such as `temperature`, or some among several."""

    def __init__(self, *suspects: str) -> None:
        super().__init__(*suspects)
        self.suspects = suspects


class TooLong(RequestFailed):
    """The prompt, or the output cap, is more than the model takes."""


class Provider(Protocol):
    async def open(self) -> None:
        """Get ready for the first request, or raise `InputError`."""

    async def send(self, call: Call) -> Reply:
        """Raises `Passing`, `Unsupported`, `RequestFailed` or `Paused`."""

    async def close(self) -> None: ...
