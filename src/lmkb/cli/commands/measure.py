"""Commands that set runs against each other."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, OutputRun, RunPaths, with_options
from lmkb.cli.tables import TableFormat, chosen_form, print_tables
from lmkb.core.wording import counted
from lmkb.measure.settings import SimilaritySettings
from lmkb.verification.settings import SourceSettings

if TYPE_CHECKING:
    from lmkb.jobs.ensemble import Ensemble

_LISTED = 20


@with_options(SourceSettings, "source")
@with_options(SimilaritySettings)
def compare(
    runs: RunPaths,
    settings: dict[str, Any],
    source: dict[str, Any],
    pairwise: Annotated[
        bool, typer.Option("--pairwise", help="Add each run's yield, and each pair's figures.")
    ] = False,
    forecast: Annotated[
        bool,
        typer.Option("--forecast", help="Print the forecast in CSV, Markdown or LaTeX too."),
    ] = False,
    popularity: Annotated[
        str | None,
        typer.Option(
            metavar="wikidata|TABLE",
            help="Add the figures by popularity, fetched or from a table of names and counts.",
        ),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report with plots.")
    ] = None,
    force: Force = False,
    format: TableFormat = None,
    json: Json = False,
) -> None:
    """Measure how far runs agree, and forecast what more runs would add."""
    from lmkb.measure import tabulate

    form = chosen_form(format, json)
    result = lmkb.compare(
        runs, popularity=popularity, report=report, force=force, **settings, **source
    )
    if form == "json":
        output.say_json(result)
    else:
        tables = [tabulate.summary_table(result)]
        if forecast or form == "text":
            tables.append(tabulate.forecast_table(result))
        if result.popularity:
            tables.append(tabulate.popularity_table(result))
        if pairwise:
            tables += [tabulate.yields_table(result), *tabulate.pairwise_tables(result)]
        print_tables(tables, form)
    if report:
        output.note(f"Wrote the report {report}.")
    if form == "text":
        _suggest_ensemble(runs)


def _suggest_ensemble(runs: list[Path]) -> None:
    next_step.suggest("keep the facts that they agree on", "ensemble", *runs, "-o", "ensemble.db")


def diff(
    runs: RunPaths,
    entity: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Set one entity's triples side by side, in any runs."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help=f"List all in text, not just the first {_LISTED}.")
    ] = False,
    format: TableFormat = None,
    json: Json = False,
) -> None:
    """Say why an entity is in one run and not in the other."""
    from lmkb.measure import tabulate

    form = chosen_form(format, json)
    result = lmkb.diff(runs, entity=entity)
    if form == "json":
        output.say_json(result)
        return
    limit = _LISTED if form == "text" and not everything else None
    caveat = tabulate.caveat_of(result)
    tables = [tabulate.absences_table(side, caveat, limit) for side in result.only if side.absences]
    if about := result.about:
        title = f"Triples about {about.entity} that runs share"
        tables.append(tabulate.matrix_table(title, result.runs, about.shared_matrix, caveat))
        tables.append(tabulate.held_table(about, result.runs, caveat, limit))
    else:
        tables.insert(0, tabulate.reasons_table(result.only, caveat))
    print_tables(tables, form)
    if form == "text":
        _suggest_ensemble(runs)


@with_options(SimilaritySettings)
def ensemble(
    runs: RunPaths,
    target: OutputRun,
    settings: dict[str, Any],
    k: Annotated[
        int | None,
        typer.Option(
            "-k",
            "--k",
            metavar="K",
            help="The votes that a triple needs. By default, the elbow, or 2 for up to three runs.",
        ),
    ] = None,
    consolidate: Annotated[
        bool, typer.Option("--consolidate", help="Merge spellings first, so as not to split votes.")
    ] = False,
    stability: Annotated[
        bool, typer.Option("--stability", help="Also compare the ensembles of disjoint groups.")
    ] = False,
    group_size: Annotated[
        int | None, typer.Option(metavar="N", help="The runs in each such group. By default, K.")
    ] = None,
    force: Force = False,
    format: TableFormat = None,
    json: Json = False,
) -> None:
    """Write a run of the triples that at least K runs agree on."""
    form = chosen_form(format, json)
    result = lmkb.ensemble(
        runs,
        target,
        k=k,
        consolidate=consolidate,
        stability=stability,
        group_size=group_size,
        force=force,
        **settings,
    )
    if form == "json":
        output.say_json(result)
    else:
        _print_ensemble(result, form)
    if not result.triples:
        raise typer.Exit(1)
    if form == "text":
        next_step.suggest_check(target)


def _print_ensemble(result: "Ensemble", form: str) -> None:
    from lmkb.measure import tabulate

    tables = [tabulate.curve_table(result.curve, result.k, tabulate.caveat_of(result))]
    if result.stability:
        tables.append(tabulate.stability_table(result.stability))
    print_tables(tables, form)
    (output.say if form == "text" else output.note)(
        f"Wrote {result.output}: {counted(result.triples, 'triple')} "
        f"on {counted(result.entities, 'entity', 'entities')}, with k = {result.k}."
    )
