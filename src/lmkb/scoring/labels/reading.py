"""Reading a file of labels, and finding its rows among a run's facts."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.records import Triple
from lmkb.core.wording import counted
from lmkb.formats.tables import Column, read_table
from lmkb.store.corrections.reading import is_pruned_fact
from lmkb.store.run import Run
from lmkb.verification.audit.sheet import Mark, RowId, key_of, mark_in, read_id
from lmkb.verification.sample import sample_of

log = logging.getLogger(__name__)

_COLUMNS = (
    *map(Column, Triple._fields),
    Column("mark", "label"),
    Column("id", required=False, positional=False),
)
_MOST_REPLACED = 0.1
"""The share of a sheet's sample that may have given way to other facts since it was drawn."""


class _LabelRow(NamedTuple):
    """A row of the file, before its fact is looked for."""

    line: int
    triple: Triple
    id: RowId | None
    mark: Mark | None


@dataclass(frozen=True)
class Labels:
    """What a file says about a run's facts."""

    path: Path
    marks: dict[int, Mark]
    """By the fact's number."""
    ignored: list[Mark]
    """The marks of the rows that are not facts of the run, or not of its sample."""
    removed: int = 0
    """How many of those rows are facts that corrections have taken out."""


def read_labels(path: Path, run: Run) -> Labels:
    """A row of an audit's sheet is known by its id, and any other by its triple."""
    rows = [
        _LabelRow(
            row.line,
            Triple(*(row[name] for name in Triple._fields)),
            read_id(row.get("id", "")),
            mark_in(path, row),
        )
        for row in read_table(path, _COLUMNS)
    ]
    if not any(row.mark for row in rows):
        raise InputError(f"{path} has no marks: write true, false or unverifiable under mark.")
    drawn = _drawn_facts(path, run, [row.id for row in rows if row.id])
    marks: dict[int, Mark] = {}
    ignored: list[Mark] = []
    ignored_lines = []
    for line, triple, row_id, mark in rows:
        if not mark:
            continue
        fact = drawn.get((row_id.random_seed, row_id.key)) if row_id else _number_of(triple, run)
        if fact is None:
            ignored.append(mark)
            ignored_lines.append(line)
        elif marks.setdefault(fact, mark) != mark:
            raise InputError(
                f"Line {line} of {path} gives a fact a second, different mark: keep one."
            )
    if not marks:
        raise InputError(
            f"No marked row of {path} is a fact of {run.path}: give the labels of this run, "
            "for which lmkb audit draws a sheet."
        )
    if ignored:
        log.warning(
            f"Ignored {counted(len(ignored), 'marked row')} of {path} for not being among the "
            f"facts of {run.path}, or of its sample. The first is on line {ignored_lines[0]}: "
            "if it should count, give it the run's own spelling."
        )
    if unmarked := sum(not row.mark for row in rows):
        log.warning(
            f"{path} has {counted(unmarked, 'row')} without a mark. Mark a fact unverifiable "
            "rather than skip it, or the labels will flatter the run."
        )
    removed = sum(is_pruned_fact(run, row.triple) for row in rows if row.mark)
    return Labels(path, marks, ignored, removed)


def _number_of(triple: Triple, run: Run) -> int | None:
    found = run.facts(subject=triple.subject, predicate=triple.predicate, object=triple.object)
    return next((fact.id for fact in list(found) if not fact.correction), None)


def _drawn_facts(path: Path, run: Run, ids: Sequence[RowId]) -> dict[tuple[int, str], int]:
    """Draw the run's sample again, for the number of each fact by its random seed and key.

    In a sheet of two runs, the other's rows must not count even where this run has them too:
    facts that both runs have are more often true than the rest.
    """
    drawn: dict[tuple[int, str], int] = {}
    for seed in {each.random_seed for each in ids}:
        of_seed = [each for each in ids if each.random_seed == seed]
        sample = sample_of(run, max(each.size for each in of_seed), seed)
        facts = {key_of(fact.triple, seed): fact.id for fact in sample}
        _check_same_sample(path, run, {each.key for each in of_seed}, set(facts))
        drawn |= {(seed, key): fact for key, fact in facts.items()}
    return drawn


def _check_same_sample(path: Path, run: Run, in_sheet: set[str], drawn: set[str]) -> None:
    """A sheet may lack rows, or have another run's. Where it does both, the run has changed."""
    replaced = min(len(in_sheet - drawn), len(drawn - in_sheet))
    if replaced > _MOST_REPLACED * len(in_sheet):
        raise InputError(
            f"{path} is no random sample of {run.path} as it is now, but of another run or an "
            "earlier state: draw a new sheet with lmkb audit --sheet."
        )
