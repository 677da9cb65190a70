"""Printing tables of figures in the form that the user chose."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from lmkb.cli import output
from lmkb.core.errors import InputError
from lmkb.core.options import Kind, choice, read

if TYPE_CHECKING:
    from lmkb.measure.tables import Table

_FORMS = choice("text", "json", "csv", "markdown", "latex")

TableFormat = Annotated[
    str | None,
    typer.Option(
        "--format", metavar=_FORMS.metavar, help="The form of the tables.  [default: text]"
    ),
]


def chosen_form(form: str | None, json: bool, forms: Kind = _FORMS) -> str:
    """The form that --format and --json choose together."""
    if form is None:
        return "json" if json else "text"
    chosen: str = read("format", forms, form)
    if json and chosen != "json":
        raise InputError(f"--json and --format {chosen} disagree: leave one of them out.")
    return chosen


def print_tables(tables: Iterable["Table"], form: str = "text") -> None:
    """Print tables of figures on standard output."""
    from lmkb.measure.tables import RENDERERS, csv_line

    for number, table in enumerate(listed := list(tables)):
        if number:
            output.say()
        if form == "text":
            output.heading(table.title)
            output.table(table.cells(), table.header)
            if table.caveat:
                output.say(table.caveat)
            continue
        if form == "csv" and len(listed) > 1:
            sys.stdout.write(csv_line(table.title))
        sys.stdout.write(RENDERERS[form](table))
