"""The facts of a run that answer a query, best first."""

import logging
from collections.abc import Iterator

from lmkb.core.filters import ANNOTATION_FILTERS, FactQuery
from lmkb.core.records import ANNOTATIONS, Fact
from lmkb.store.finding import choose_name, find_term, with_class_found
from lmkb.store.run import Run

log = logging.getLogger(__name__)


class Listing:
    """The facts that answer a query, to be streamed. A name that the run lacks is `NotFound`."""

    def __init__(self, run: Run, query: FactQuery) -> None:
        self._run, self._query = run, with_class_found(run, query)
        self._match: dict[str, str] = {}
        if query.subject:
            self._match["subject"] = choose_name(run, query.subject)
        if query.predicate:
            self._match["predicate"] = find_term(run, query.predicate, "predicate")
        if query.object:
            self._match["object"] = choose_name(run, query.object)
        for setting, name in ANNOTATION_FILTERS.items():
            if getattr(query, setting) not in (None, ()) and not _any_fact_has(run, name):
                log.warning(f"No fact of {run.path} has a {name} for the filter to go by.")

    def __iter__(self) -> Iterator[Fact]:
        limit = -1 if self._query.limit is None else self._query.limit
        best_first = _any_fact_has(self._run, "score")
        return self._run.facts(self._query, limit=limit, best_first=best_first, **self._match)

    def total(self) -> int:
        """How many there are without the limit."""
        return self._run.count_facts(self._query, **self._match)

    def annotations(self) -> list[str]:
        """Those that some fact of the run has."""
        return [name for name in ANNOTATIONS if _any_fact_has(self._run, name)]


def _any_fact_has(run: Run, annotation: str) -> bool:
    return bool(run.db.execute(f"SELECT 1 FROM fact WHERE {annotation} IS NOT NULL").fetchone())
