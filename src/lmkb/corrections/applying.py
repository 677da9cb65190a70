"""Adding corrections to those that a run has, by command or for a crawl."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lmkb.core.corrections import Correction, contradictions
from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.wording import counted
from lmkb.corrections.matching import applies_to
from lmkb.corrections.table import Given, check_consistent, read_corrections
from lmkb.store.corrections.editing import edit
from lmkb.store.corrections.pruning import Change
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.run import Run

log = logging.getLogger(__name__)


def check_compatible(run: Run, given: Sequence[Given]) -> None:
    """Refuse corrections that cannot stand together, or with those that the run has."""
    check_consistent(given)
    new, replaced = [each.correction for each in given], set(_replaced(run, given))
    standing = [*(each for each in all_corrections(run) if each not in replaced), *new]
    for added, ban in contradictions(standing):
        old, now = (ban, added) if added in new else (added, ban)
        raise InputError(
            f"{run.path} has {old}, which contradicts {now}: "
            "take that back first with lmkb correct --undo."
        )
    _check_a_seed_is_left(run.meta.seeds, standing)


def apply(run: Run, given: Sequence[Given]) -> Change:
    """Make corrections. To add a fact takes back its removal, and the other way round."""
    check_compatible(run, given)
    return edit(run, make=[each.correction for each in given], undo=_replaced(run, given))


def for_crawl(file: PathLike | None, seeds: Sequence[str] = ()) -> list[Given]:
    """A table's corrections, checked as far as can be before a run exists."""
    given = read_corrections(file) if file else []
    check_consistent(given)
    _check_a_seed_is_left(seeds, [each.correction for each in given])
    return given


def apply_to_crawl(run: Run, given: Sequence[Given]) -> None:
    """Make corrections whose names the crawl may find only later."""
    if given and (gone := apply(run, given).facts_out):
        log.info(f"The corrections took out {counted(gone, 'fact')}.")


def warn_of_unused(run: Run, given: Sequence[Given]) -> None:
    """After a crawl, point out the corrections that met nothing, since they may be misspelt."""
    unused = [each for each in given if not _was_met(run, each.correction)]
    if unused:
        log.warning(
            f"The crawl has not met the names of {counted(len(unused), 'correction')}, such as "
            f"{unused[0].correction}{unused[0].place}: check the spelling."
        )


def _was_met(run: Run, correction: Correction) -> bool:
    if correction.action == "add":
        return run.entity(correction.subject) is not None
    return applies_to(run, correction)


def _replaced(run: Run, given: Sequence[Given]) -> list[Correction]:
    opposites = {
        replace(each, action="remove" if each.action == "add" else "add")
        for each, _ in given
        if each.action != "ban"
    }
    return [each for each in all_corrections(run) if each in opposites]


def _check_a_seed_is_left(seeds: Sequence[str], corrections: Sequence[Correction]) -> None:
    banned = {each.subject for each in corrections if each.action == "ban"}
    if seeds and banned.issuperset(seeds):
        raise InputError(
            f"A ban of {seeds[-1]!r} leaves no seed, and so nothing that the seeds led to: "
            "remove single facts, or crawl from another seed."
        )
