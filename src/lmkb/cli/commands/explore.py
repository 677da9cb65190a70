"""Commands that browse and query runs."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Json, RunPath, RunPaths, with_options
from lmkb.cli.tables import TableFormat, chosen_form, print_tables
from lmkb.core.encodings import encoding_of
from lmkb.core.files import read_text
from lmkb.core.names import printable, without_controls
from lmkb.sparql.settings import QuerySettings
from lmkb.web.settings import ServeSettings

if TYPE_CHECKING:
    from lmkb.jobs.query import QueryResult

_QUERY_FILES = (".rq", ".sparql", ".txt")


@with_options(ServeSettings)
def serve(runs: RunPaths, settings: dict[str, Any]) -> None:
    """Browse and review runs in the explorer, with a SPARQL endpoint."""
    with lmkb.serve(runs, wait=False, **settings) as explorer:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        output.say(explorer.url)
        output.note(f"Open that address in a browser. SPARQL: {explorer.sparql} (Ctrl-C stops)")
        if not settings.get("edit"):
            output.note(f"Next, see which facts to doubt: {explorer.url}facts?order=worst")
            return explorer.wait()
        output.note(f"Editing is on. Mark a sample at {explorer.url}audit")
        try:
            explorer.wait()
        finally:  # Only a signal ends it.
            next_step.suggest_towards_export(runs[0])


@with_options(QuerySettings)
def query(
    run: RunPath,
    sparql: Annotated[
        str, typer.Argument(metavar="SPARQL", help="A query, its file, or - for standard input.")
    ],
    settings: dict[str, Any],
    format: TableFormat = None,
    json: Json = False,
) -> None:
    """Answer a SPARQL query about a run."""
    form = chosen_form(format, json)
    result = lmkb.query(run, _query_text(sparql), **settings)
    if form == "json":
        output.say_json(result)
    elif result.boolean is not None:
        output.say(_spelt(result.boolean))
    elif form == "csv":
        _print_csv(result)
    elif form == "text" and result.ntriples is not None:
        print(without_controls(result.ntriples), end="")
    else:
        _print_table(result, form, QuerySettings.of(settings).base_iri)
    if result.boolean is None and not result.rows:
        output.note("Nothing matches.")
        next_step.suggest("search for the run's exact names", "serve", run)
    elif form == "text" and result.boolean is None and result.ntriples is None:
        next_step.suggest("follow these names in a browser", "serve", run)


def _query_text(argument: str) -> str:
    if argument == "-":
        data = sys.stdin.buffer.read()
        return data.decode(encoding_of(data), "replace")
    exists = os.path.exists(argument)  # noqa: PTH110  (Path's raises if the text is too long)
    looks_like_file = argument.lower().endswith(_QUERY_FILES) and "{" not in argument
    return read_text(argument) if exists or looks_like_file else argument


def _spelt(value: object) -> str:
    """As SPARQL writes it: truth in lower case, and a number with no separator, as in a year."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _print_csv(result: "QueryResult") -> None:
    from lmkb.formats.tables import TableWriter

    shown = printable if sys.stdout.isatty() else str
    writer = TableWriter(sys.stdout, result.variables)
    for row in result.rows:
        writer.write([None if cell is None else shown(_spelt(cell)) for cell in row.values()])


def _print_table(result: "QueryResult", form: str, base_iri: str) -> None:
    from lmkb.formats.rdf import Vocabulary
    from lmkb.measure.tables import Table

    vocabulary = Vocabulary(base_iri)

    def readable(value: object) -> str | None:
        if isinstance(value, str) and value.startswith(tuple(vocabulary.prefixes.values())):
            named = vocabulary.name_of(value)
            return named[1] if named else vocabulary.short(value)
        return None if value is None else _spelt(value)

    rows = [[*map(readable, row.values())] for row in result.rows]
    if form == "text":
        output.table(rows, result.variables)
    else:
        print_tables([Table("Result", result.variables, rows)], form)
