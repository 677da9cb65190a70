"""What more runs would add, by Chao2 extrapolation: each run is a sample, each item a species."""

from collections import Counter
from dataclasses import dataclass

from lmkb.store.overlap import Holders


@dataclass(frozen=True)
class Forecast:
    """One category's union, now and with more runs. A lone run foretells nothing, so gives None."""

    seen: int
    """The distinct items in all the runs together."""
    next_run_seen: float | None
    """The share of one more run's items that would be among them. None if no run has any."""
    next_run_new: int | None
    """The items that one more run would add."""
    at_twice_the_runs: int | None
    """The distinct items that twice as many runs would have."""


def forecast_of(held: Holders, runs: int) -> Forecast:
    """Extrapolate from the items that just one run has, and those that just two have."""
    in_runs = Counter[int]()
    for group, count in held.items():
        in_runs[len(group)] += count
    seen, once, twice = in_runs.total(), in_runs[1], in_runs[2]
    if runs < 2:
        return Forecast(seen, None, None, None)
    if not seen:
        return Forecast(0, None, 0, 0)
    unseen = _unseen(once, twice, runs)
    # The chance that a run has a given one of the items that none has had so far.
    chance = once / (runs * unseen + once) if unseen else 0.0
    mean_yield = sum(k * count for k, count in in_runs.items()) / runs
    return Forecast(
        seen,
        next_run_seen=1 - unseen * chance / mean_yield,
        next_run_new=round(unseen * chance),
        at_twice_the_runs=seen + round(unseen * (1 - (1 - chance) ** runs)),
    )


def _unseen(once: int, twice: int, runs: int) -> float:
    """Chao2's count of the items that no run has. It is a lower bound, and is not reported."""
    pairs = once**2 / (2 * twice) if twice else once * (once - 1) / 2
    return (runs - 1) / runs * pairs
