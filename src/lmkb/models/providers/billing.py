"""Reading what a server says it billed, where any figure may be missing, null or absurd."""

from collections.abc import Mapping
from typing import Any

# Far more than any request takes, and little enough that sums stay within 64 bits.
_MOST_TOKENS = 10**9
_COST_FIELDS = (("cost",), ("cost", "total_cost"), ("total_cost",), ("estimated_cost",))
_TIER_FIELDS = ("service_tier", "speed")


def count(holder: Any, *path: str) -> int:
    """A count of tokens, or 0 where there is none that could be right."""
    tokens = _number(holder, *path) or 0
    return int(tokens) if 0 <= tokens < _MOST_TOKENS else 0


def reported_cost(usage: Mapping[str, Any]) -> float | None:
    """The dollars that a report of usage names, if it names any."""
    for path in _COST_FIELDS:
        if (cost := _number(usage, *path)) is not None:
            # With the user's own key at OpenRouter, `cost` is only its fee.
            upstream = _number(usage, "cost_details", "upstream_inference_cost")
            return cost + upstream if upstream and usage.get("is_byok") else cost
    return None


def is_billed(usage: Mapping[str, Any]) -> bool:
    """Whether a report of usage has any figure other than zero."""
    return any(_number(usage, name) for name in usage)


def tier_in(*holders: Any) -> dict[str, str]:
    """The fields of a request or reply that choose among a model's prices."""
    return {
        name: holder[name]
        for holder in holders
        for name in _TIER_FIELDS
        if isinstance(holder, Mapping) and isinstance(holder.get(name), str)
    }


def _number(holder: Any, *path: str) -> float | None:
    for key in path:
        holder = holder.get(key) if isinstance(holder, Mapping) else None
    if not isinstance(holder, int | float | str):
        return None
    try:
        return float(str(holder))  # As text, a huge integer is infinite instead of an error.
    except ValueError:
        return None
