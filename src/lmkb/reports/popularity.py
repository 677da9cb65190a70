"""The report of `lmkb popularity`: the LMCrawl paper's figure 3."""

from pathlib import Path

from lmkb.reports.page import Plot, Section, write_report
from lmkb.reports.plots import scatter_plot
from lmkb.verification.popularity import Popularity


def write_popularity(target: Path, name: str, result: Popularity) -> None:
    """Write the report on one run's knowledge of its better and less known entities."""
    points = [(p.statements, p.facts, p.entity) for p in result.points if p.statements is not None]
    sentence = "No correlation can be given: that takes three entities, and figures that vary."
    if result.pearson is not None:
        sentence = (
            f"Over {result.found:,} entities, Pearson's correlation is {result.pearson:.2f}, "
            f"and Spearman's, which goes by rank, is {result.spearman:.2f}."
        )
    plot = Plot(
        "Facts per entity against popularity",
        scatter_plot(points, "Statements on Wikidata", "Facts in the run", log_x=True),
        f"{sentence} Left out, because they were not found: {result.not_found:,}.",
    )
    write_report(target, f"Knowledge and popularity in {name}", [Section("Popularity", [plot])])
