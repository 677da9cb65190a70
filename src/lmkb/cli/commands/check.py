"""The command that finds conflicts."""

from typing import Any

from lmkb.cli import next_step, output
from lmkb.cli.options import Json, RunPaths, with_options
from lmkb.conflicts.conflict import CheckSettings


@with_options(CheckSettings)
def check(runs: RunPaths, settings: dict[str, Any], json: Json = False) -> None:
    """Find facts that cannot all be true, with no model and no source.

    It finds several values where one is possible, cycles, and dates in an impossible order. Given
    several runs, it also finds where they give rival values.
    """
    from lmkb.cli.conflicts import print_check
    from lmkb.jobs.check import open_check

    with open_check(runs, settings) as found:
        if json:
            output.stream_json("conflicts", found, found.totals)
            return
        print_check(found)
    next_step.suggest_towards_export(*runs)
