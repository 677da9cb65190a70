"""What can keep a cap on cost or tokens from being a guarantee. Each follows a model's name."""

from collections.abc import Iterator

from lmkb.models.budget import Budget
from lmkb.models.endpoint import Endpoint
from lmkb.models.fallbacks import Fallbacks
from lmkb.models.prices import Pricing
from lmkb.models.providers.billing import tier_in
from lmkb.models.settings import ModelSettings

ESTIMATED = "reports no usage for some replies, or none that can be right, so that is estimated"
UNKNOWN_TIER = "is served in a dearer tier whose price is not listed, so give it as --price"
NO_CAP = (
    "heeds no output cap, so requests go one at a time, and the cap on cost or tokens can be "
    "passed by one reply"
)
_BILLED_APART = ("tools", "plugins", "web_search_options", "best_of", "models")


def doubts_about_cap(
    budget: Budget,
    settings: ModelSettings,
    endpoint: Endpoint,
    pricing: Pricing | None,
    fallbacks: Fallbacks,
) -> Iterator[str]:
    """The reasons that are known before the first request, from the settings and the run."""
    if fallbacks.has_noted(NO_CAP):
        yield NO_CAP
    if fallbacks.has_noted(ESTIMATED):
        yield "has not always reported its usage, so the cap is only as exact as the estimates"
    if budget.max_cost is None or not pricing:
        return
    unsure = "so --max-cost cannot be guaranteed"
    if endpoint.spec.price_varies:
        yield f"has a price that depends on who serves each request, {unsure} to the last reply"
    elif pricing.is_borrowed:
        yield f"is at an address whose prices are not listed, {unsure}: give --price"
    if pricing.lacks(tier_in(settings.extra)) or (
        pricing.is_listed and fallbacks.has_noted(UNKNOWN_TIER)
    ):
        yield f"has no list price for its service tier, {unsure}: give --price"
    for name in _BILLED_APART:
        if name in (settings.extra or {}):
            yield f"may bill {name!r} in --extra apart from the tokens, {unsure}"
