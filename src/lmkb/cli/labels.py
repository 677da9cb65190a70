"""Printing what labels show: a calibration, and the promise of an export."""

import math
from collections.abc import Iterator

from lmkb.cli import output
from lmkb.cli.trust import share_with_interval
from lmkb.core.wording import counted
from lmkb.scoring.labels.applying import Calibration
from lmkb.scoring.labels.promise import Promise


def print_calibration(result: Calibration, labels: int) -> None:
    """Print the run's precision, and how far the scores can be taken at their word."""
    found = result.reliability
    output.heading(
        f"Calibrated on {counted(labels, 'label')}: {result.true:,} true, {result.false:,} false, "
        f"{result.unverifiable:,} unverifiable"
    )
    plain = share_with_interval(result.plain_precision, result.plain_precision_interval)
    error = (
        f"{found.error:.3f} out of sample (chance alone gives about {found.error_by_chance:.3f}; "
        f"{found.raw_error:.3f} before labels)"
    )
    rows = [
        ("Precision of the run", share_with_interval(result.precision, result.precision_interval)),
        ("By the labels alone", plain),
        ("Calibration error", error),
        ("AUROC", found.auroc),
    ]
    output.table(rows, indent=2)
    output.say()
    output.say("Each score is now the chance that its fact is true.")


def promise_lines(promise: Promise) -> Iterator[str]:
    """What was kept, what the promise rests on, and what it does not cover."""
    yield (
        f"With {promise.confidence:.0%} confidence, at least {100 * promise.precision:g}% of these "
        "facts are true."
    )
    lowest = math.floor(promise.min_score * 1000) / 1000
    yield (
        f"Kept: {promise.kept:,} of {counted(promise.of, 'fact')}, those with a score of "
        f"{lowest:.3f} or more."
    )
    yield (
        f"It rests on {counted(promise.labels, 'label')} from {promise.labels_file}. "
        f"The export holds {promise.labels_kept:,} of them, and {promise.true_kept:,} of those "
        "are marked true."
    )
    yield "It does not cover:"
    yield from (f"  - {each}" for each in promise.not_covered)
