"""Progress of long steps. The library reports it; the command line chooses to show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    yield lambda count: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def step(
    description: str, total: int | None = None, unit: str = ""
) -> AbstractContextManager[Advance]:
    """Report a step while inside the block, which gets a function to call with each gain."""
    return display.get()(description, total, unit)
