"""Commands that move a knowledge base between formats and languages."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, OutputRun, RunPath, with_options
from lmkb.core.errors import CannotPromise, InputError
from lmkb.core.wording import counted, dollars, listed
from lmkb.formats.options import ExportSettings, ImportSettings
from lmkb.models.settings import ModelSettings

if TYPE_CHECKING:
    from lmkb.jobs.export import Exported


@with_options(ImportSettings)
def import_run(
    source: Annotated[
        Path,
        typer.Argument(metavar="SOURCE", help="A table, RDF, or a published database or folder."),
    ],
    target: OutputRun,
    settings: dict[str, Any],
    force: Force = False,
    json: Json = False,
) -> None:
    """Make a run file from triples in another format."""
    made = lmkb.import_run(source, target, force=force, **settings)
    if json:
        output.say_json(made)
        return
    output.say(
        f"Wrote {made.output}: {counted(made.triples, 'triple')}, "
        f"{counted(made.entities, 'entity', 'entities')}, {counted(made.literals, 'literal')}, "
        f"{counted(made.predicates, 'predicate')}, {counted(made.classes, 'class', 'classes')}."
    )
    for note in made.notes:
        output.say(note)
    next_step.suggest_check(target)


@with_options(ExportSettings)
def export(
    run: RunPath,
    target: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="PATH", help="The file or folder, or - for standard output."
        ),
    ],
    settings: dict[str, Any],
    force: Force = False,
    json: Json = False,
) -> None:
    """Write a run as a table, RDF, a graph, a picture or a static site."""
    if json and target == "-":
        raise InputError("--json and -o - both need standard output: leave one of them out.")
    try:
        made = lmkb.export(run, target, force=force, **settings)
    except CannotPromise as refusal:
        if json:
            output.say_json({"output": None, "triples": 0, "promise": None, **vars(refusal)})
        raise
    if json:
        output.say_json(made)
        return
    _print_export(made)
    if made.output and made.format != "html":
        next_step.suggest_serve(run)


def _print_export(made: "Exported") -> None:
    say = output.say if made.output else output.note
    if made.output:
        size = counted(made.triples, "triple")
        if made.wide:
            size = f"{counted(made.wide.rows, 'row')} of {counted(made.wide.columns, 'column')}"
        output.say(f"Wrote {size} to {made.output} as {made.format}.")
        if (start_page := made.output / "index.html").is_file():
            output.say(f"Open {start_page} in a browser.")
    if made.wide and made.wide.rivals:
        where = listed([f"{name} {n:,}" for name, n in made.wide.rivals_by_predicate.items()])
        say(f"Took the best of rival values in {counted(made.wide.rivals, 'cell')}: {where}.")
    if made.wide and made.wide.lists:
        say(f"These columns list all of a subject's values: {listed(made.wide.lists)}.")
    if made.promise:
        from lmkb.cli.labels import promise_lines

        for line in promise_lines(made.promise):
            say(line)


@with_options(ModelSettings, without=["logprobs", "completion"])
def translate(
    run: RunPath,
    to: Annotated[str, typer.Option(metavar="CODE", help="The language, such as en or pt-BR.")],
    target: OutputRun,
    settings: dict[str, Any],
    force: Force = False,
    json: Json = False,
) -> None:
    """Turn a run's names into another language, keeping the originals.

    If it is stopped, the same command goes on from there.
    """
    try:
        made = lmkb.translate(run, target, to=to, force=force, **settings)
    except KeyboardInterrupt:
        output.note("Interrupted: give the same command to go on.")
        raise
    if json:
        output.say_json(made)
        return
    strings = counted(made.translated + made.untranslated, "string")
    output.say(
        f"Translated {made.translated:,} of {strings} in {counted(made.requests, 'request')} "
        f"(cost: {dollars(made.cost_usd)})."
    )
    if made.output:
        output.say(f"Wrote {counted(made.triples, 'triple')} to {made.output}.")
    if made.collisions:
        output.say(
            f"A number such as (2) keeps {counted(made.collisions, 'name')} apart from others "
            "with the same translation."
        )
    if made.output:
        next_step.suggest_serve(made.output)
