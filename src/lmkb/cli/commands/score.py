"""The command that gives each fact a score."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, RunPath, with_options
from lmkb.models.settings import ModelSettings


@with_options(ModelSettings, defaults=False)
def score(
    run: RunPath,
    settings: dict[str, Any],
    peer: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="RUN",
            help="Another run on the same subjects, best from another model. Repeatable.",
        ),
    ] = None,
    reask: Annotated[
        bool,
        typer.Option(
            "--reask",
            help="Put each question again in other words. By default, to the run's own model.",
        ),
    ] = False,
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A marked audit sheet, or a table like it. It makes each score a probability.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the reliability plot to this HTML file."),
    ] = None,
    copy: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="RUN", help="Save the scores in this copy."),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Give each fact one score, from peers, second answers and all that the run knows."""
    from lmkb.cli.scores import print_scoring

    result = lmkb.score(
        run,
        copy,
        peer=peer or (),
        reask=reask,
        labels=labels,
        report=report,
        force=force,
        **settings,
    )
    (output.say_json if json else print_scoring)(result)
    if report:
        output.note(f"Wrote the report {report}.")
    if not json:
        next_step.suggest_towards_export(result.output or run)
