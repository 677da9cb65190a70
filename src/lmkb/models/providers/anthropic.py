"""Anthropic's Messages API."""

from typing import Any

import anthropic

from lmkb.core.errors import InputError
from lmkb.core.exchange import Finish, Reply, Usage
from lmkb.models.provider import Call, UnsupportedFeature
from lmkb.models.providers.sdk import Json, SdkProvider, count, instructions_with_schema, merged

_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refused",
}


class Anthropic(SdkProvider):
    """Speaks the Messages API."""

    sdk = anthropic
    client_class = anthropic.AsyncAnthropic

    def path(self, call: Call) -> str:
        return "/v1/messages"

    def body(self, call: Call) -> tuple[Json, list[str]]:
        request = call.request
        if request.completion:
            raise InputError("Anthropic has no text completion: leave out --completion.")
        # The API has neither, and the user must hear of that.
        lacking = {"temperature": call.temperature is not None, "logprobs": call.logprobs}
        for feature, wanted in lacking.items():
            if wanted and feature not in call.without:
                raise UnsupportedFeature(feature)
        messages = instructions_with_schema(call)
        body: Json = {
            "model": self.endpoint.name,
            "max_tokens": call.max_tokens or self.endpoint.spec.default_cap,
            "messages": [message for message in messages if message["role"] != "system"],
        }
        if system := [message["content"] for message in messages if message["role"] == "system"]:
            body["system"] = "\n\n".join(system)
        features, config = [], dict[str, Any]()
        if request.schema and "json_schema" not in call.without:
            config["format"] = {"type": "json_schema", "schema": request.schema}
            features.append("json_schema")
        if call.reasoning_effort and "reasoning_effort" not in call.without:
            config["effort"] = call.reasoning_effort
            features.append("reasoning_effort")
        if config:
            body["output_config"] = config
        if stops := [stop for stop in request.stop if stop.strip()]:  # It refuses whitespace.
            body["stop_sequences"] = stops
        return merged(body, call.extra), features

    def reply(self, body: Json) -> Reply:
        def joined(kind: str) -> str:
            return "".join(block[kind] for block in body["content"] if block["type"] == kind)

        reason, usage = body.get("stop_reason"), body.get("usage")
        cached = count(usage, "cache_read_input_tokens")
        written = count(usage, "cache_creation_input_tokens")
        read = count(usage, "input_tokens") + cached + written
        return Reply(
            # Such a reply is billed, but not to be believed: blank, it is asked again.
            "" if reason == "schema_enforcement_failed" else joined("text"),
            _FINISHES.get(str(reason), "stop"),
            model=body.get("model"),
            usage=Usage(read, count(usage, "output_tokens"), cached, written) if usage else None,
            reasoning=joined("thinking") or None,
        )
