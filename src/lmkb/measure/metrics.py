"""The measures of the miniGPTKB paper's appendices B and G. What is undefined is None."""

from collections.abc import Sequence

from lmkb.store.overlap import Holders


def shared_counts(holders: Holders, runs: int) -> list[list[int]]:
    """How many items each pair of runs shares. The diagonal holds the yields."""
    shared = [[0] * runs for _ in range(runs)]
    for group, count in holders.items():
        for first in group:
            for second in group:
                shared[first][second] += count
    return shared


def jaccard(shared: int, first: int, second: int) -> float | None:
    """From the sizes of two sets and of their intersection."""
    return shared / (first + second - shared) if first or second else None


def support_curve(holders: Holders, runs: int) -> list[int]:
    """The items in at least 1, 2, … runs."""
    return [
        sum(count for group, count in holders.items() if len(group) >= k)
        for k in range(1, runs + 1)
    ]


def elbow(curve: Sequence[int]) -> int:
    """The k farthest from the line between the curve's ends. With two or three runs it is 2."""
    steps, drop = len(curve) - 1, curve[0] - curve[-1]
    return max(
        range(2, len(curve)),
        key=lambda k: abs((curve[0] - curve[k - 1]) * steps - drop * (k - 1)),
        default=2,
    )
