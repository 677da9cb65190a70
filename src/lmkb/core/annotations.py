"""How an annotation of facts is described. The annotations are declared in `records`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any

from lmkb.core.options import Kind

Combine = Callable[[Sequence[Any]], Any]
"""From the values of several facts, which may be None, to that of the fact that they become."""


@dataclass(frozen=True, kw_only=True)
class Annotation:
    """Something that a run may know about a fact, and how every part of lmkb treats it."""

    type: type
    kind: Kind
    """How the value of its filter, or a cell of an imported table, is read."""
    meaning: str
    """What a page says of it."""
    filter_help: str
    of_wordings: Combine
    """For facts of one run that turn out to be the same."""
    of_votes: Combine
    """For one fact as several runs or samples give it."""
    format: str = "{}"

    @property
    def is_number(self) -> bool:
        """A filter sets a minimum for a number, and lists the words that pass."""
        return self.type is not str

    def parse(self, cell: str) -> Any:
        """The value in a table's cell, or None: another program's column may hold anything."""
        try:
            return self.kind.read(cell.replace(",", ".") if self.is_number else cell)
        except ValueError:
            return None


def highest(values: Sequence[float | None]) -> float | None:
    """The greatest of the values that are known."""
    return max((value for value in values if value is not None), default=None)


def mean(values: Sequence[float | None]) -> float | None:
    """The mean of the values that are known."""
    known = [value for value in values if value is not None]
    return fsum(known) / len(known) if known else None


def agreed_verdict(verdicts: Sequence[str | None]) -> str | None:
    """An unknown verdict has no say, and opposite ones cancel out."""
    if not any(verdicts):
        return None
    decided = set(verdicts) - {None, "unknown"}
    return decided.pop() if len(decided) == 1 else "unknown"


def joint_correction(corrections: Sequence[str | None]) -> str | None:
    """What the user added is confirmed once it merges with what a model gave."""
    if not any(corrections):
        return None
    return "user-added" if set(corrections) == {"user-added"} else "user-confirmed"
