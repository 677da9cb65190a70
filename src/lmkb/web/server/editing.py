"""What `serve --edit` may change. The work is done by the jobs of the command line."""

import itertools
import logging
import shlex
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from lmkb.core.errors import InputError, LmkbError, unwritable
from lmkb.core.names import canonical
from lmkb.core.options import SWITCH, choice, read
from lmkb.scoring.basis import what_changed
from lmkb.verification.audit.marking import default_seed, open_sheet
from lmkb.verification.audit.sheet import read_mark, read_sheet
from lmkb.web.server.runs import ServedRun
from lmkb.web.views.audit import marking_of
from lmkb.web.views.reader import View

Fields = Mapping[str, Any]

_MARK = choice("true", "false", "unverifiable")


class Jobs(NamedTuple):
    """The jobs that change a run. They lie above this package, so `serve` hands them in."""

    correct: Callable[..., object]
    score: Callable[..., object]


class RunInUse(LmkbError):
    """Another process is writing the run."""


class RunEditor:
    """Makes the changes to one run and its sheet, one at a time."""

    def __init__(self, run: ServedRun, sheet: Path, jobs: Jobs) -> None:
        self._run, self._sheet, self._jobs = run, sheet, jobs
        self._turn = threading.Lock()
        self.actions: dict[str, Callable[[Fields], object]] = {
            "draw": self._draw,
            "redraw": self._redraw,
            "mark": self._mark,
            "calibrate": self._calibrate,
            "correct": self._correct,
        }

    def do(self, action: str, fields: Fields) -> View:
        """Make a change. Gives its result, and the warnings that the command line would print."""
        with self._turn, _warnings_of_this_thread() as warnings:
            with self._run.open() as reader:
                if why := reader.why_in_use():
                    raise RunInUse(why)
            return {"result": self.actions[action](fields), "warnings": warnings}

    def _draw(self, fields: Fields) -> None:
        """Write the sheet, or add rows to it."""
        with self._run.open() as reader:
            sheet = open_sheet(self._sheet, fields.get("sample"), None, default_seed(reader.run))
            marking_of(reader, sheet).save()

    def _redraw(self, fields: Fields) -> View:
        """Begin again with other facts, and keep the earlier sheet under another name."""
        path = self._sheet
        names = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        earlier = next(name for name in names if not name.exists())
        with self._run.open() as reader:
            seed = default_seed(reader.run)
            with suppress(InputError):  # A sheet that cannot be read has no seed to avoid.
                seed = max(seed, read_sheet(path).random_seed + 1)
            marking = marking_of(reader, open_sheet(earlier, fields.get("sample"), None, seed))
        try:
            path.rename(earlier)
        except OSError as error:
            raise unwritable(earlier, error) from None
        marking.sheet.path = path
        marking.save()
        return {"earlier": earlier}

    def _mark(self, fields: Fields) -> View:
        """Set or clear a mark, and give the place of the next fact that has none."""
        with self._run.open() as reader:
            marking = marking_of(reader, read_sheet(self._sheet))
        keys, key, word = list(marking.triples), fields.get("key"), fields.get("mark")
        if key not in keys:
            raise InputError("This fact is no longer in the sample: load the page again.")
        marking.sheet.marks[str(key)] = read_mark(read("mark", _MARK, word)) if word else None
        if "note" in fields:
            marking.sheet.notes[str(key)] = canonical(str(fields["note"] or ""))
        marking.save()
        # Past the last fact, it goes round to those that were skipped.
        unmarked = marking.unmarked()
        following = next((each for each in unmarked if each >= str(key)), None)
        return {"next": following and keys.index(following) + 1}

    def _calibrate(self, fields: Fields) -> object:
        """Stale scores are made anew with the same peers. No model is asked, since that costs."""
        path = self._run.engine.path
        peers: list[str] = []
        with self._run.open() as reader:
            basis = reader.run.meta.scoring
            if basis and "reask" not in basis["signals"] and what_changed(reader.run):
                peers = [each["path"] for each in basis["peers"]]
        try:
            return self._jobs.score(path, peer=peers, labels=self._sheet)
        except InputError as error:
            command = shlex.join(["lmkb", "score", str(path), "--labels", str(self._sheet)])
            raise InputError(f"{error} In a terminal, this step is: {command}") from None

    def _correct(self, fields: Fields) -> object:
        # Only these keywords pass, since the job's others name files.
        named = {key: fields[key] for key in ("add", "remove", "ban", "note") if key in fields}
        undo = read("undo", SWITCH, fields.get("undo", False))
        return self._jobs.correct(self._run.engine.path, undo=undo, **named)


class _Warnings(logging.Handler):
    """Collects the warnings of the thread that made it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())


@contextmanager
def _warnings_of_this_thread() -> Iterator[list[str]]:
    logger, handler = logging.getLogger("lmkb"), _Warnings()
    logger.addHandler(handler)
    try:
        yield handler.messages
    finally:
        logger.removeHandler(handler)
