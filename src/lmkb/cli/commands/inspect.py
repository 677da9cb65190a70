"""Commands that look at one run."""

from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Json, RunPath, with_options
from lmkb.core.filters import FactFilter


def info(run: RunPath, json: Json = False) -> None:
    """Show a run's counts, layers, usage and ending."""
    from lmkb.cli.summary import print_info

    result = lmkb.info(run)
    if json:
        output.say_json(result)
    else:
        print_info(result)
        next_step.suggest_towards_export(run)


@with_options(FactFilter, "filters", without=["max_depth", "class_"])
def show(
    run: RunPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="An entity, alias or literal.")],
    filters: dict[str, Any],
    limit: Annotated[int, typer.Option(metavar="N", help="The most incoming facts.")] = 50,
    json: Json = False,
) -> None:
    """Show an entity's facts, the facts that point to it, and its path from the seed."""
    from lmkb.cli.profile import print_profile

    profile = lmkb.show(run, name, limit=limit, **filters)
    if json:
        output.say_json(profile)
    else:
        print_profile(profile, filtered=bool(filters))
        next_step.suggest_serve(run)
