"""Measure how far runs agree."""

from collections.abc import Iterable
from typing import Any

from lmkb.core.files import PathLike, check_output
from lmkb.measure.compare import Comparison, compare_runs
from lmkb.measure.inputs import embedder_for, open_runs, several
from lmkb.measure.settings import SimilaritySettings


def compare(
    runs: Iterable[PathLike],
    *,
    popularity: PathLike | None = None,
    report: PathLike | None = None,
    force: bool = False,
    **settings: Any,
) -> Comparison:
    """Compare two or more runs by yield, spelling and meaning.

    `popularity` is "wikidata" or a table of counts, and `report` an HTML file to write.
    The settings are `lexical`, `embedding_model`, `threshold` and `cluster`.
    """
    paths, similarity = several(runs, "compare"), SimilaritySettings.of(settings)
    sources = [*paths, popularity] if popularity else paths
    page = None if report is None else check_output(report, force=force, sources=sources)
    with open_runs(paths) as opened, embedder_for(opened, similarity) as embedder:
        counts = None
        comparison = compare_runs(opened, embedder, similarity.threshold, counts)
        if page:
            from lmkb.web.report.comparison import write_comparison

            write_comparison(page, opened, comparison)
        return comparison
