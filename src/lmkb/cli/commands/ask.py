"""Commands that put a run before a model: one question, or an assistant's tools."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Json, RunPath, RunPaths, with_options
from lmkb.core.records import ANNOTATIONS, Fact, Triple
from lmkb.core.wording import counted, dollars
from lmkb.models.settings import ModelSettings
from lmkb.sparql.settings import QuerySettings

if TYPE_CHECKING:
    from lmkb.jobs.ask import Response


@with_options(ModelSettings, hidden=("logprobs", "completion", "concurrency", "batch", "poll"))
def ask(
    run: RunPath,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In quotes.")],
    settings: dict[str, Any],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="sparql|lookup",
            help="The model writes a query, or chooses among simple ones, which suits small "
            "models. By default, lookup for the embedded model and sparql for any other.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Answer a question from a run alone, with the facts that the answer rests on."""
    response = lmkb.ask(run, question, method=method, **settings)
    if json:
        output.say_json(response)
    else:
        _print(response, run)


def _print(response: "Response", run: Path) -> None:
    for line in response.answer.splitlines():
        output.say(line)
    if response.facts:
        _print_facts(response.facts)
    if response.sparql:
        output.say()
        output.heading("Query" if response.answered else "Last query tried")
        for line in response.sparql.expandtabs(2).splitlines():
            output.say(f"  {line}")
    output.say()
    if response.truncated:
        output.note("There are more rows or facts than these: give the query to lmkb query.")
    if response.requests:
        output.note(
            f"{counted(response.requests, 'new request')}, cost {dollars(response.cost_usd)}."
        )
    if response.facts:
        subject = response.facts[0].subject
        next_step.suggest(f"see all that the run has on {subject}", "show", run, subject)
    else:
        next_step.suggest_serve(run)


def _print_facts(facts: list[Fact]) -> None:
    known = {name for fact in facts for name, _, _ in fact.known()}
    columns = [*Triple._fields, *(name for name in ANNOTATIONS if name in known)]
    output.say()
    output.heading(f"It rests on {counted(len(facts), 'fact')}")
    output.table(([getattr(fact, name) for name in columns] for fact in facts), columns, indent=2)


@with_options(QuerySettings)
def mcp(runs: RunPaths, settings: dict[str, Any]) -> None:
    """Serve runs to an assistant, as read-only MCP tools on standard input and output."""
    if sys.stdin.isatty():
        output.note("Waiting for an MCP client: put this command in its settings. Ctrl-D stops.")
    lmkb.mcp(runs, **settings)
