"""What a model that is a function, or a plug-in, hands to lmkb. `lmkb.plugins` makes it public."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from lmkb.core.records import Verdict

_Finish = Literal["stop", "length", "refused"]


@dataclass(frozen=True)
class Completion:
    """A model's reply, for a function that knows more about it than its text."""

    text: str
    _: KW_ONLY
    input_tokens: int | None = None
    output_tokens: int | None = None
    """Reasoning included. A count that is missing is estimated from the text."""
    cost: float | None = None
    """The dollars that were billed. Without it, the job's `price` applies."""
    finish: _Finish = "stop"
    """`length` for a reply that was cut off, and `refused` where the text is a refusal."""
    logprobs: Sequence[tuple[str, float]] | None = None
    """Each token of the text with its log-probability."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"a Completion's text is a str, not {self.text!r:.80}")
        if self.finish not in get_args(_Finish):
            raise ValueError(f"finish is stop, length or refused, not {self.finish!r:.80}")
        if any((figure or 0) < 0 for figure in (self.input_tokens, self.output_tokens, self.cost)):
            raise ValueError("tokens and cost cannot be negative")


@dataclass(frozen=True)
class Evidence:
    """What a source says about one fact."""

    verdict: Verdict
    text: str = ""
    """The source's own words. The run keeps them, and `--judge` has a model read them."""
    url: str | None = None

    def __post_init__(self) -> None:
        if self.verdict not in get_args(Verdict):
            raise ValueError(
                f"a verdict is supported, contradicted or unknown, not {self.verdict!r:.80}"
            )
        if not isinstance(self.text, str):
            raise TypeError(f"the text of Evidence is a str, not {self.text!r:.80}")
        if self.url and not self.url.startswith(("http://", "https://")):  # Pages link to it.
            raise ValueError(f"the url of Evidence is a web address, not {self.url!r:.80}")


ModelFunction = Callable[..., str | Completion | Awaitable[str | Completion]]
"""From a list of messages, and a JSON Schema or None, to the reply."""
