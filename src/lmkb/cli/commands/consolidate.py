"""The command that merges names."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, RunPaths, with_options
from lmkb.core.wording import counted, dollars
from lmkb.models.settings import ModelSettings


@with_options(ModelSettings, without=["logprobs", "completion"])
def consolidate(
    runs: RunPaths,
    folder: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Where the new runs and merges.csv go."),
    ],
    settings: dict[str, Any],
    decisions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of your own that forces or forbids merges."),
    ] = None,
    doubtful: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the doubtful pairs here, for you to decide."),
    ] = None,
    lexical: Annotated[
        bool, typer.Option("--lexical", help="Merge spellings only, with no embedding model.")
    ] = False,
    taxonomy: Annotated[
        bool, typer.Option("--taxonomy", help="Arrange the classes in a hierarchy.")
    ] = False,
    judge: Annotated[
        bool, typer.Option("--judge", help="Let a model decide doubtful pairs, as --model does.")
    ] = False,
    force: Force = False,
    json: Json = False,
) -> None:
    """Give each thing one name across runs, and write a new run for each."""
    result = lmkb.consolidate(
        runs,
        folder,
        decisions=decisions,
        doubtful=doubtful,
        lexical=lexical,
        taxonomy=taxonomy,
        judge=judge,
        force=force,
        **settings,
    )
    if json:
        output.say_json(result)
        return
    output.table(result.merged.items(), header=["Category", "Names merged"])
    output.say()
    output.say(f"Triples: {result.triples_before:,} before, {result.triples:,} after.")
    if taxonomy:
        output.say(f"Taxonomy: {counted(result.subclasses, 'class', 'classes')} with a parent.")
    if result.doubtful:
        where = f"listed in {doubtful}" if doubtful else "--doubtful FILE lists them"
        output.say(f"Left apart: {counted(result.doubtful, 'doubtful pair')} ({where}).")
    if result.requests:
        cost = dollars(result.cost_usd)
        output.say(f"Model: {counted(result.requests, 'request')}, cost {cost}.")
    output.say(f"Wrote {counted(len(result.runs), 'run')} and merges.csv to {folder}.")
    if len(result.runs) > 1:
        command = ["ensemble", *result.runs, "-o", folder / "ensemble.db"]
        next_step.suggest("keep the facts that the runs agree on", *command)
    else:
        next_step.suggest_check(result.runs[0])
