"""List a run's facts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Unpack

from lmkb.core.files import PathLike
from lmkb.core.filters import FactQuery
from lmkb.core.records import Fact
from lmkb.formats.open import open_run
from lmkb.jobs.keywords import FactsKeywords
from lmkb.store.listing import Listing
from lmkb.store.scores import warn_if_stale


@dataclass(frozen=True)
class FactList:
    """What `lmkb facts` reports. The fields are its JSON keys."""

    facts: list[Fact]
    total: int
    """All that pass the filters, before the limit."""


def facts(run: PathLike, **filters: Unpack[FactsKeywords]) -> FactList:
    """The facts that pass every filter, best first where the run has scores.

    `filters` are `subject`, `predicate`, `object`, `class_`, `max_depth`, `min_support`,
    `min_confidence`, `min_score`, `verdict`, which may be a list, and `limit`.
    """
    with open_listing(run, filters) as listing:
        return FactList(list(listing), listing.total())


@contextmanager
def open_listing(run: PathLike, filters: Mapping[str, Any]) -> Iterator[Listing]:
    """The same facts as a stream, which can be read inside the block."""
    query = FactQuery.of(filters)
    with open_run(run) as opened, opened.snapshot():
        warn_if_stale(opened)
        yield Listing(opened, query)
