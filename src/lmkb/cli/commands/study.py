"""The command that carries out a whole study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step
from lmkb.cli import output as out
from lmkb.cli.options import Json, with_options
from lmkb.cli.tables import print_tables
from lmkb.core.options import flag
from lmkb.core.wording import counted, dollars
from lmkb.models.settings import ModelSettings

if TYPE_CHECKING:
    from lmkb.studies.result import Study

_AGAIN = "give the same command again"
_UNITS = {"max_cost": " USD", "max_total_tokens": "", "max_time": " s"}


@with_options(ModelSettings, defaults=False)
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The study's design, in TOML.")],
    settings: dict[str, Any],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The folder to write, or go on in."),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Check the file and show its runs. Nothing is asked.")
    ] = False,
    no_crawl: Annotated[
        bool, typer.Option("--no-crawl", help="Translate and measure the runs as they stand.")
    ] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask again where a request failed.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Write into a folder that is no study's, and redo runs of another design.",
        ),
    ] = False,
    json: Json = False,
) -> None:
    """Crawl, compare and ensemble many runs under one budget, and write tables and a report.

    The same command goes on after any stop. Model flags override the file's [base] and [budget].

    Example: lmkb study examples/small.toml -o small
    """
    from lmkb.studies.tables import plan_table, tables_of

    try:
        result = lmkb.study(
            file,
            output,
            plan=plan,
            crawl=not no_crawl,
            retry_failed=retry_failed,
            force=force,
            **settings,
        )
    except KeyboardInterrupt:
        out.note(f"Interrupted. To go on, {_AGAIN}.")
        raise
    if json:
        out.say_json(result)
    else:
        print_tables([plan_table(result)] if plan else tables_of(result).values())
        _print_totals(result)
    for gap in result.missing:
        out.warn(gap)
    if advice := _advice(result):
        out.note(advice)
    elif not json:
        _suggest_next(result, file, output)
    found_nothing = not plan and not any(run.triples for run in result.by_run)
    if result.ending == "paused" or found_nothing:
        raise typer.Exit(1)


def _suggest_next(result: "Study", file: Path, folder: Path | None) -> None:
    if result.ending == "planned":
        next_step.suggest("carry it out", "study", file, "-o", folder or file.stem)
    elif found := [run.file for run in result.by_run if run.triples]:
        next_step.suggest_serve(found[0])


def _print_totals(result: "Study") -> None:
    out.say()
    if result.ending == "planned":
        due = counted(sum(not run.complete for run in result.by_run), "run")
        caps = ", ".join(f"{key} {cap:,.10g}{_UNITS[key]}" for key, cap in result.budget.items())
        out.say(f"To crawl: {due}. Budget: {caps or 'none'}.")
    if result.requests:
        tokens = result.input_tokens + result.output_tokens
        used = f"{counted(result.requests, 'request')}, {counted(tokens, 'token')}"
        out.say(f"Spent in all: {used}, cost {dollars(result.cost_usd)}.")
    if result.report:
        out.say(f"The report is {result.report}, beside the tables and the runs.")


def _advice(result: "Study") -> str | None:
    if result.ending == "paused":
        return f"Paused. {result.detail} Then {_AGAIN}."
    if not result.limit:
        return None
    if result.limit == "no_crawl":
        return f"To crawl the rest, {_AGAIN} without --no-crawl."
    higher = "" if result.limit == "max_time" else f" with a higher {flag(result.limit)}"
    return f"Stopped at {result.detail}. To go on, {_AGAIN}{higher}."
