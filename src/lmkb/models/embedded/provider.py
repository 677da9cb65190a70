"""The provider `local`: llama.cpp's server, started here and spoken to over loopback."""

import json
import zlib
from typing import Any

import aiohttp

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.exchange import Reply, Token, Usage
from lmkb.models.embedded import CONTEXT_TOKENS
from lmkb.models.embedded.process import Worker
from lmkb.models.embedded.slots import Slots
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import Call

OUTPUT_CAP = 768
"""For a call that has none: a small model may never stop by itself."""
_TEMPLATE_TOKENS = 128
"""What a chat template may add to the messages."""


class EmbeddedProvider:
    """A `Provider` that owns the process which serves its model."""

    _worker: Worker | None = None
    _session: aiohttp.ClientSession | None = None

    def __init__(self, endpoint: Endpoint) -> None:
        self._name = endpoint.name
        self._slots = Slots(self._post)

    async def open(self) -> None:
        self._worker = Worker(self._name)
        try:
            address = await self._worker.address()
        except BaseException:
            await self.close()
            raise
        self._session = aiohttp.ClientSession(
            address,
            headers={"Authorization": f"Bearer {self._worker.key}"},
            connector=aiohttp.TCPConnector(force_close=True),
            timeout=aiohttp.ClientTimeout(),
        )

    async def send(self, call: Call) -> Reply:
        request, body = call.request, _body(call)
        texts = [message.content for message in request.messages]
        prefix, prompt = "".join(texts[:-1]), "".join(texts)
        room = await self._count_tokens(prompt) + _TEMPLATE_TOKENS + body["max_tokens"]
        route = "/v1/completions" if request.completion else "/v1/chat/completions"
        async with self._slots.taken(prefix, prompt, room) as slot:
            answer = await self._post(route, body | {"id_slot": slot})
            if error := answer.get("error"):
                raise RequestFailed(_explain(error))
        return _reply(answer, self._name)

    async def _count_tokens(self, text: str) -> int:
        return len((await self._post("/tokenize", {"content": text})).get("tokens", ()))

    async def _post(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        assert self._session, "open() comes first"
        try:
            async with self._session.post(route, json=body) as response:
                return dict(json.loads((await response.read()).decode(errors="replace")))
        except aiohttp.ClientError:
            raise Paused(
                "The embedded model's process has ended: check the free memory, then resume."
            ) from None

    async def close(self) -> None:
        if self._worker:
            self._worker.end()
        if self._session:
            await self._session.close()
        self._worker = self._session = None


def _body(call: Call) -> dict[str, Any]:
    request = call.request
    body: dict[str, Any] = {
        "max_tokens": call.max_tokens or OUTPUT_CAP,
        "temperature": call.temperature,
        "stop": request.stop or None,
        "grammar": request.grammar,
        "json_schema": None if request.grammar else request.schema,
    }
    if request.completion:
        body["prompt"] = "".join(message.content for message in request.messages)
        body["logprobs"] = 1 if call.logprobs else None
    else:
        body["messages"] = [message._asdict() for message in request.messages]
        if call.logprobs:
            body |= {"logprobs": True, "top_logprobs": 1}
    if request.temperature:
        # A method's own sampling is repeatable. A user who raises the temperature wants variety.
        body["seed"] = zlib.crc32(json.dumps([request.messages, request.sample]).encode()) >> 1
    return {key: value for key, value in body.items() if value is not None} | (call.extra or {})


def _explain(error: dict[str, Any]) -> str:
    if error.get("type") == "exceed_context_size_error":
        return (
            f"The prompt has {error['n_prompt_tokens']:,} tokens and the embedded model reads "
            f"{error.get('n_ctx', CONTEXT_TOKENS):,}: shorten it, or use a server."
        )
    return f"The embedded model could not answer: {' '.join(error['message'].split()):.200}"


def _reply(body: dict[str, Any], model: str) -> Reply:
    choice, usage = body["choices"][0], body["usage"]
    message = choice.get("message") or {"content": choice["text"]}
    text = message["content"] or ""
    if "message" in choice:
        # The line break that ends SmolLM3's template comes back in the reply, without a token.
        text = text.lstrip("\n")
    scored = (choice.get("logprobs") or {}).get("content")
    return Reply(
        text,
        finish="length" if choice["finish_reason"] == "length" else "stop",
        model=model,
        usage=Usage(
            usage["prompt_tokens"],
            usage["completion_tokens"],
            usage["prompt_tokens_details"]["cached_tokens"],
        ),
        tokens=_tokens_spelling(text, scored) if scored else None,
        reasoning=message.get("reasoning_content"),
    )


def _tokens_spelling(text: str, scored: list[dict[str, Any]]) -> tuple[Token, ...] | None:
    """The tokens without a stop sequence or code fence, or None if they spell something else."""
    spelt = "".join(each["token"] for each in scored)
    if text == f"{spelt}.":  # The full stop came in one token with the stop sequence.
        scored, spelt = [*scored, {"token": ".", "logprob": 0.0}], text
    at = -spelt.find(text)
    if at > 0:
        return None
    tokens = []
    for each in scored:
        if part := each["token"][max(0, -at) : max(0, len(text) - at)]:
            tokens.append(Token(part, each["logprob"]))
        at += len(each["token"])
    return tuple(tokens)
