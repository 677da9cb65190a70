"""Anthropic's Messages API."""

from collections.abc import Mapping
from typing import Any

import anthropic

from lmkb.core.errors import InputError
from lmkb.core.exchange import Finish, Reply, Usage
from lmkb.models.provider import Call, UnsupportedFeature
from lmkb.models.providers.billing import count
from lmkb.models.providers.sdk import Json, SdkProvider, merged, messages_for

_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refused",
}


class Anthropic(SdkProvider):
    """Speaks the Messages API."""

    sdk = anthropic
    client_class = anthropic.AsyncAnthropic
    answer_field = "content"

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
        messages, roles = messages_for(call)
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
        return merged(body, call.extra), features + roles

    def reply(self, body: Json) -> Reply:
        def joined(kind: str) -> str:
            return "".join(block[kind] for block in body["content"] if block["type"] == kind)

        reason = body.get("stop_reason")
        if reason == "schema_enforcement_failed":
            return Reply("")  # It is billed, but not to be believed: blank, it is asked again.
        finish = _FINISHES.get(str(reason), "stop")
        return Reply(joined("text"), finish, reasoning=joined("thinking") or None)

    def usage(self, report: Mapping[str, Any]) -> Usage:
        cached = count(report, "cache_read_input_tokens")
        written = count(report, "cache_creation_input_tokens")
        return Usage(
            count(report, "input_tokens") + cached + written,
            count(report, "output_tokens"),
            cached,
            written,
            count(report, "output_tokens_details", "thinking_tokens"),
        )
