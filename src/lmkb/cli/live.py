"""A crawl's progress on standard error: live on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from lmkb.cli import output
from lmkb.cli.bars import SECONDS_BETWEEN_LINES, console
from lmkb.cli.summary import trend
from lmkb.core.wording import counted, dollars
from lmkb.crawler.running import watcher
from lmkb.store.summary import CrawlProgress

_RECENT_LAYERS = 6


class _StatusLines:
    """Puts a crawl's progress into words, with its rate since the first call."""

    def __init__(self) -> None:
        self._start: tuple[float, int] | None = None

    def lines(self, progress: CrawlProgress) -> list[str]:
        """A line of totals and, once it is known, one on the frontier's growth."""
        now = time.monotonic()
        began, asked_before = self._start = self._start or (now, progress.asked)
        rate = (progress.asked - asked_before) / (now - began) if now > began else 0
        rates = [
            each.new_per_subject for each in progress.layers if each.new_per_subject is not None
        ]
        parts = [
            f"{counted(progress.asked, 'subject')} done",
            f"{progress.waiting:,} waiting",
            counted(progress.triples, "triple"),
            f"depth {max((layer.depth for layer in progress.layers if layer.asked), default=0)}",
            f"{rate:.1f}/s" if rate >= 1 else f"{rate * 60:.1f}/min",
            f"{progress.tokens:,} tokens",
        ]
        if progress.cost:
            parts.append(dollars(progress.cost))
        if not rates:
            return [", ".join(parts)]
        recent = " ".join(f"{each:.1f}" for each in rates[-_RECENT_LAYERS:])
        growth = [f"new entities per subject by layer: {recent}", trend(progress.shrinking)]
        return [", ".join(parts), "; ".join(filter(None, growth))]


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the progress of any crawl that runs inside the block."""
    with ExitStack() as stack:
        show = _live(stack) if sys.stderr.isatty() else _plain()
        stack.callback(watcher.reset, watcher.set(show))
        yield


def _plain() -> Callable[[CrawlProgress], None]:
    status, due, last = _StatusLines(), 0.0, None

    def show(progress: CrawlProgress) -> None:
        nonlocal due, last
        if time.monotonic() >= due and progress != last:
            output.note("; ".join(status.lines(progress)))
            due, last = time.monotonic() + SECONDS_BETWEEN_LINES, progress

    return show


def _live(stack: ExitStack) -> Callable[[CrawlProgress], None]:
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    status, spinner = _StatusLines(), Spinner("dots")
    stack.enter_context(Live(spinner, console=console(), transient=True, redirect_stdout=False))
    return lambda progress: spinner.update(text=Text("\n  ".join(status.lines(progress))))
