"""What a user can set, for any job that asks a model."""

from dataclasses import dataclass
from typing import Any

from lmkb.core.options import (
    CLUSTER,
    DURATION,
    JSON_OBJECT,
    PRICE,
    SWITCH,
    Options,
    number,
    option,
    text,
    whole,
)
from lmkb.models.functions import MODEL
from lmkb.models.registry import PROVIDERS, typed_by_name

EMBEDDED_MODEL = "local/HuggingFaceTB/SmolLM3-3B"


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Options):
    """Which model is asked, how, and within what budget."""

    model: str = option(
        EMBEDDED_MODEL,
        MODEL,
        f"The model. Providers: {', '.join(typed_by_name(PROVIDERS))}.",
        "Model",
        fixed=True,
    )
    base_url: str | None = option(
        None, text("URL"), "The server's address, if it is not the provider's usual one.", "Model"
    )
    temperature: float = option(
        0.0, number(0, 2, "T"), "The sampling temperature.", "Model", fixed=True
    )
    reasoning_effort: str | None = option(
        None,
        text("LEVEL"),
        "How hard a reasoning model thinks, such as none or low.",
        "Model",
        fixed=True,
    )
    max_output_tokens: int | None = option(
        None, whole(1), "The most tokens in one reply, reasoning included.", "Model"
    )
    logprobs: bool | None = option(
        None,
        SWITCH,
        "Ask for log-probabilities, which give each fact a confidence. By default, only of the "
        "embedded model.",
        "Model",
        fixed=True,
    )
    completion: bool | None = option(
        None,
        SWITCH,
        "Send few-shot prompts as plain text to continue, as base models need.",
        "Model",
        fixed=True,
    )
    extra: dict[str, Any] | None = option(
        None, JSON_OBJECT, "More fields for the body of each request.", "Model", fixed=True
    )

    concurrency: int | None = option(
        None,
        whole(1, 10_000),
        "The most requests at once. By default, what suits the provider.",
        "Traffic",
    )
    requests_per_minute: int | None = option(None, whole(1), "Send no faster than this.", "Traffic")
    tokens_per_minute: int | None = option(
        None, whole(1), "Use tokens no faster than this.", "Traffic"
    )
    timeout: float | None = option(
        None,
        DURATION,
        "The deadline of one request. By default, what suits the provider.",
        "Traffic",
    )
    patience: float = option(
        120.0, DURATION, "Pause once every request has failed for this long.", "Traffic"
    )
    batch: bool = option(
        False, SWITCH, "Use OpenAI's or Anthropic's batch API, at half price.", "Traffic"
    )
    poll: float = option(30.0, DURATION, "The time between looks at an open batch.", "Traffic")
    cluster: str | None = option(
        None,
        CLUSTER,
        "Run the requests on the workers of a Dask cluster.",
        "Traffic",
    )

    max_cost: float | None = option(
        None, number(0, metavar="USD"), "Stop before the total cost passes this.", "Limits"
    )
    max_total_tokens: int | None = option(
        None, whole(1), "Stop before input and output tokens together pass this.", "Limits"
    )
    max_time: float | None = option(
        None, DURATION, "Stop after this long, counted from each start.", "Limits"
    )
    price: tuple[float, ...] | None = option(
        None,
        PRICE,
        "Dollars per million input, output and cached tokens, before any batch "
        "discount. By default, the provider's list price.",
        "Limits",
    )
