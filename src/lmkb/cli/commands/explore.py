"""Commands that browse and query runs."""

import re
import signal
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import output
from lmkb.cli.options import Json, RunPath, RunPaths, with_options
from lmkb.core.errors import InputError
from lmkb.core.files import read_text
from lmkb.core.names import printable
from lmkb.web.settings import QuerySettings, ServeSettings

if TYPE_CHECKING:
    from lmkb.jobs.query import QueryResult

_QUERY_FILES = (".rq", ".sparql", ".txt")
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def register(app: typer.Typer) -> None:
    app.command()(serve)
    app.command()(query)


@with_options(ServeSettings)
def serve(runs: RunPaths, settings: dict[str, Any]) -> None:
    """Browse runs in a read-only explorer, with a SPARQL endpoint."""
    with lmkb.serve(runs, wait=False, **settings) as explorer:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        output.say(explorer.url)
        output.note(f"Open that address in a browser. SPARQL: {explorer.sparql} (Ctrl-C stops)")
        explorer.wait()


@with_options(QuerySettings)
def query(
    run: RunPath,
    sparql: Annotated[
        str, typer.Argument(metavar="SPARQL", help="A query, a .rq file, or - for standard input.")
    ],
    settings: dict[str, Any],
    csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")] = False,
    json: Json = False,
) -> None:
    """Answer a SPARQL query about a run."""
    if csv and json:
        raise InputError("--csv and --json exclude each other: give one.")
    result = lmkb.query(run, _query_text(sparql), **settings)
    if json:
        output.say_json(result)
    elif result.boolean is not None:
        output.say(str(result.boolean).lower())
    elif csv:
        _print_csv(result)
    elif result.ntriples is not None:
        _print_ntriples(result.ntriples)
    else:
        _print_table(result, QuerySettings.of(settings).base_iri)


def _query_text(argument: str) -> str:
    if argument == "-":
        return sys.stdin.buffer.read().decode("utf-8", "replace")
    is_file = argument.lower().endswith(_QUERY_FILES) and "{" not in argument
    return read_text(argument) if is_file else argument


def _print_csv(result: "QueryResult") -> None:
    from lmkb.formats.tables import TableWriter

    writer = TableWriter(sys.stdout, result.variables)
    for row in result.rows:
        cells = list(row.values())
        if sys.stdout.isatty():
            cells = [printable(cell) if isinstance(cell, str) else cell for cell in cells]
        writer.write(cells)


def _print_ntriples(text: str) -> None:
    # What a terminal would obey is escaped in RDF's own way, so that the lines stay valid.
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04X}", text), end="")


def _print_table(result: "QueryResult", base_iri: str) -> None:
    from lmkb.formats.rdf import Vocabulary

    vocabulary = Vocabulary(base_iri)

    def readable(value: object) -> object:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str) and value.startswith(tuple(vocabulary.prefixes.values())):
            named = vocabulary.name_of(value)
            return named[1] if named else vocabulary.short(value)
        # A year is a number too, and takes no separator.
        return value if value is None else str(value)

    output.table(([*map(readable, row.values())] for row in result.rows), result.variables)
    if not result.rows:
        output.note("Nothing matches.")
