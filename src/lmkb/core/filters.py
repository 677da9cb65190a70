"""Choosing facts by what a run knows about them."""

from dataclasses import dataclass
from typing import get_args

from lmkb.core.options import Options, choice, number, option, whole
from lmkb.core.records import Verdict


@dataclass(frozen=True, kw_only=True)
class FactFilter(Options):
    """Which facts to show or export. A fact without a figure does not pass a filter on it."""

    max_depth: int | None = option(
        None, whole(1), "Only facts within this many hops of a seed.", "Filters"
    )
    min_support: int | None = option(
        None, whole(1), "Only facts that this many samples, wordings or runs gave.", "Filters"
    )
    min_confidence: float | None = option(
        None, number(0, 1), "Only facts with at least this confidence.", "Filters"
    )
    verdict: str | None = option(
        None, choice(*get_args(Verdict)), "Only facts with this verdict.", "Filters"
    )
