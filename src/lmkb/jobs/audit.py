"""Have a person mark a sample of facts, and report what the marks show."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, paths_of
from lmkb.core.records import Triple
from lmkb.core.wording import counted
from lmkb.formats.open import files_of, open_run
from lmkb.verification.audit.marking import Marking, default_seed, default_sheet, draw, open_sheet
from lmkb.verification.audit.results import Audit
from lmkb.verification.audit.sheet import read_mark

log = logging.getLogger(__name__)

Person = Callable[[Triple, int], str | None]
"""Given a triple and how many are left, returns a mark, "" to skip it, or None to stop."""


def audit(
    runs: PathLike | Iterable[PathLike],
    *,
    sheet: PathLike | None = None,
    sample: int | None = None,
    random_seed: int | None = None,
    ask: Person | None = None,
) -> Audit:
    """Write the sheet of one run or two if there is none yet, and report on its marks.

    `ask(triple, left)` is called for each unmarked fact. It returns "true", "false" or
    "unverifiable", "" to skip the fact, or None to stop. The runs are never written to.
    """
    paths = paths_of(runs)
    if len(paths) not in (1, 2):
        raise InputError("An audit takes one run, or two to compare: give one or two.")
    name = sheet or default_sheet(*(path.resolve().stem for path in paths))
    target = check_output(name, force=True, sources=files_of(*paths))
    with ExitStack() as stack:
        opened = [stack.enter_context(open_run(path)) for path in paths]
        found = open_sheet(target, sample, random_seed, default_seed(*opened))
        marking = Marking(found, [draw(run, found.size, found.random_seed) for run in opened])
    missing = len(marking.triples) - len(found.marks)
    if missing and (sample or not found.marks):
        marking.save()
        log.info(f"Wrote {counted(len(marking.triples), 'fact')} to {found.path}.")
    elif missing and not ask:
        log.warning(
            f"{found.path} lacks {counted(missing, 'fact')} of the sample: "
            f"add --sample {found.size} to write it anew, with its marks."
        )
    if ask:
        _interview(ask, marking)
    return marking.result()


def _interview(ask: Person, marking: Marking) -> None:
    """A mark is saved at once, unless a program gives them faster than the sheet is written."""
    sheet, triples, unmarked = marking.sheet, marking.triples, marking.unmarked()
    if unmarked:
        sheet.check_writable()
    next_save, unsaved = 0.0, False
    try:
        for done, key in enumerate(unmarked):
            if (answer := ask(triples[key], len(unmarked) - done)) is None:
                return
            if answer == "":
                continue
            if not (mark := read_mark(str(answer))):
                raise InputError(f"{answer!r} is no mark: give true, false or unverifiable.")
            sheet.marks[key], unsaved = mark, True
            if (began := time.monotonic()) >= next_save:
                marking.save()
                next_save, unsaved = 2 * time.monotonic() - began, False
    finally:
        if unsaved:
            marking.save()
