"""What the two official SDKs have in common.

Bodies go and come as plain JSON through the SDK's client: compatible servers leave out fields
that its typed records promise, and building those records would halve the throughput.
"""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2

from lmkb.core.exchange import Reply, Usage
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Call
from lmkb.models.providers.response import ServerResponse
from lmkb.models.retry import RetryableError, ServerUnreachable

Json = dict[str, Any]
_CONNECT_SECONDS = 5


class SdkProvider(ABC):
    """A `Provider` that speaks through one of the SDKs."""

    sdk: Any
    client_class: Any

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.key = endpoint, endpoint.key()

    @abstractmethod
    def path(self, call: Call) -> str:
        """The route that a call goes to."""

    @abstractmethod
    def body(self, call: Call) -> tuple[Json, list[str]]:
        """The request's body, and the features in it that could be done without."""

    @abstractmethod
    def reply(self, body: Json) -> Reply:
        """Read the body of a successful response."""

    async def open(self) -> None:
        self.client = self.client_class(
            api_key=self.key or "none",
            base_url=self.endpoint.address,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            default_headers=dict.fromkeys(self._withheld_headers(), self.sdk.omit),
            http_client=self.sdk.DefaultAioHttpClient(limits=httpx2.Limits(keepalive_expiry=5)),
        )

    async def close(self) -> None:
        await self.client.close()

    async def send(self, call: Call) -> Reply:
        body, features = self.body(call)
        with self.translating_errors():
            try:
                response = await self.client.post(
                    self.path(call), body=body, cast_to=httpx2.Response
                )
            except self.sdk.APIStatusError as error:
                response = error.response
        return self.outcome(_parsed(response), features)

    def outcome(self, response: ServerResponse, features: Collection[str]) -> Reply:
        """Turn any response, a batch's line too, into a reply or the right exception."""
        if response.status == 200:
            if not isinstance(response.body, dict):
                raise ServerUnreachable(
                    f"what answers at {self.endpoint.address} is no model server"
                )
            if not response.body.get("error"):
                return self._read(response.body)
            code = response.error.get("code")
            status = code if isinstance(code, int) and code >= 400 else 500
            response = ServerResponse(status, response.body, response.headers)
        if response.is_filtered:
            return Reply(response.described(self.key), "refused", usage=Usage())
        raise response.as_exception(self.endpoint, self.key, features)

    def _read(self, body: Json) -> Reply:
        try:
            return self.reply(body)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise RetryableError("the server's reply lacks the usual fields") from None

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turn the SDK's errors into ours."""
        try:
            yield
        except self.sdk.APIStatusError as error:
            raise _parsed(error.response).as_exception(self.endpoint, self.key) from None
        except (self.sdk.APIConnectionError, httpx2.HTTPError) as error:
            if _never_connected(error):
                raise ServerUnreachable(f"nothing answers at {self.endpoint.address}") from None
            raise RetryableError("the connection broke") from None

    def _withheld_headers(self) -> list[str]:
        """The SDKs add headers from the environment, which only their own provider should see."""
        own = self.endpoint.provider == self.sdk.__name__
        if own and self.endpoint.may_get_key:
            return []
        custom = os.environ.get(f"{self.sdk.__name__.upper()}_CUSTOM_HEADERS", "")
        names = [line.partition(":")[0].strip() for line in custom.splitlines()]
        return [*names, "OpenAI-Organization", "OpenAI-Project"]


def _parsed(response: httpx2.Response) -> ServerResponse:
    body = response.content.decode("utf-8", "replace")
    with suppress(ValueError, RecursionError):
        body = json.loads(body)
    return ServerResponse(response.status_code, body, response.headers)


def count(holder: Any, *path: str) -> int:
    """A token count that may be missing or null at any level."""
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return max(int(holder), 0) if isinstance(holder, int | float) else 0


def merged(body: Json, extra: Json | None) -> Json:
    """The user's extra fields come last, and reach into nested objects."""
    for key, value in (extra or {}).items():
        both = isinstance(value, dict) and isinstance(body.get(key), dict)
        body[key] = {**body[key], **value} if both else value
    return body


def instructions_with_schema(call: Call) -> list[Json]:
    """The messages, with the schema spelt out where the server will not enforce it."""
    messages = [message._asdict() for message in call.request.messages]
    if call.request.schema and "json_schema" in call.without:
        shape = f"JSON Schema: {json.dumps(call.request.schema)}"
        if messages[0]["role"] == "system":
            messages[0]["content"] += f"\n\n{shape}"
        else:
            messages.insert(0, {"role": "system", "content": shape})
    return messages


def _never_connected(error: BaseException | None) -> bool:
    from aiohttp import ClientConnectorError, ConnectionTimeoutError

    while error and not isinstance(error, ClientConnectorError | ConnectionTimeoutError):
        error = error.__cause__
    return error is not None
