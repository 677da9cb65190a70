"""The command that corrects a run."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json
from lmkb.core.corrections import Correction
from lmkb.core.wording import counted

if TYPE_CHECKING:
    from lmkb.jobs.correct import Corrected

_MOST_NAMED = 10


def correct(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run file. It is changed in place.")],
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE", help="A table of action, subject, predicate, object and note."
        ),
    ] = None,
    add: Annotated[
        list[Any] | None, typer.Option(metavar="S P O", help="Add this fact. Repeatable.")
    ] = None,
    remove: Annotated[
        list[Any] | None, typer.Option(metavar="S P O", help="Remove this fact. Repeatable.")
    ] = None,
    ban: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep out every fact with this name. Repeatable."),
    ] = None,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The reason for these corrections.")
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the corrections that are named.")
    ] = False,
    table: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the run's corrections to this table."
        ),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Add a fact, remove one or ban a name, or list a run's corrections.

    Example: lmkb correct curie.db --remove "Marie Curie" birthPlace Paris
    """
    result = lmkb.correct(
        run,
        file,
        add=add or (),
        remove=remove or (),
        ban=ban or (),
        note=note,
        undo=undo,
        output=table,
        force=force,
    )
    if json:
        output.say_json(result)
        return
    if file or add or remove or ban:
        _print_change(result)
    elif not table:
        _print_list(result)
    if result.output:
        output.say(f"Wrote {counted(len(result.corrections), 'correction')} to {result.output}.")
    if result.frontier and (result.facts_in or result.entities_in):
        next_step.suggest("ask about the entities that wait", "resume", run)
    else:
        next_step.suggest_towards_export(run)


def _amount(facts: int, entities: int) -> str:
    return f"{counted(facts, 'fact')} and {counted(entities, 'entity', 'entities')}"


def _print_change(result: "Corrected") -> None:
    for verb, corrections in (("Undid", result.undone), ("Made", result.made)):
        if len(corrections) > _MOST_NAMED:
            output.say(f"{verb} {len(corrections):,} corrections.")
        else:
            for each in corrections:
                output.say(f"{verb} {each}.")
    if not result.made and not result.undone:
        output.say("There is no new correction.")
    if result.facts_out or result.entities_out:
        waiting = (
            f", {result.waiting_out:,} of them from the frontier" if result.waiting_out else ""
        )
        output.say(f"Taken out: {_amount(result.facts_out, result.entities_out)}{waiting}.")
    if result.facts_in or result.entities_in:
        output.say(f"Put in: {_amount(result.facts_in, result.entities_in)}.")
    totals = counted(result.triples, "fact"), counted(len(result.corrections), "correction")
    output.say(f"The run has {totals[0]} and {totals[1]}.")


def _print_list(result: "Corrected") -> None:
    if not result.corrections:
        output.say("The run has no corrections.")
        return
    output.table(map(astuple, result.corrections), [each.name for each in fields(Correction)])
    output.say()
    output.say(f"They keep out {_amount(result.pruned_facts, result.pruned_entities)}.")
