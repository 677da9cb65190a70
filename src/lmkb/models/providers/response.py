"""A server's response: reading it within a limit of size, and finding what it says."""

import json
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import httpx2

from lmkb.core.names import storable

MAX_REPLY_BYTES = 32 * 2**20
# Where a server speaks for itself. Other fields may quote the request, or the model's text.
_OWN_WORDS = re.compile(
    r"(inner|error_?)?(errors?|message|msg|details?|description|title|code|type|status|reasons?)"
    r"|param|loc|metadata|raw",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ServerResponse:
    """An HTTP response, or a line of a batch's results, with its body parsed."""

    status: int
    body: Any
    headers: Mapping[str, str] = field(default_factory=dict)
    is_endless: bool = False
    """The body passed `MAX_REPLY_BYTES`, and was dropped."""

    @classmethod
    def of(cls, response: httpx2.Response) -> "ServerResponse":
        """From a response that has been read."""
        if len(response.content) > MAX_REPLY_BYTES:
            return cls(response.status_code, "", response.headers, is_endless=True)
        body = response.content.decode("utf-8-sig", "replace")
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
        return cls(response.status_code, body, response.headers)

    @property
    def error(self) -> Mapping[str, Any]:
        """The innermost error object, in whichever envelope it came."""
        found = self.body[0] if isinstance(self.body, list) and self.body else self.body
        while isinstance(found, dict) and found.get("error"):
            found = found["error"]
        return found if isinstance(found, dict) else {"message": found}

    @cached_property
    def words(self) -> str:
        """All that the server itself says of the error, in lower case."""
        return " ".join(_own_words(self.body)).lower()

    @property
    def usage(self) -> Mapping[str, Any]:
        """The report of what was billed, which may stand beside an error or inside it."""
        for holder in (self.body, self.error, self.error.get("metadata")):
            if isinstance(holder, dict) and isinstance(usage := holder.get("usage"), dict):
                return usage
        return {}

    def described(self, key: str | None) -> str:
        """The status and the server's words, on one line and without the key."""
        said = str(self.error.get("message") or self.error.get("detail") or "")
        said = said.replace(key, "[key]") if key else said
        said = " ".join(storable(re.sub(r"<[^<>]*>", " ", said[:2000])).split())
        return f"HTTP {self.status}: {said[:300].rstrip('.')}" if said else f"HTTP {self.status}"


def _own_words(body: Any) -> Iterator[str]:
    waiting = [body]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += [part for key, part in reversed(value.items()) if _OWN_WORDS.fullmatch(key)]
        elif isinstance(value, list):
            waiting += reversed(value[:10])
        elif value is not None:
            yield str(value)[:2000]


async def limit_size(response: httpx2.Response) -> None:
    """A hook for the HTTP client: stop reading a body once it has passed `MAX_REPLY_BYTES`."""
    holds_a_batch = response.request.url.path.endswith(("/content", "/results"))
    if not (holds_a_batch and response.is_success):  # Those are limited line by line.
        response.stream = _LimitedBody(response)
        response.headers.pop("content-encoding", None)


class _LimitedBody(httpx2.AsyncByteStream):
    """It unpacks a compressed body itself, since the limit is on what memory must hold."""

    def __init__(self, response: httpx2.Response) -> None:
        self._whole = httpx2.Response(200, headers=response.headers, stream=response.stream)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async with aclosing(self._whole.aiter_bytes()) as chunks:
            async for chunk in chunks:
                yield chunk
                if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                    return

    async def aclose(self) -> None:
        await self._whole.aclose()
