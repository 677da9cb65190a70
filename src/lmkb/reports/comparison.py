"""The report of `lmkb compare`."""

from collections.abc import Mapping
from pathlib import Path

from lmkb.measure.compare import Comparison, near_copies_warning
from lmkb.measure.tabulate import caveat_of
from lmkb.reports import agreement
from lmkb.reports.page import Section, write_report
from lmkb.reports.runs import growth_section, termination_section, verdicts_section
from lmkb.store.run import Run


def write_comparison(target: Path, runs: Mapping[str, Run], comparison: Comparison) -> None:
    """Write the report on runs that have been compared."""
    warnings = [caveat] if (caveat := caveat_of(comparison)) else []
    if unfinished := ", ".join(comparison.unfinished):
        warnings.append(f"These runs did not finish, so their figures are partial: {unfinished}.")
    if copies := near_copies_warning(comparison):
        warnings.append(copies)
    sections = [
        agreement.summary_section(comparison),
        agreement.forecast_section(comparison),
        termination_section(runs),
        growth_section(runs),
        agreement.yields_section(comparison),
        agreement.similarity_section(comparison),
        agreement.popularity_section(comparison),
        Section("Ensemble", [agreement.elbow_plot(comparison.curve)]),
        verdicts_section(runs),
    ]
    write_report(target, f"A comparison of {len(runs)} runs", sections, warnings)
