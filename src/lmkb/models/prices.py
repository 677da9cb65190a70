"""What tokens cost: the user's price, or else the provider's list price."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from lmkb.core.exchange import Usage
from lmkb.models.endpoint import Endpoint

Pricing = Callable[[Usage, bool], float]
"""Dollars for some usage, and for whether it was in a batch."""
_BATCH_SHARE = 0.5


def pricing_for(endpoint: Endpoint, price: Sequence[float] | None) -> Pricing | None:
    """What a model costs, or None where that is unknown."""
    if price or endpoint.spec.free:
        return partial(_discounted, partial(_at_price, price or (0, 0)))
    if not endpoint.spec.needs_key:
        return None
    for provider in ({"provider_api_url": endpoint.address}, {"provider_id": endpoint.provider}):
        with suppress(LookupError):
            _listed(endpoint.name, provider, Usage(1, 1))
            return partial(_discounted, partial(_listed, endpoint.name, provider))
    return None


def _discounted(full_price: Callable[[Usage], float], usage: Usage, batched: bool) -> float:
    return full_price(usage) * (_BATCH_SHARE if batched else 1)


def _at_price(price: Sequence[float], usage: Usage) -> float:
    fresh, output, cached = (*price, price[0])[:3]
    read = (usage.input_tokens - usage.cached_tokens) * fresh + usage.cached_tokens * cached
    return (read + usage.output_tokens * output) / 1e6


def _listed(name: str, provider: dict[str, str], usage: Usage) -> float:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=max(usage.input_tokens, usage.cached_tokens + usage.cache_write_tokens),
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    priced = genai_prices.calc_price(tokens, name, **provider)  # type: ignore[call-overload]
    return float(priced.total_price)
