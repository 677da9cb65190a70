"""The corrections that a run has."""

from lmkb.store.corrections.reading import all_corrections, count_pruned
from lmkb.web.views.reader import Paging, RunReader, View


def corrections(reader: RunReader, page: int = 1) -> View:
    """A page of the corrections, the latest first."""
    made = reader.cached(all_corrections)
    paging = Paging.of(page, len(made))
    pruned_facts, pruned_entities = reader.cached(count_pruned)
    return {
        "corrections": paging.cut(made[::-1]),
        "pruned_facts": pruned_facts,
        "pruned_entities": pruned_entities,
        "paging": paging,
    }
