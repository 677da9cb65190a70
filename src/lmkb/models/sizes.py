"""How many tokens a request may take, or took, where the server has not said."""

from dataclasses import replace

from lmkb.core.exchange import Reply, Request, Usage
from lmkb.store.batches import PendingRequest

_BYTES_PER_TOKEN = 4
_FRAMING = 16
FIRST_CAP, SMALLEST_CAP, MOST_OUTPUT = 4096, 256, 32_768
_ENOUGH_REPLIES = 10
_DENSEST_TOKENS = 2


def usual_tokens(text: str) -> int:
    """An estimate from the text's length."""
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1


def usual_input(request: Request) -> int:
    """An estimate of the prompt's tokens."""
    return sum(usual_tokens(message.content) for message in request.messages)


def most_input(request: Request) -> int:
    """The most tokens that the prompt can have: none is shorter than a byte."""
    texts = [*(message.content for message in request.messages), str(request.schema or "")]
    return sum(len(text.encode(errors="replace")) + _FRAMING for text in texts)


class ReplySizes:
    """The replies seen so far to one kind of request."""

    def __init__(self) -> None:
        self.largest_input = self.largest_output = self._replies = 0

    def observe(self, usage: Usage) -> None:
        """Take note of one reply's size."""
        self.largest_input = max(self.largest_input, usage.input_tokens)
        self.largest_output = max(self.largest_output, usage.output_tokens)
        self._replies += 1

    @property
    def ample_output(self) -> int:
        """An output cap that few replies will meet."""
        floor = SMALLEST_CAP if self._replies >= _ENOUGH_REPLIES else FIRST_CAP
        return max(floor, 2 * self.largest_output)


def completed_usage(
    pending: PendingRequest, reply: Reply, sizes: ReplySizes, is_unreliable: bool
) -> Usage:
    """The reported usage, with an estimate for each count that is missing.

    A server that `is_unreliable` is not believed when it reports no output for a broken reply.
    """
    if reply.usage and not reply.usage.total_tokens:  # The request is known to be free.
        return reply.usage
    usage = reply.usage or Usage()
    read, written = usage.input_tokens or pending.estimated_input, usage.output_tokens
    if not written:
        text = reply.text + (reply.reasoning or "")
        # The prompt's count shows how finely this model splits text.
        density = min(max(read / max(pending.estimated_input, 1), 1), _DENSEST_TOKENS)
        written = round(usual_tokens(text) * density) if text else 0
        if not reply.reasoning:  # It may have been counted, though it is hidden.
            written += usage.reasoning_tokens
        if reply.finish == "length":
            written = max(written, pending.max_tokens or 0)
        elif reply.finish == "broken" and (is_unreliable or not reply.usage):
            written = max(written, sizes.largest_output or pending.max_tokens or 0)
    return replace(usage, input_tokens=read, output_tokens=written)
