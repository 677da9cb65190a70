"""Progress of long steps. The library reports it; the command line chooses to show it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], None]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

_ITEMS_BETWEEN_REPORTS = 1000


@contextmanager
def _silent(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    yield lambda count: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def step(
    description: str, total: int | None = None, unit: str = ""
) -> AbstractContextManager[Advance]:
    """Report a step while inside the block, which gets a function to call with each gain."""
    return display.get()(description, total, unit)


def counting(items: Iterable[T], advance: Advance) -> Iterator[T]:
    """Pass on many small items, and report them in thousands, since a report takes time too."""
    count = 0
    for count, item in enumerate(items, 1):
        yield item
        if not count % _ITEMS_BETWEEN_REPORTS:
            advance(_ITEMS_BETWEEN_REPORTS)
    advance(count % _ITEMS_BETWEEN_REPORTS)
