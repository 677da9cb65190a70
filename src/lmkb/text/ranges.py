"""Finding which of many ranges, of days or amounts, overlap another."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Ranges(Generic[T]):
    """Items, each given after the lowest and the highest point of its range.

    They are kept in order of their lowest points, as a tree in which each stretch has its middle
    for a root, and knows the highest point in it.
    """

    def __init__(self, ranges: Iterable[tuple[Any, Any, T]]) -> None:
        self._ranges = sorted(ranges, key=itemgetter(0))
        self._highest = [high for _, high, _ in self._ranges]
        if self._ranges:
            self._find_highest(0, len(self._ranges))

    def _find_highest(self, start: int, end: int) -> Any:
        middle = (start + end) // 2
        halves = (half for half in ((start, middle), (middle + 1, end)) if half[0] < half[1])
        below = [self._find_highest(*half) for half in halves]
        self._highest[middle] = max([self._highest[middle], *below])
        return self._highest[middle]

    def overlapping(self, low: Any, high: Any) -> Iterator[T]:
        """The items whose ranges have a point in common with this one."""
        stretches = [(0, len(self._ranges))]
        while stretches:
            start, end = stretches.pop()
            if start < end and self._highest[middle := (start + end) // 2] >= low:
                stretches.append((start, middle))
                own_low, own_high, item = self._ranges[middle]
                if own_low <= high:
                    stretches.append((middle + 1, end))
                    if own_high >= low:
                        yield item
