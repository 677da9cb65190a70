"""Find facts that cannot all be true."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, Unpack

from lmkb.alignment.runs import align
from lmkb.conflicts.conflict import KINDS, CheckSettings, CitedFact, Conflict
from lmkb.conflicts.search import find_conflicts
from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, paths_of
from lmkb.core.records import Triple
from lmkb.formats.open import open_run
from lmkb.jobs.keywords import CheckKeywords
from lmkb.measure.inputs import MAX_RUNS
from lmkb.schemas.reading import read_schema
from lmkb.store.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckReport:
    """What `lmkb check` reports. The fields are its JSON keys."""

    conflicts: list[Conflict]
    total: int
    """All conflicts of the chosen kinds, before the limit."""
    kinds: dict[str, int]
    """The same by kind."""
    checked: int
    """The number of facts in all the runs."""


class Check:
    """Streams the chosen conflicts of some runs, and counts them as it goes."""

    def __init__(self, runs: list[Run], settings: CheckSettings) -> None:
        self.runs, self._settings = runs, settings
        self._counts, self._by_path = Counter[str](), {str(run.path): run for run in runs}
        self._schema = None if settings.schema is None else read_schema(settings.schema)
        if not self._schema and "wrong_type" in (settings.kind or ()):
            raise InputError("Only a schema says what type is wrong: add --schema FILE.")
        self._kinds = settings.kind or [x for x in KINDS if self._schema or x != "wrong_type"]

    def __iter__(self) -> Iterator[Conflict]:
        limit = self._settings.limit
        for conflict in find_conflicts(*self.runs, schema=self._schema):
            if conflict.kind in self._kinds:
                self._counts[conflict.kind] += 1
                if limit is None or self._counts.total() <= limit:
                    yield replace(conflict, facts=list(map(self._in_own_words, conflict.facts)))

    def _in_own_words(self, fact: CitedFact) -> CitedFact:
        """As its file has it, so that it can be looked up and corrected there."""
        triple = Triple(fact.subject, fact.predicate, fact.object)
        return replace(fact, **self._by_path[fact.run].in_own_words(triple)._asdict())

    def totals(self) -> dict[str, Any]:
        """The figures of a `CheckReport`, once the stream has ended."""
        return {
            "total": self._counts.total(),
            "kinds": {kind: self._counts[kind] for kind in self._kinds},
            "checked": sum(run.count("triples") for run in self.runs),
        }


def check(runs: PathLike | Iterable[PathLike], **settings: Unpack[CheckKeywords]) -> CheckReport:
    """The conflicts within each run, and the rival values between the runs.

    The settings are `schema`, `kind`, which may be a list, and `limit`. No run is changed.
    """
    with open_check(runs, settings) as found:
        return CheckReport(list(found), **found.totals())


@contextmanager
def open_check(runs: PathLike | Iterable[PathLike], settings: Mapping[str, Any]) -> Iterator[Check]:
    """The same conflicts as a stream, which can be read inside the block."""
    chosen, given = CheckSettings.of(settings), paths_of(runs)
    paths = list({path.resolve(): path for path in given}.values())
    if not 1 <= len(paths) <= MAX_RUNS:
        raise InputError(f"check takes from 1 to {MAX_RUNS} runs, not {len(paths)}.")
    if len(paths) < len(given):
        log.warning("A run that is given more than once is checked once.")
    with ExitStack() as stack:
        opened = [stack.enter_context(open_run(path)) for path in paths]
        for run in opened:
            stack.enter_context(run.snapshot())
            run.keep_little_in_memory()
        align(opened)
        yield Check(opened, chosen)
