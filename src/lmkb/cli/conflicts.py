"""Conflicts, for a person."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lmkb.cli import output
from lmkb.conflicts.conflict import Conflict
from lmkb.core.wording import counted, listed

if TYPE_CHECKING:
    from lmkb.jobs.check import Check

_MOST_FACTS = 12
_KINDS = {
    "several_values": "with several values",
    "cycle": "in a cycle",
    "date_order": "in the order of dates",
    "rival_values": "between the runs",
    "wrong_type": "of the wrong type",
}


def print_check(check: "Check") -> None:
    """Print each conflict as it is found, and then their number."""
    from lmkb.measure.inputs import short_names

    paths = [run.path for run in check.runs]
    names = dict(zip(map(str, paths), short_names(paths), strict=True))
    shown = 0
    for conflict in check:
        print_conflict(conflict, names if len(paths) > 1 else {})
        output.say()
        shown += 1
    totals = check.totals()
    among = f"among {counted(totals['checked'], 'fact')}"
    if not totals["total"]:
        output.say(f"No conflicts {among}. That does not show that they are true.")
        return
    kinds = ", ".join(f"{n:,} {_KINDS[kind]}" for kind, n in totals["kinds"].items() if n)
    output.say(f"{counted(totals['total'], 'conflict')} {among}: {kinds}.")
    if shown < totals["total"]:
        output.say(f"--limit left out {totals['total'] - shown:,}.")


def print_conflict(conflict: Conflict, run_names: Mapping[str, str], indent: int = 0) -> None:
    """Print the reason, and below it each triple with those of the named runs that hold it."""
    holders: dict[tuple[str, str, str], list[str]] = {}
    for fact in conflict.facts:
        runs = holders.setdefault((fact.subject, fact.predicate, fact.object), [])
        if run_names:
            runs.append(run_names[fact.run])
    output.say(" " * indent + conflict.reason)
    rows = [(*triple, listed(runs)) for triple, runs in holders.items()]
    output.table(rows[:_MOST_FACTS], indent=indent + 4)
    if (more := len(rows) - _MOST_FACTS) > 0:
        output.say(" " * (indent + 4) + f"and {more:,} more, which --json lists")
