"""Have a person mark a sample of facts, and report what the marks show."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, paths_of
from lmkb.core.options import read, whole
from lmkb.core.records import Fact, Triple
from lmkb.core.statistics import prediction_powered
from lmkb.core.wording import counted
from lmkb.formats.open import files_of, open_run
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.marks import SampleScores, scores_of_sample
from lmkb.store.run import Run
from lmkb.verification.audit.results import Audit, RunAudit, audit_of, difference_of
from lmkb.verification.audit.sheet import Sheet, key_of, read_mark, read_sheet
from lmkb.verification.sample import sample_of

log = logging.getLogger(__name__)

DEFAULT_SAMPLE = 100
MAX_SAMPLE = 100_000

Person = Callable[[Triple, int], str | None]
"""Given a triple and how many are left, returns a mark, "" to skip it, or None to stop."""


class _Sample(NamedTuple):
    """What was drawn from one run."""

    run: Path
    facts: dict[str, Fact]
    """By their keys in the sheet."""
    scores: SampleScores | None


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
    name = sheet or "-".join(sorted(path.resolve().stem for path in paths)) + ".audit.csv"
    target = check_output(name, force=True, sources=files_of(*paths))
    with ExitStack() as stack:
        opened = [stack.enter_context(open_run(path)) for path in paths]
        # After corrections the old seed would draw the old sample again, less its false facts.
        default_seed = sum(len(all_corrections(run)) for run in opened)
        found = _open_sheet(target, sample, random_seed, default_seed)
        samples = [_draw(path, run, found) for path, run in zip(paths, opened, strict=True)]
    # In the order of their keys, the rows of two runs are shuffled together.
    triples = dict(
        sorted((key, fact.triple) for each in samples for key, fact in each.facts.items())
    )
    if strangers := found.marks.keys() - triples:
        raise InputError(
            f"{len(strangers):,} rows of {found.path} are not in this sample: give the runs that "
            "it was drawn from, as they were then, or name another --sheet and --random-seed."
        )
    missing = len(triples) - len(found.marks)
    if missing and (sample or not found.marks):
        found.save(triples)
        log.info(f"Wrote {counted(len(triples), 'fact')} to {found.path}.")
    elif missing and not ask:
        log.warning(
            f"{found.path} lacks {counted(missing, 'fact')} of the sample: "
            f"add --sample {found.size} to write it anew, with its marks."
        )
    if ask:
        _interview(ask, found, triples)
    results = [_sum_up(each, found) for each in samples]
    marked = sum(map(bool, found.marks.values()))
    left = len(triples) - marked
    return Audit(
        found.path, found.size, found.random_seed, marked, left, results, *difference_of(results)
    )


def _open_sheet(
    path: Path, sample: int | None, random_seed: int | None, default_seed: int
) -> Sheet:
    size = None if sample is None else read("sample", whole(1, MAX_SAMPLE), sample)
    random_seed = None if random_seed is None else read("random_seed", whole(0), random_seed)
    if not path.exists():
        return Sheet(
            path, size or DEFAULT_SAMPLE, default_seed if random_seed is None else random_seed
        )
    sheet = read_sheet(path)
    if random_seed not in (None, sheet.random_seed) or (size and size < sheet.size):
        raise InputError(
            f"{path} holds a sample of {sheet.size} with random seed {sheet.random_seed}, which "
            "can only grow: leave out --sample and --random-seed, or name another --sheet."
        )
    sheet.size = size or sheet.size
    return sheet


def _draw(path: Path, run: Run, sheet: Sheet) -> _Sample:
    if not (facts := sample_of(run, min(sheet.size, MAX_SAMPLE), sheet.random_seed)):
        raise InputError(f"{path} has no triples to audit: give a run that has some.")
    by_key = {key_of(fact.triple, sheet.random_seed): fact for fact in facts}
    return _Sample(path, by_key, scores_of_sample(run, facts))


def _sum_up(sample: _Sample, sheet: Sheet) -> RunAudit:
    marks = [(sheet.marks.get(key), fact) for key, fact in sample.facts.items()]
    result = audit_of(str(sample.run), [(mark, fact.verdict) for mark, fact in marks])
    if not (sample.scores and result.marked):
        return result
    share, interval = prediction_powered(
        [(sample.scores.of_fact[fact.id], mark == "true") for mark, fact in marks if mark],
        sample.scores.mean_of_run,
    )
    return replace(result, accuracy_with_scores=share, accuracy_with_scores_interval=interval)


def _interview(ask: Person, sheet: Sheet, triples: Mapping[str, Triple]) -> None:
    """A mark is saved at once, unless a program gives them faster than the sheet is written."""
    unmarked = [key for key in triples if not sheet.marks.get(key)]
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
                sheet.save(triples)
                next_save, unsaved = 2 * time.monotonic() - began, False
    finally:
        if unsaved:
            sheet.save(triples)
