"""A study's runs as they are now, whether crawled, given or translated."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from lmkb.alignment.runs import align
from lmkb.core.errors import InputError
from lmkb.formats.open import run_file
from lmkb.models.endpoint import Endpoint
from lmkb.models.prices import pricing_for
from lmkb.store.files import read_run
from lmkb.store.journal import Spending
from lmkb.store.replacing import is_unpaid
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise
from lmkb.studies.design import Design, PlannedRun, TranslationPlan
from lmkb.studies.folder import StudyFolder
from lmkb.studies.mismatch import mismatch

log = logging.getLogger(__name__)


class Inventory:
    """The runs of a design. Those in other formats are converted, for as long as `stack` lasts."""

    def __init__(self, design: Design, root: Path, stack: ExitStack, *, force: bool) -> None:
        self.design, self.folder = design, StudyFolder(root)
        self.folder.check([design.file, *design.existing], force=force)
        self._converted = {path: stack.enter_context(run_file(path)) for path in design.existing}
        self._digests: dict[tuple[str, int, int], str] = {}
        self._mismatches = {
            file: reason
            for planned in design.runs
            if (reason := mismatch(planned, file := self.folder.run(planned)))
        }
        self._check_match(force=force)

    def _check_match(self, *, force: bool) -> None:
        """Refuse a folder with paid runs of another design, unless they may be set aside."""
        paid = [file for file in self._mismatches if not is_unpaid(file)]
        if paid and not force:
            more = f" ({len(paid):,} runs differ)" if len(paid) > 1 else ""
            raise InputError(
                f"{paid[0]} {self._mismatches[paid[0]]}{more}: undo the change, write to another "
                "folder, or add --force to set such runs aside and crawl them anew."
            )
        if unplanned := self.folder.unplanned(self.design.runs):
            log.warning(
                f"The design has no place for {len(unplanned):,} of the folder's runs, such as "
                f"{unplanned[0]}: they count towards the budget, and towards nothing else."
            )

    def clear_mismatches(self) -> None:
        """Set aside the runs of another design, and delete those that cost nothing."""
        for file in self._mismatches:
            unpaid, place = is_unpaid(file), self.folder.set_aside(file)
            if unpaid:
                place.unlink()
            else:
                log.info(f"Moved {file} to {place}.")
        self._mismatches.clear()

    @contextmanager
    def open(self, path: Path) -> Iterator[Run]:
        """Read a run, whatever its format."""
        with read_run(self._converted.get(path, path)) as run:
            run.path = path
            yield run

    @contextmanager
    def open_all(self, files: Mapping[str, Path]) -> Iterator[dict[str, Run]]:
        """Read several runs, each as it is now, under the names that their files are given."""
        with ExitStack() as stack:
            runs = {name: stack.enter_context(self.open(file)) for name, file in files.items()}
            for run in runs.values():
                stack.enter_context(run.snapshot())
            yield runs

    @contextmanager
    def open_aligned(
        self, files: Mapping[str, Path], fixed: Run | None = None
    ) -> Iterator[dict[str, Run]]:
        """The same, with one title for a namesake in all of them: that of any `fixed` run."""
        with self.open_all(files) as runs:
            align(runs.values(), fixed=fixed)
            yield runs

    def info(self, planned: PlannedRun) -> Info | None:
        """A run's figures, or None for a crawl that has not begun."""
        if not (file := self.folder.run(planned)).exists() or file in self._mismatches:
            return None
        with self.open(file) as run:
            return summarise(run)

    def translated(self, planned: PlannedRun) -> Path | None:
        """The run in the language that it is translated into, if that is there and up to date."""
        if not (translation := planned.translation) or not (info := self.info(planned)):
            return None
        if not info.triples or (info.language or planned.language) == translation.language:
            return self.folder.run(planned)
        file = self.folder.translation(planned)
        noted = self.folder.notes().get("translations", {}).get(planned.name)
        return file if file.exists() and noted == self._digest(planned, translation) else None

    def note_translation(self, planned: PlannedRun, translation: TranslationPlan) -> None:
        """Note what a run's translation is made from."""
        digests = self.folder.notes().get("translations", {})
        self.folder.note(translations={**digests, planned.name: self._digest(planned, translation)})

    def _digest(self, planned: PlannedRun, translation: TranslationPlan) -> str:
        language, settings = translation.language, translation.settings
        shaping = [getattr(settings, name) for name, x in settings.options().items() if x.fixed]
        digest = hashlib.sha256(repr([language, *shaping]).encode())
        with self.open(self.folder.run(planned)) as run:
            # Reading all facts holds up every other run, so it is done once for each state.
            state = planned.name, run.count("triples"), run.count("entities")
            if state not in self._digests:
                for fact in run.facts():
                    digest.update(repr((*fact.triple, fact.is_entity)).encode())
                self._digests[state] = digest.hexdigest()[:16]
        return self._digests[state]

    def bills(self) -> list[Spending]:
        """All that the study has spent. A price that is given late applies to the past too."""
        models, bills = {each.model: each for each in self.design.models}, []
        for bill in self.folder.bills():
            settings = models.get(bill.model) if bill.cost is None else None
            if settings and (
                pricing := pricing_for(Endpoint.of(bill.model, settings.base_url), settings.price)
            ):
                bill = replace(bill, cost=pricing.of_total(bill))
            bills.append(bill)
        return bills
