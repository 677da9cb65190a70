"""What the two official SDKs have in common.

Bodies go and come as plain JSON through the SDK's client: compatible servers leave out fields
that its typed records promise, and building those records would halve the throughput.
"""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import aiohttp
import httpx2

from lmkb.core.exchange import Reply, Usage
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import SYSTEM_ROLE, Call
from lmkb.models.providers.billing import is_billed, reported_cost, tier_in
from lmkb.models.providers.diagnosis import diagnose, is_filtered, no_model_server, with_true_status
from lmkb.models.providers.response import MAX_REPLY_BYTES, ServerResponse, limit_size
from lmkb.models.retry import BrokenReply, ConnectionBroke, RetryableError, ServerUnreachable

Json = dict[str, Any]
_CONNECT_SECONDS = 5
_BEGINS_AS_JSON = re.compile(r'\s*(```\w*\s*)?(\{\s*"|\[\s*[\[{])')


class SdkProvider(ABC):
    """A `Provider` that speaks through one of the SDKs."""

    sdk: Any
    client_class: Any
    answer_field: str
    """The field of a response that holds what the model wrote."""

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
        """Read what the model wrote from the body of a successful response."""

    @abstractmethod
    def usage(self, report: Mapping[str, Any]) -> Usage:
        """Read a report of usage. A count that is missing or absurd is 0."""

    async def open(self) -> None:
        self.client = self.client_class(
            api_key=self.key or "none",
            base_url=self.endpoint.address,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            default_headers=dict.fromkeys(self._withheld_headers(), self.sdk.omit),
            http_client=self.sdk.DefaultAioHttpClient(
                limits=httpx2.Limits(keepalive_expiry=5), event_hooks={"response": [limit_size]}
            ),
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
        return self.outcome(ServerResponse.of(response), features)

    def outcome(self, response: ServerResponse, features: Collection[str]) -> Reply:
        """Turn any response, a batch's line too, into a reply or the right exception."""
        if response.status == 200 and response.is_endless:
            endless = BrokenReply(f"the reply had no end within {MAX_REPLY_BYTES >> 20} MB")
            return Reply("", "broken", error=endless)
        answer = self._answer(response, features)
        if isinstance(answer, Exception):
            if not is_billed(response.usage):
                raise answer
            answer = Reply("", "broken", error=answer)
        usage = self.usage(response.usage)
        model = response.body.get("model") if isinstance(response.body, dict) else None
        return replace(
            answer,
            model=model if isinstance(model, str) else None,
            usage=usage if usage.total_tokens else answer.usage,
            cost=reported_cost(response.usage),
            tier=tier_in(response.body, response.usage),
        )

    def _answer(self, response: ServerResponse, features: Collection[str]) -> Reply | Exception:
        if response.status == 200:
            if not isinstance(response.body, dict):
                return no_model_server(self.endpoint)
            if not response.body.get("error"):
                return self._read(response.body)
            response = with_true_status(response)
        if is_filtered(response):
            return Reply(response.described(self.key), "refused", usage=Usage())
        return diagnose(response, self.endpoint, self.key, features)

    def _read(self, body: Json) -> Reply | Exception:
        try:
            reply = self.reply(body)
        except (LookupError, TypeError, AttributeError, ValueError):
            if self.endpoint.likely_address and not body.keys() & {self.answer_field, "usage"}:
                return no_model_server(self.endpoint)
            return RetryableError("the server's reply lacks the usual fields")
        if reply.finish == "broken" and not (reply.text or reply.reasoning):
            return RetryableError("the server broke off its reply")
        # A grammar can keep a model from closing its thinking, so that its answer lands there.
        if not reply.text.strip() and _BEGINS_AS_JSON.match(reply.reasoning or ""):
            return replace(reply, text=reply.reasoning or "", reasoning=None)
        return reply

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turn the SDK's errors into ours."""
        try:
            yield
        except self.sdk.APIStatusError as error:
            raise diagnose(ServerResponse.of(error.response), self.endpoint, self.key) from None
        except (self.sdk.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            address = self.endpoint.address
            if _comes_from(error, aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                raise ServerUnreachable(f"nothing answers at {address}") from None
            if _comes_from(error, aiohttp.ClientResponseError):
                raise ServerUnreachable(f"what answers at {address} does not speak HTTP") from None
            raise ConnectionBroke(f"the connection to {address} broke") from None

    def _withheld_headers(self) -> list[str]:
        """The SDKs add headers from the environment, which only their own provider should see."""
        own = self.endpoint.provider == self.sdk.__name__
        if own and self.endpoint.may_get_key:
            return []
        custom = os.environ.get(f"{self.sdk.__name__.upper()}_CUSTOM_HEADERS", "")
        names = [line.partition(":")[0].strip() for line in custom.splitlines()]
        return [*names, "OpenAI-Organization", "OpenAI-Project"]


def merged(body: Json, extra: Json | None) -> Json:
    """The user's extra fields come last, and reach into nested objects."""
    for key, value in (extra or {}).items():
        both = isinstance(value, dict) and isinstance(body.get(key), dict)
        body[key] = {**body[key], **value} if both else value
    return body


def messages_for(call: Call) -> tuple[list[Json], list[str]]:
    """The messages in a form that the server takes, and the features that they use."""
    messages = [message._asdict() for message in call.request.messages]
    if call.request.schema and "json_schema" in call.without:
        shape = f"JSON Schema: {json.dumps(call.request.schema)}"
        if messages[0]["role"] == "system":
            messages[0]["content"] += f"\n\n{shape}"
        else:
            messages.insert(0, {"role": "system", "content": shape})
    if messages[0]["role"] != "system":
        return messages, []
    if SYSTEM_ROLE not in call.without:
        return messages, [SYSTEM_ROLE]
    instructions, task, *rest = messages
    task["content"] = f"{instructions['content']}\n\n{task['content']}"
    return [task, *rest], []


def _comes_from(error: BaseException | None, *kinds: type[Exception]) -> bool:
    while error and not isinstance(error, kinds):
        error = error.__cause__
    return error is not None
