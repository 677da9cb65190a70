"""What goes to a model and what comes back."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Purpose = Literal[
    "elicit", "classify", "match", "paraphrase", "translate", "judge", "reask", "answer"
]
CRAWL_PURPOSES: tuple[Purpose, ...] = ("elicit", "classify", "match", "paraphrase")
"""What a crawl's caps and its estimate for the frontier count."""
Finish = Literal["stop", "length", "refused", "broken"]


class Message(NamedTuple):
    """One turn of a chat."""

    role: Literal["system", "user", "assistant"]
    content: str


class Token(NamedTuple):
    """A piece of a reply, with its log-probability."""

    text: str
    logprob: float


@dataclass(frozen=True, slots=True)
class Request:
    """One question. All messages but the last are stored once, however many requests share them."""

    purpose: Purpose
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    """A JSON Schema for the reply, written inline and within OpenAI's strict rules."""
    completion: bool = False
    """Have the model continue the messages' joined contents, instead of chatting."""
    temperature: float | None = None
    """None takes the user's setting."""
    max_tokens: int | None = None
    """An output cap that the method needs. The user's own cap comes first."""
    stop: tuple[str, ...] = ()
    grammar: str | None = None
    """A GBNF grammar for the reply. Only a provider that takes grammars is given it."""
    sample: int = 0
    """Equal requests share a reply; another number asks afresh."""


@dataclass(frozen=True)
class Usage:
    """Tokens as billed: the input includes the cached, and the output includes reasoning."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        """Input and output together."""
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model answered."""

    text: str
    finish: Finish = "stop"
    """`length` means cut off. With `refused`, the text is the refusal, if there was one.
    `broken` is a billed reply that the server gave up on; `ask` never returns one."""
    model: str | None = None
    """The model as the server named it."""
    usage: Usage | None = None
    """None where the server reported none."""
    tokens: tuple[Token, ...] | None = None
    """Log-probabilities, where the server gave them. They may spell reasoning before the text."""
    reasoning: str | None = None
    id: int | None = None
    """Its number in the journal."""
    cost: float | None = None
    """The dollars that the server says it billed."""
    tier: Mapping[str, str] | None = None
    """What the server says of the price that applies, such as its `service_tier`."""
    error: Exception | None = None
    """What went wrong with a `broken` reply, where the server said."""


Ask = Callable[[Request], Awaitable[Reply]]
"""Raises `RequestFailed` for this request alone; `Paused` and `LimitReached` end the job."""
