"""Progress of long steps on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from lmkb.cli.output import note
from lmkb.core.names import printable
from lmkb.core.progress import Advance

if TYPE_CHECKING:
    from rich.console import Console

SECONDS_BETWEEN_LINES = 5


@cache
def console() -> "Console":
    """One console for all live displays, so that they stack."""
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def show_step(description: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    """Show one step's progress in the way that suits standard error."""
    return (_bar if sys.stderr.isatty() else _lines)(description, total, unit)


@contextmanager
def _bar(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    from rich import progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn() if unit == "bytes" else progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console(),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda count: bar.advance(task, count)


@contextmanager
def _lines(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    began = shown = time.monotonic()
    done = 0

    def advance(count: int) -> None:
        nonlocal done, shown
        done += count
        if (now := time.monotonic()) - shown < SECONDS_BETWEEN_LINES or not done:
            return
        shown = now
        if total:
            left = (now - began) * max(total - done, 0) / done
            note(f"{description}: {done / total:.0%}, about {left:.0f} s left")
        else:
            note(f"{description}: {done:,} {unit}".rstrip())

    yield advance
