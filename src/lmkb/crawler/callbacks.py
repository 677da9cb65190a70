"""The functions by which a Python caller follows and steers a crawl."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.records import Entity
from lmkb.store.summary import CrawlProgress

OnProgress = Callable[[CrawlProgress], object]
HoldBack = Callable[[Entity], bool | str | None]


@dataclass(frozen=True)
class Callbacks:
    """They hold for one call of `crawl` or `resume`, since a run file cannot keep a function."""

    on_progress: OnProgress | None = None
    hold_back: HoldBack | None = None
    """Gives True, or a reason, for an entity that is not to be asked about."""

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            if given is not None and (not callable(given) or inspect.iscoroutinefunction(given)):
                raise InputError(
                    f"{name} takes a plain function of one argument, not {given!r:.80}."
                )


NO_CALLBACKS = Callbacks()
