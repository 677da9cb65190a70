"""The providers that a model's name may begin with, and all that differs between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lmkb.core.errors import InputError, suggestion
from lmkb.core.registry import Registry
from lmkb.models import functions
from lmkb.models.embedded import SLOTS


@dataclass(frozen=True, kw_only=True)
class ProviderSpec:
    """One provider. Classes are named as `module:Class`, so that an SDK loads only once chosen."""

    client: str = "lmkb.models.providers.openai:OpenAI"
    """A `Provider`, made from an `Endpoint`."""
    batches: str | None = None
    """A `BatchApi`, made from the SDK's client."""
    address: str = ""
    """Empty where there is no server to choose."""
    needs_key: bool = False
    free: bool = False
    price_varies: bool = False
    """Only a reply says what it cost, since that depends on who served it."""
    concurrency: int = 16
    timeout: float = 180
    default_cap: int | None = None
    """For servers that demand an output cap, or may write on and on without one."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    takes_grammars: bool = False
    few_shot: bool = False
    """By default, its prompts are examples, sent as text to continue."""
    logprobs: bool = False
    """By default, it is asked for log-probabilities."""
    slow: bool = False
    """It runs on this processor, so output caps are tight, and runs take turns."""
    is_function: bool = False
    """A Python function answers, which need not count tokens."""


_FUNCTIONS = "lmkb.models.providers.function"
_PLUGIN = ProviderSpec(client=f"{_FUNCTIONS}:PluginProvider", timeout=600, is_function=True)
_BUILT_IN = {
    "openai": ProviderSpec(
        batches="lmkb.models.batches.openai:OpenAIBatches",
        address="https://api.openai.com/v1",
        needs_key=True,
    ),
    "anthropic": ProviderSpec(
        client="lmkb.models.providers.anthropic:Anthropic",
        batches="lmkb.models.batches.anthropic:AnthropicBatches",
        address="https://api.anthropic.com",
        needs_key=True,
        default_cap=8192,
    ),
    "openrouter": ProviderSpec(
        address="https://openrouter.ai/api/v1",
        needs_key=True,
        price_varies=True,
        # Otherwise it drops, without a word, what the provider behind it lacks.
        extra_body={"provider": {"require_parameters": True}},
    ),
    "vllm": ProviderSpec(
        address="http://localhost:8000/v1", concurrency=32, timeout=600, default_cap=8192
    ),
    "ollama": ProviderSpec(
        address="http://localhost:11434/v1", concurrency=2, timeout=600, default_cap=8192
    ),
    "local": ProviderSpec(
        client="lmkb.models.embedded.provider:EmbeddedProvider",
        free=True,
        concurrency=SLOTS,
        timeout=900,
        takes_grammars=True,
        few_shot=True,
        logprobs=True,
        slow=True,
    ),
    functions.PROVIDER: replace(_PLUGIN, client=f"{_FUNCTIONS}:FunctionProvider"),
}
PROVIDERS = Registry("providers", _BUILT_IN, lambda plugin: _PLUGIN)


def typed_by_name(providers: Iterable[str]) -> list[str]:
    """Those that a user can name. A Python function is given as itself."""
    return [name for name in providers if name != functions.PROVIDER]


def provider_of(model: str) -> ProviderSpec:
    """The provider of a model that is written as PROVIDER/NAME."""
    provider, _, name = model.partition("/")
    if not name:
        raise InputError(
            f"The model {model!r} needs a provider and a name: write it as PROVIDER/NAME, "
            f"with one of {', '.join(typed_by_name(PROVIDERS.names()))}."
        )
    if provider not in PROVIDERS:
        known = typed_by_name(PROVIDERS.names())
        raise InputError(f"There is no provider {provider!r}; {suggestion(provider, known)}")
    return PROVIDERS[provider]
