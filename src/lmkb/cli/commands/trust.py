"""Commands that say how far a run is to be trusted."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, RunPath, RunPaths, with_options
from lmkb.models.settings import ModelSettings
from lmkb.verification.settings import SourceSettings, VerifySettings


def _against(help: str) -> Any:
    return typer.Option("--against", metavar="SOURCE", help=help)


@with_options(ModelSettings, "model_settings")
@with_options(VerifySettings)
def verify(
    run: RunPath,
    against: Annotated[str, _against("wikidata, wikipedia, search, or a file of trusted triples.")],
    settings: dict[str, Any],
    model_settings: dict[str, Any],
    copy: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="RUN", help="Save the verdicts in this copy."),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Mark facts as supported, contradicted or unknown, and keep the evidence."""
    from lmkb.cli.trust import print_verification

    result = lmkb.verify(run, against, copy, force=force, **settings, **model_settings)
    (output.say_json if json else print_verification)(result)
    if not result.checked:
        raise typer.Exit(1)
    if json:
        return
    if result.output and result.contradicted:
        command = ["facts", result.output, "--verdict", "contradicted"]
        next_step.suggest("read what the source contradicts", *command)
    else:
        next_step.suggest_towards_export(result.output or run)


def audit(
    runs: RunPaths,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The table of marks. By default, RUN.audit.csv here."),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", help="Facts from each run. By default, as in the sheet, or 100."),
    ] = None,
    random_seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Another number draws other facts. By default, as in the sheet, or the number of "
            "corrections, which is 0 at first.",
        ),
    ] = None,
    ask: Annotated[
        bool | None,
        typer.Option(
            "--ask/--no-ask", help="Ask for the missing marks. By default, in a terminal."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Mark a random sample true or false, here or in a spreadsheet. Two runs are compared blind."""
    from lmkb.cli.trust import ask_for_mark, print_audit

    asking = sys.stdin.isatty() and not json if ask is None else ask
    result = lmkb.audit(
        runs,
        sheet=sheet,
        sample=sample,
        random_seed=random_seed,
        ask=ask_for_mark if asking else None,
    )
    (output.say_json if json else print_audit)(result)
    if not json:
        command = ["score", runs[0], "--labels", result.output]
        when = "once they are marked, " if result.left else ""
        next_step.suggest(f"{when}make each score a probability", *command)


@with_options(SourceSettings)
def popularity(
    run: RunPath,
    against: Annotated[str, _against("wikidata, or a table of entities and statement counts.")],
    settings: dict[str, Any],
    only_class: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only entities of this class. Repeatable."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the plot to this HTML file.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Relate the facts per entity to the entity's popularity."""
    from lmkb.cli.trust import print_popularity

    result = lmkb.popularity(
        run, against, only_class=only_class, report=report, force=force, **settings
    )
    (output.say_json if json else print_popularity)(result)
    if not result.found:
        raise typer.Exit(1)
    if not json:
        next_step.suggest("check the facts themselves", "verify", run, "--against", "wikidata")
