"""A study's folder: where each file lies, and what has been spent in it."""

import json
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from lmkb.core.drafts import clear_drafts
from lmkb.core.errors import InputError, unwritable
from lmkb.core.files import check_output, whole_file
from lmkb.core.lock import is_being_written, refuse_if_being_written, sole_writer
from lmkb.store.evidence import verdict_counts
from lmkb.store.files import is_run_file, read_run, write_run
from lmkb.store.journal import Journal, Spending
from lmkb.studies.design import PlannedRun

log = logging.getLogger(__name__)

_MARK = "lmkb_study"
_PAID = ("runs", "translated", "superseded/runs", "superseded/translated")
_DERIVED = ("tables", "ensembles", "consolidated", "scored")


class StudyFolder:
    """The folder that a study writes into."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.report = root / "report.html"
        self._manifest = root / "study.json"

    def run(self, planned: PlannedRun) -> Path:
        """The file of a run."""
        if isinstance(planned.source, Path):
            return planned.source
        return self.root / "runs" / f"{planned.name}.db"

    def translation(self, planned: PlannedRun) -> Path:
        """The file of a run's translation."""
        return self.root / "translated" / f"{planned.name}.db"

    def check(self, inputs: Collection[Path], *, force: bool) -> None:
        """Refuse a place that is not free for a study, and change nothing."""
        check_output(self.root, force=True)
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file: give a folder to write the study into.")
        own = [(self.root / name).resolve() for name in (*_PAID, *_DERIVED, "superseded")]
        own += [self.report.resolve(), self._manifest.resolve()]
        for path in inputs:
            if any(path.resolve().is_relative_to(place) for place in own):
                raise InputError(f"The study could replace its input {path}: write elsewhere.")
        expected = {path.resolve() for path in (*inputs, Path(f"{self._manifest}.lock"))}
        others = {path.resolve() for path in self.root.glob("[!.]*")} - expected
        if others and not force and not self.notes():
            raise InputError(
                f"{self.root} is not a study's folder: write elsewhere, or into it with --force."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the folder's one writer, and clear away what a kill has left."""
        with sole_writer(self.with_parent_made(self._manifest)):
            self.note()
            for name in (*_PAID, *_DERIVED):
                for folder in list((self.root / name).glob("**/")):
                    clear_drafts(folder)
            for journal in (self.root / "translated").rglob("*.db.unfinished"):
                if journal.with_suffix("").exists() and not is_being_written(journal):
                    journal.unlink()  # Its bills are in the finished translation too.
            yield

    def with_parent_made(self, file: Path) -> Path:
        """The same path, once its folder exists."""
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(file.parent, error) from None
        return file

    def output(self, kind: str, name: str) -> Path:
        """The place for a file or folder that each start makes anew, such as one of the tables."""
        return self.with_parent_made(self.root / kind / name)

    def note(self, **values: Any) -> None:
        """Add to the notes in `study.json`."""
        notes = {**self.notes(), _MARK: 1, **values}
        with whole_file(self._manifest, locked=True) as draft:
            draft.write_text(json.dumps(notes, indent=2) + "\n", "utf-8")

    def set_aside(self, file: Path) -> Path:
        """Move a run out of the study. It was paid for, so it is kept."""
        stem = self.root / "superseded" / file.relative_to(self.root).with_suffix("")
        places = (Path(f"{stem}.{number}.db") for number in count(1))
        place = self.with_parent_made(next(each for each in places if not each.exists()))
        if is_run_file(file):
            with write_run(file):  # Takes in the log of a killed crawl.
                pass
        return file.rename(place)

    def set_aside_verified(self) -> None:
        """Derived runs, such as ensembles, are made anew, which would lose a user's verdicts."""
        derived = [file for name in _DERIVED for file in (self.root / name).rglob("[!.]*.db")]
        for file in filter(is_run_file, derived):
            with read_run(file) as run:
                verified = any(verdict_counts(run).values())
            if verified:
                log.warning(f"{file} holds verdicts, so it was moved to {self.set_aside(file)}.")

    def unplanned(self, runs: Collection[PlannedRun]) -> list[Path]:
        """Runs of an earlier design."""
        return sorted(set((self.root / "runs").rglob("[!.]*.db")) - set(map(self.run, runs)))

    def bills(self) -> Iterator[Spending]:
        """What was spent on all runs and translations, also those that were set aside."""
        for name in _PAID:
            for file in (self.root / name).rglob("[!.]*"):
                if file.suffix in (".db", ".unfinished") and is_run_file(file):
                    with read_run(file) as run:
                        yield from Journal(run).spending()

    def keep_only(self, outputs: Collection[Path]) -> None:
        """Remove the figures that an earlier start wrote and this one has not renewed."""
        names = sorted(path.relative_to(self.root).as_posix() for path in outputs)
        stale = set(self.notes().get("outputs", ())) - set(names)
        for name in _DERIVED:
            for file in (self.root / name).rglob("*"):
                if file.relative_to(self.root).as_posix() in stale:
                    refuse_if_being_written(file)
                    file.unlink()
        self.note(outputs=names)

    def notes(self) -> dict[str, Any]:
        """What `study.json` holds; nothing if the folder is no study's."""
        try:
            notes = json.loads(self._manifest.read_bytes())
        except (OSError, ValueError):
            return {}
        return notes if isinstance(notes, dict) and _MARK in notes else {}
