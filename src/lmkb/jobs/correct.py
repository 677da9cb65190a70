"""Add a fact, remove one or ban a name, for good or until it is undone."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lmkb.conflicts.search import known_to_take_one
from lmkb.core.corrections import Correction
from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, paths_of
from lmkb.core.names import canonical
from lmkb.corrections.applying import apply, check_compatible
from lmkb.corrections.doubts import warn_of_doubts
from lmkb.corrections.matching import check_found, check_made, in_runs_words
from lmkb.corrections.table import (
    SUFFIXES,
    Given,
    named_corrections,
    read_corrections,
    write_corrections,
)
from lmkb.store.corrections.editing import edit
from lmkb.store.corrections.pruning import Change
from lmkb.store.corrections.reading import all_corrections, count_pruned, is_inherited
from lmkb.store.files import read_run, write_run
from lmkb.store.run import Run
from lmkb.store.summary import count_frontier

log = logging.getLogger(__name__)

Triples = Sequence[str] | Iterable[Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Corrected:
    """What `lmkb correct` reports. The fields are its JSON keys."""

    corrections: list[Correction]
    """All that the run now has."""
    made: list[Correction]
    undone: list[Correction]
    facts_out: int
    """The facts that have just left the knowledge base."""
    entities_out: int
    waiting_out: int
    """Those of `entities_out` that were on the frontier."""
    facts_in: int
    entities_in: int
    pruned_facts: int
    """All that the file holds outside the knowledge base because of corrections."""
    pruned_entities: int
    triples: int
    frontier: int
    """The entities and unlabelled objects that `resume` would go on with."""
    output: Path | None
    """The table that the corrections were written to."""


def correct(
    run: PathLike,
    file: PathLike | None = None,
    *,
    add: Triples = (),
    remove: Triples = (),
    ban: str | Iterable[str] = (),
    note: str | None = None,
    undo: bool = False,
    output: PathLike | None = None,
    force: bool = False,
) -> Corrected:
    """Make all of the corrections in a run file, or none. Without any, list those that it has.

    `add` and `remove` take a triple or several, `ban` a name or several, and `file` a table.
    `undo` takes back those that are named. `output` takes the run's corrections as that table.
    """
    remark = None if note is None else canonical(str(note)) or None
    given = [
        *named_corrections("add", add, remark),
        *named_corrections("remove", remove, remark),
        *named_corrections("ban", ban, remark),
    ]
    if remark and not given:
        raise InputError("--note goes with --add, --remove or --ban: give one, or leave it out.")
    if undo and not given and file is None:
        raise InputError("--undo needs what to take back: give --add, --remove, --ban or a table.")
    path = Path(run).expanduser()
    table = None if output is None else _check_table(output, [path, *paths_of(file or ())], force)
    given += [] if file is None else read_corrections(file)
    given = given and _checked(path, given, undo=undo)
    with write_run(path) if given else read_run(path) as opened:
        before, change = all_corrections(opened), Change(0, 0, 0, 0, 0)
        if given:
            change = _take_back(opened, given) if undo else apply(opened, given)
        after = all_corrections(opened)
        made = _without(after, before)
        if added := [each.triple() for each in made if each.action == "add"]:
            warn_of_doubts(opened, added, known_to_take_one(opened))
        if opened.meta.labels and after != before:
            log.info("A promise of precision holds only for the facts as they were labelled.")
        if table:
            write_corrections(table, after)
        pruned_facts, pruned_entities = count_pruned(opened)
        return Corrected(
            corrections=after,
            made=made,
            undone=_without(before, after),
            **change._asdict(),
            pruned_facts=pruned_facts,
            pruned_entities=pruned_entities,
            triples=opened.count("triples"),
            frontier=count_frontier(opened) if opened.can_resume else 0,
            output=table,
        )


def _check_table(output: PathLike, inputs: list[Path], force: bool) -> Path:
    if Path(output).suffix.lower() not in SUFFIXES:
        raise InputError(
            f"-o takes the table of corrections, while the run is changed in place: "
            f"name a .csv or .tsv file, not {output}."
        )
    return check_output(output, force=force, sources=inputs)


def _checked(path: Path, typed: list[Given], *, undo: bool) -> list[Given]:
    """The corrections in the run's words. This only reads, so a refusal leaves every byte."""
    with read_run(path) as run:
        made = set(all_corrections(run))
        given = [Given(x if x in made else in_runs_words(run, x), place) for x, place in typed]
        if undo:
            check_made(run, given)
        else:
            check_compatible(run, given)
            check_found(run, given)
    if not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only: correct a copy of it.")
    return given


def _take_back(run: Run, given: list[Given]) -> Change:
    named = list(dict.fromkeys(each.correction for each in given))
    if any(each.action != "add" and is_inherited(run, each) for each in named):
        log.warning(
            f"{run.path} lacks what corrections took out of the run that it was made from: "
            "undo them there, and make this run again."
        )
    return edit(run, undo=named)


def _without(corrections: list[Correction], others: list[Correction]) -> list[Correction]:
    left_out = set(others)
    return [each for each in corrections if each not in left_out]
