"""The commands that propose a schema, and that write a run in one."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, OutputRun, RunPath
from lmkb.core.wording import counted, listed

if TYPE_CHECKING:
    from lmkb.jobs.conform import Conformation

_LISTED = 10


def schema(
    run: RunPath,
    file: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, and do not print it."),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Propose a schema for a run, for you to edit. It needs no model.

    The schema has the run's main classes, and its main predicates with their synonyms, inverses
    and types, and whether they take one value.
    """
    result = lmkb.schema(run, file, force=force)
    if json:
        output.say_json(result)
    elif file:
        classes = counted(len(result.classes), "class", "classes")
        output.say(f"Wrote {classes} and {counted(len(result.predicates), 'predicate')} to {file}.")
        output.say(f"They keep {result.kept:,} of {counted(result.triples, 'fact')}.")
        command = ["conform", run, "--schema", file, "-o", f"{run.stem}.typed.db"]
        next_step.suggest("edit the schema, and write the run in it", *command)
    else:
        for line in result.toml.splitlines():
            output.say(line)
        next_step.suggest("save it, to edit it", "schema", run, "-o", "schema.toml")


def conform(
    run: RunPath,
    schema: Annotated[
        Path, typer.Option(metavar="FILE", help="A schema in TOML, as lmkb schema proposes one.")
    ],
    target: OutputRun,
    force: Force = False,
    json: Json = False,
) -> None:
    """Write a run in a schema: its names, its directions and typed values.

    Whatever does not fit is kept as rejected, with its reason.
    """
    result = lmkb.conform(run, target, schema=schema, force=force)
    if json:
        output.say_json(result)
    else:
        _print_summary(result)
        next_step.suggest_check(target)


def _print_summary(result: "Conformation") -> None:
    from lmkb.schemas.outcomes import CAUSES, NOTES

    output.say(f"Kept {result.kept:,} of {counted(result.triples_before, 'fact')}.")
    _print_counts("", ((NOTES[note], count) for note, count in result.notes.items()))
    reasons = ((CAUSES[cause], count) for cause, count in result.reasons.items())
    _print_counts(f"Rejected {result.rejected:,}:", reasons)
    _print_counts("The largest predicates left out:", result.predicates_left_out.items())
    _print_counts("The largest classes left out:", result.classes_left_out.items())
    output.say()
    if unused := [name for name, wordings in result.wordings.items() if not wordings]:
        output.say(f"No fact fits {listed(unused, _LISTED)}.")
    if (repeats := result.kept - result.triples) > 0:
        output.say(f"Merged {counted(repeats, 'kept fact')} with another that now reads the same.")
    output.say(f"Wrote {counted(result.triples, 'triple')} to {result.output}.")


def _print_counts(title: str, counts: Iterable[tuple[str, int]]) -> None:
    rows = [(count, what) for what, count in counts if count][:_LISTED]
    if rows and title:
        output.say()
        output.heading(title)
    output.table(rows, indent=2)
