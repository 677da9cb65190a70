"""What tokens cost: the user's price, or else the provider's list price."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import partial

from lmkb.core.exchange import Usage
from lmkb.models.endpoint import Endpoint
from lmkb.store.journal import Spending

Tier = Mapping[str, str] | None
_BATCH_SHARE = 0.5
_DEARER_TIERS = {"priority", "fast", "ultrafast"}


@dataclass(frozen=True)
class Pricing:
    """One model's prices, in dollars."""

    full_price: Callable[[Usage, Tier], float]
    is_listed: bool = False
    is_borrowed: bool = False
    """It is the provider's list price, though the address is somebody else's."""

    def of_request(self, usage: Usage, batched: bool, tier: Tier = None) -> float:
        """What one request costs."""
        if batched:
            return self.full_price(usage, None) * _BATCH_SHARE
        return self.full_price(usage, tier)

    def of_total(self, bill: Spending) -> float:
        """What many requests cost. Priced as one, they would pass for a long context."""
        requests = max(bill.requests, 1)
        mean = Usage(*(tokens // requests for tokens in astuple(bill.usage)))
        rest = Usage(*(tokens % requests for tokens in astuple(bill.usage)))
        return requests * self.of_request(mean, bill.batched) + self.of_request(rest, bill.batched)

    def lacks(self, tier: Tier) -> bool:
        """Whether this tier costs more than usual, and the list does not say how much."""
        if not (self.is_listed and tier and _DEARER_TIERS.intersection(tier.values())):
            return False
        return self.full_price(Usage(1, 1), tier) == self.full_price(Usage(1, 1), None)


def pricing_for(endpoint: Endpoint, price: Sequence[float] | None) -> Pricing | None:
    """What a model costs, or None where that is unknown."""
    if price or endpoint.spec.free:
        return Pricing(partial(_at_price, price or (0, 0)))
    if not endpoint.spec.needs_key:
        return None
    is_elsewhere = endpoint.address != endpoint.spec.address
    for provider, is_borrowed in (
        ({"provider_api_url": endpoint.address}, False),
        ({"provider_id": endpoint.provider}, is_elsewhere),
    ):
        listed = partial(_listed, endpoint.name, provider)
        with suppress(LookupError):
            listed(Usage(1, 1), None)
            return Pricing(listed, is_listed=True, is_borrowed=is_borrowed)
    return None


def _at_price(price: Sequence[float], usage: Usage, tier: Tier) -> float:
    fresh, output, cached = (*price, price[0])[:3]
    read = (usage.input_tokens - usage.cached_tokens) * fresh + usage.cached_tokens * cached
    return (read + usage.output_tokens * output) / 1e6


def _listed(name: str, provider: dict[str, str], usage: Usage, tier: Tier) -> float:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=max(usage.input_tokens, usage.cached_tokens + usage.cache_write_tokens),
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    priced = genai_prices.calc_price(tokens, name, price_context=tier, **provider)  # type: ignore[call-overload]
    return float(priced.total_price)
