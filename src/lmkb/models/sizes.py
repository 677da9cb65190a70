"""How many tokens a request may take, judged before it is sent."""

from lmkb.core.exchange import Request, Usage

_BYTES_PER_TOKEN = 4
_FRAMING = 16
_FIRST_CAP, SMALLEST_CAP, MOST_OUTPUT = 4096, 256, 32_768
_ENOUGH_REPLIES = 10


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
        floor = SMALLEST_CAP if self._replies >= _ENOUGH_REPLIES else _FIRST_CAP
        return max(floor, 2 * self.largest_output)
