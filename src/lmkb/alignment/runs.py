"""Reading several runs so that a name means the same thing in all of them."""

import heapq
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from operator import itemgetter

from lmkb.alignment.bearers import Bearer
from lmkb.alignment.matching import things_among
from lmkb.alignment.naming import shared_names
from lmkb.core import progress
from lmkb.core.iterables import grouped
from lmkb.core.wording import counted
from lmkb.store import checking, descriptions
from lmkb.store.retitling import retitle
from lmkb.store.run import Run

log = logging.getLogger(__name__)


def align(runs: Iterable[Run], *, fixed: Run | None = None) -> None:
    """Give namesakes the same titles in all the runs, for as long as those are open.

    The runs must be open for reading, and no file changes. A further run that is `fixed` takes
    part, but keeps its names. Without descriptions there is nothing to do.
    """
    everyone = [*runs, *filter(None, [fixed])]
    if len(everyone) < 2 or not any(map(descriptions.has_descriptions, everyone)):
        return
    changes: defaultdict[Run, dict[str, str]] = defaultdict(dict)
    with progress.step("Matching namesakes", None, "names") as advance:
        for by_run in _bearers_by_name(everyone):
            for bearer, name in shared_names(things_among(by_run), fixed):
                if name != bearer.name:
                    changes[bearer.run][bearer.name] = name
            advance(1)
    for run, titles in changes.items():
        retitle(run, titles)
    if changes:
        run, titles = next(iter(changes.items()))
        (old, new), count = next(iter(titles.items())), sum(map(len, changes.values()))
        log.info(
            f"Namesakes are matched by description, which changes {counted(count, 'name')}: "
            f"the {old!r} of {run.path} is read as {new!r}."
        )


def _bearers_by_name(runs: Sequence[Run]) -> Iterator[list[list[Bearer]]]:
    """For each bare name on which the runs may disagree, its bearers in each run."""
    predicates = {run: set(checking.predicates(run)) for run in runs}
    streams = (zip(descriptions.by_bare_name(run), repeat(run)) for run in runs)
    merged = heapq.merge(*streams, key=itemgetter(0))
    for bare, rows in groupby(merged, lambda row: row[0][0]):
        found = (Bearer(run, name, description) for (_, name, description), run in rows)
        by_run = list(grouped(found, lambda bearer: bearer.run).values())
        # Only where a run has told namesakes apart are entities without a description in doubt.
        if any(len(bearers) > 1 for bearers in by_run):
            by_run = [[Bearer(run, *x) for x in descriptions.bearers_of(run, bare)] for run in runs]
        # A text that is also a predicate cannot be changed as a name alone.
        by_run = [[x for x in each if x.name not in predicates[x.run]] for each in by_run]
        if len(by_run := list(filter(None, by_run))) > 1:
            yield by_run
