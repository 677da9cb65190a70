"""Commands that look at one run."""

from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli import output
from lmkb.cli.options import Json, RunPath, with_options
from lmkb.core.filters import FactFilter


def info(run: RunPath, json: Json = False) -> None:
    """Show a run's counts, layers, usage and ending."""
    from lmkb.cli.summary import print_info

    (output.say_json if json else print_info)(lmkb.info(run))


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
