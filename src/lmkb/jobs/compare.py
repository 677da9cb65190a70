"""Measure how far runs agree."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.options import flag, split
from lmkb.formats.open import files_of
from lmkb.jobs.keywords import CompareKeywords
from lmkb.measure.compare import Comparison, compare_runs, near_copies_warning
from lmkb.measure.inputs import embedder_for, open_runs, two_or_more
from lmkb.measure.settings import SimilaritySettings
from lmkb.verification.settings import SourceSettings

log = logging.getLogger(__name__)


def compare(
    runs: Iterable[PathLike],
    *,
    popularity: PathLike | None = None,
    report: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[CompareKeywords],
) -> Comparison:
    """Compare two or more runs by yield, spelling and meaning.

    `popularity` is "wikidata" or a table of counts, and `report` an HTML file to write.
    The settings are `lexical`, `embedding_model`, `threshold` and `cluster`, and those that
    say how Wikidata is reached, such as `contact`.
    """
    paths = two_or_more(runs, "compare")
    measures, reach = split(settings, SimilaritySettings, SourceSettings)
    similarity, source = SimilaritySettings.of(measures), SourceSettings.of(reach)
    if reach and popularity is None:
        unused = flag(next(iter(reach)))
        raise InputError(f"{unused} belongs to --popularity: add that, or leave it out.")
    sources = files_of(*paths, popularity) if popularity else files_of(*paths)
    page = None if report is None else check_output(report, force=force, sources=sources)
    with open_runs(paths) as opened, embedder_for(opened, similarity) as embedder:
        counts = None
        if popularity is not None:
            from lmkb.verification.popularity import popularity_of

            counts = popularity_of(opened, popularity, source)
        comparison = compare_runs(opened, embedder, similarity.threshold, counts)
        if warning := near_copies_warning(comparison):
            log.warning(warning)
        if page:
            from lmkb.reports.comparison import write_comparison

            write_comparison(page, opened, comparison)
        return replace(comparison, output=page)
