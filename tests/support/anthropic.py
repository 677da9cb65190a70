"""Anthropic's documented formats."""

from tests.support.servers import Response


def message(text, stop_reason="end_turn"):
    return {
        "id": "msg",
        "type": "message",
        "role": "assistant",
        "model": "claude-1",
        "content": [
            {"type": "thinking", "thinking": "[]", "signature": ""},
            {"type": "text", "text": text},
        ],
        "stop_reason": stop_reason,
        "usage": {
            "input_tokens": 100,
            "cache_read_input_tokens": 20,
            "cache_creation_input_tokens": 10,
            "output_tokens": 50,
        },
    }


def error(status, kind, words="Oh no."):
    return Response({"type": "error", "error": {"type": kind, "message": words}}, status)


def answer(body, script):
    if "temperature" in body or "max_tokens" not in body:
        return error(400, "invalid_request_error")
    return message(script(body))
