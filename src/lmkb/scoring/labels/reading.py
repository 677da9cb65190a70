"""Reading a file of labels, and finding its rows among a run's facts."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.records import Fact, Triple
from lmkb.core.wording import counted
from lmkb.formats.tables import Column, read_table
from lmkb.store.corrections.reading import is_ruled_out
from lmkb.store.run import Run
from lmkb.verification.audit.sheet import Mark, RowId, key_of, mark_in, read_id
from lmkb.verification.sample import sample_of

log = logging.getLogger(__name__)

NEW_SAMPLE = "mark a new sample, from lmkb audit with another --sheet and --random-seed"
"""With the old seed, it would draw again those of the old sample that were left in the run."""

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


class Sample(NamedTuple):
    """The facts that an audit draws from the run as it is now."""

    random_seed: int
    facts: dict[str, Fact]
    """By their keys in the sheet."""
    replaced: int
    """The rows of the sheet that have given way to other facts."""


@dataclass(frozen=True)
class Labels:
    """What a file says about a run's facts."""

    path: Path
    marks: dict[int, Mark]
    """By the fact's number."""
    ignored: list[Mark]
    """The marks of the rows that are not facts of the run, or not of its sample."""
    removed: int
    """How many of those rows are not marked true, and were taken out by corrections."""
    unmarked: int
    """The facts of the sample that have no mark."""
    samples: list[Sample]
    """One for each random seed in an audit's sheet, and none for another table."""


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
    samples = _draw_again(path, run, [row.id for row in rows if row.id])
    drawn = {
        (sample.random_seed, key): fact.id
        for sample in samples
        for key, fact in sample.facts.items()
    }
    sampled = set(drawn.values())
    marks: dict[int, Mark] = {}
    ignored: list[_LabelRow] = []
    for row in rows:
        fact = (
            drawn.get((row.id.random_seed, row.id.key)) if row.id else _number_of(row.triple, run)
        )
        if fact is None:
            if row.mark:
                ignored.append(row)
            continue
        sampled.add(fact)
        if row.mark and marks.setdefault(fact, row.mark) != row.mark:
            raise InputError(
                f"Line {row.line} of {path} gives a fact a second, different mark: keep one."
            )
    if not marks:
        raise InputError(
            f"No marked row of {path} is a fact of {run.path}: give the labels of this run, "
            "for which lmkb audit draws a sheet."
        )
    if ignored:
        log.warning(
            f"Ignored {counted(len(ignored), 'marked row')} of {path} for not being among the "
            f"facts of {run.path}, or of its sample. The first is on line {ignored[0].line}: "
            "if it should count, give it the run's own spelling."
        )
    return Labels(
        path=path,
        marks=marks,
        ignored=[row.mark for row in ignored if row.mark],
        removed=sum(row.mark != "true" and is_ruled_out(run, row.triple) for row in ignored),
        unmarked=len(sampled) - len(marks),
        samples=samples,
    )


def _number_of(triple: Triple, run: Run) -> int | None:
    found = run.facts(subject=triple.subject, predicate=triple.predicate, object=triple.object)
    return next((fact.id for fact in list(found) if not fact.correction), None)


def _draw_again(path: Path, run: Run, ids: Sequence[RowId]) -> list[Sample]:
    """The run's own sample for each random seed among the ids.

    In a sheet of two runs, the other's rows must not count even where this run has them too:
    facts that both runs have are more often true than the rest.
    """
    samples = []
    for seed in sorted({each.random_seed for each in ids}):
        of_seed = [each for each in ids if each.random_seed == seed]
        drawn = sample_of(run, max(each.size for each in of_seed), seed)
        facts = {key_of(fact.triple, seed): fact for fact in drawn}
        in_sheet = {each.key for each in of_seed}
        # A sheet may lack rows, or have another run's. Where it does both, the run has changed.
        replaced = min(len(in_sheet - facts.keys()), len(facts.keys() - in_sheet))
        if replaced > _MOST_REPLACED * len(in_sheet):
            raise InputError(
                f"{path} is no random sample of {run.path} as it is now, but of another run or an "
                f"earlier state: {NEW_SAMPLE}."
            )
        samples.append(Sample(seed, facts, replaced))
    return samples
