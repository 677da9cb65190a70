"""The report of `lmkb score --labels`: whether the scores mean what they say."""

from pathlib import Path

from lmkb.core.statistics import Interval
from lmkb.measure.tables import Table
from lmkb.measure.tabulate import percentage
from lmkb.reports.page import Plot, Section, write_report
from lmkb.reports.plots import reliability_plot
from lmkb.scoring.labels.applying import Calibration


def write_calibration(target: Path, name: str, result: Calibration) -> None:
    """Write the reliability plot, and the run's precision."""
    found = result.reliability
    series: dict[str, list[tuple[float, float, Interval | None]]] = {
        "Calibrated": [(x.mean_score, x.share_true, x.share_true_interval) for x in found.bands],
        "Before labels": [(x.mean_raw_score, x.share_true, None) for x in found.bands],
    }
    plot = Plot(
        "Share of true facts against score",
        reliability_plot(series, "Score", "Share marked true"),
        "Each dot is a band of labelled facts, scored by a curve that was fitted without them, "
        "and its bar is a 95% interval. Perfect scores would lie on the diagonal. "
        f"The calibration error is {found.error:.3f}, and before labels it was "
        f"{found.raw_error:.3f}. On so few labels, even perfect scores would show about "
        f"{found.error_by_chance:.3f}.",
    )
    bands = Table(
        "Bands of labelled facts",
        ["Mean score", "Before labels", "Labels", "True", "Share true"],
        [(x.mean_score, x.mean_raw_score, x.labels, x.true, x.share_true) for x in found.bands],
    )
    estimates = {
        "Labels and scores": (result.precision, *result.precision_interval),
        "Labels alone": (result.plain_precision, *result.plain_precision_interval),
    }
    precision = Table(
        "The share of the run's facts that are true",
        ["By", "Estimate", "95% interval from", "to"],
        [(source, *map(percentage, shares)) for source, shares in estimates.items()],
        "An unverifiable fact counts as not true.",
    )
    sections = [Section("Reliability", [plot, bands]), Section("Precision", [precision])]
    write_report(target, f"The scores of {name} against labels", sections, result.doubts)
