"""Accuracy by a person's marks, and the automatic check's errors against them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lmkb.core.records import Verdict
from lmkb.core.statistics import Interval, newcombe, wilson
from lmkb.verification.audit.sheet import Mark


@dataclass(frozen=True)
class ErrorRate:
    """How often the automatic check was wrong in one way."""

    errors: int
    of: int
    rate: float | None
    rate_interval: Interval


@dataclass(frozen=True)
class RunAudit:
    """What the marks show about one run."""

    run: str
    sample: int
    marked: int
    true: int
    false: int
    unverifiable: int
    accuracy: float | None
    """True over all marked."""
    accuracy_interval: Interval
    false_accept: ErrorRate
    """Of the facts that `verify` supported, those marked false."""
    false_reject: ErrorRate
    """Of those that it checked and did not support, those marked true."""
    accuracy_with_scores: float | None = None
    """A closer estimate, for a run that has fresh scores."""
    accuracy_with_scores_interval: Interval | None = None


@dataclass(frozen=True)
class Audit:
    """What `lmkb audit` reports. The fields are its JSON keys."""

    output: Path
    """The sheet."""
    sample: int
    random_seed: int
    marked: int
    left: int
    by_run: list[RunAudit]
    difference: float | None
    """The first run's accuracy minus the second's."""
    difference_interval: Interval | None


def audit_of(run: str, sample: Sequence[tuple[Mark | None, Verdict | None]]) -> RunAudit:
    """Sum up each sampled fact's mark and automatic verdict."""
    marks = Counter(mark for mark, _ in sample if mark)
    # An unverifiable fact cannot show the check to be right or wrong.
    settled = [(mark, verdict) for mark, verdict in sample if mark in ("true", "false") and verdict]
    return RunAudit(
        run,
        len(sample),
        marks.total(),
        marks["true"],
        marks["false"],
        marks["unverifiable"],
        accuracy=marks["true"] / marks.total() if marks else None,
        accuracy_interval=wilson(marks["true"], marks.total()),
        false_accept=_rate([m == "false" for m, verdict in settled if verdict == "supported"]),
        false_reject=_rate([m == "true" for m, verdict in settled if verdict != "supported"]),
    )


def difference_of(runs: Sequence[RunAudit]) -> tuple[float, Interval] | tuple[None, None]:
    """The difference in accuracy, where there are two runs with marks."""
    if len(runs) != 2 or not all(run.marked for run in runs):
        return None, None
    a, b = runs
    return a.true / a.marked - b.true / b.marked, newcombe(a.true, a.marked, b.true, b.marked)


def _rate(wrong: Sequence[bool]) -> ErrorRate:
    errors, total = sum(wrong), len(wrong)
    return ErrorRate(errors, total, errors / total if total else None, wilson(errors, total))
