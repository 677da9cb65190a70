"""OpenAI, and every server that speaks its format: vLLM, Ollama, OpenRouter and others."""

import codecs
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import openai

from lmkb.core.exchange import Finish, Reply, Token, Usage
from lmkb.models.provider import CAP_FIELDS, DEFAULT_CAP, Call
from lmkb.models.providers.billing import count
from lmkb.models.providers.sdk import Json, SdkProvider, merged, messages_for

_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_CUT_OFF = ("length", "max_tokens", "model_length")
_REASONING_FIELDS = (
    "reasoning",
    "reasoning_content",
    "reasoning_text",
    "reasoning_details",
    "thinking",
)
# Text completion stops after 16 tokens unless it is told otherwise.
_COMPLETION_CAP = 512


class OpenAI(SdkProvider):
    """Speaks Chat Completions, or Completions for text to continue."""

    sdk = openai
    client_class = openai.AsyncOpenAI
    answer_field = "choices"

    def path(self, call: Call) -> str:
        return "/completions" if call.request.completion else "/chat/completions"

    def body(self, call: Call) -> tuple[Json, list[str]]:
        request = call.request
        body: Json = {"model": self.endpoint.name}
        roles: list[str] = []
        if request.completion:
            body["prompt"] = "".join(message.content for message in request.messages)
        else:
            body["messages"], roles = messages_for(call)
        features = _add_format(body, call)
        chosen = {
            "logprobs": (1 if request.completion else True) if call.logprobs else None,
            "temperature": call.temperature,
            "stop": list(request.stop) or None,
            "reasoning_effort": call.reasoning_effort,
        }
        for name, value in chosen.items():
            if value is not None and name not in call.without:
                body[name] = value
                features.append(name)
        features += self._add_cap(body, call) + roles
        body |= self.endpoint.spec.extra_body
        return merged(body, call.extra), features

    def _add_cap(self, body: Json, call: Call) -> list[str]:
        completion = call.request.completion
        default = _COMPLETION_CAP if completion else self.endpoint.spec.default_cap
        cap = call.max_tokens or (None if DEFAULT_CAP in call.without else default)
        fields = [name for name in (self._cap_field(call), *CAP_FIELDS) if name not in call.without]
        if not cap or not fields:
            return []
        body[fields[0]] = cap
        return [fields[0]] if call.max_tokens else [DEFAULT_CAP, fields[0]]

    def _cap_field(self, call: Call) -> str:
        """Other servers all read the older name, and some ignore the newer without a word."""
        host = urlsplit(self.endpoint.address).hostname or ""
        runs_openai = host.endswith((".openai.com", ".azure.com")) and not call.request.completion
        return "max_completion_tokens" if runs_openai else "max_tokens"

    def reply(self, body: Json) -> Reply:
        choice = body["choices"][0]
        message = choice.get("message") or {}
        reason = str(choice.get("finish_reason"))
        text = _text(message.get("content")) or _text(choice.get("text"))
        finish: Finish = "length" if reason.lower() in _CUT_OFF else "stop"
        if reason in _BROKEN_OFF or choice.get("error"):
            finish = "broken"
        elif message.get("refusal") or reason.startswith("content_filter"):
            text, finish = _text(message.get("refusal")) or text or reason, "refused"
        thoughts = (_text(message.get(name)) for name in _REASONING_FIELDS)
        reasoning = next(filter(None, thoughts), None)
        return Reply(text, finish, tokens=_tokens(choice.get("logprobs")), reasoning=reasoning)

    def usage(self, report: Mapping[str, Any]) -> Usage:
        read = count(report, "prompt_tokens") or count(report, "input_tokens")
        written = count(report, "completion_tokens") or count(report, "output_tokens")
        thought = count(report, "completion_tokens_details", "reasoning_tokens")
        cached = count(report, "prompt_tokens_details", "cached_tokens")
        total = count(report, "total_tokens")
        if written and not read:
            read = max(total - written, 0)
        # Some servers count hidden reasoning only in the total, or only by itself.
        if thought > written > 0:
            written += thought
        return Usage(
            read,
            max(written, total - read) if read else written,
            min(cached or count(report, "prompt_cache_hit_tokens"), read),
            min(count(report, "prompt_tokens_details", "cache_write_tokens"), read),
            thought,
        )


def _add_format(body: Json, call: Call) -> list[str]:
    request = call.request
    if not request.schema or request.completion or "json_object" in call.without:
        return []
    if "json_schema" in call.without:
        body["response_format"] = {"type": "json_object"}
    else:
        described = {"name": request.purpose, "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    return [body["response_format"]["type"]]


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _tokens(logprobs: Any) -> tuple[Token, ...] | None:
    """A reply is worth keeping even where its log-probabilities make no sense."""
    try:
        if "content" not in logprobs:
            pairs = zip(logprobs["tokens"], logprobs["token_logprobs"], strict=True)
            return tuple(Token(str(text), float(logprob)) for text, logprob in pairs) or None
        return tuple(_whole_characters(logprobs["content"])) or None
    except (LookupError, TypeError, ValueError, AttributeError):
        return None


def _whole_characters(rows: list[Json]) -> Iterator[Token]:
    """A token that is only part of a character joins the next."""
    decode, logprob = codecs.getincrementaldecoder("utf-8")("replace").decode, 0.0
    for row in rows:
        logprob += float(row["logprob"])
        if text := decode(bytes(row.get("bytes") or row["token"].encode())):
            yield Token(text, logprob)
            logprob = 0.0
