"""The command that lists facts."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from lmkb.cli import next_step, output
from lmkb.cli.options import Json, RunPath, with_options
from lmkb.cli.tables import chosen_form
from lmkb.core.filters import FactQuery
from lmkb.core.options import choice
from lmkb.core.records import ANNOTATIONS, Triple
from lmkb.core.wording import counted

if TYPE_CHECKING:
    from lmkb.store.listing import Listing

_FORMS = choice("text", "csv", "json")


@with_options(FactQuery, "filters")
def facts(
    run: RunPath,
    filters: dict[str, Any],
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar=_FORMS.metavar, help="The form of the list.  [default: text]"
        ),
    ] = None,
    json: Json = False,
) -> None:
    """List the facts that pass some filters, best first where there are scores."""
    from lmkb.jobs.facts import open_listing

    form = chosen_form(form, json, _FORMS)
    with open_listing(run, filters) as listing:
        if form == "json":
            output.stream_json("facts", listing, lambda: {"total": listing.total()})
        elif form == "csv":
            _print_csv(listing)
        else:
            _print_table(listing)
            next_step.suggest_serve(run)


def _print_csv(listing: "Listing") -> None:
    from lmkb.formats.exporting import standard_output
    from lmkb.formats.tables import TableWriter

    columns = [*Triple._fields, *ANNOTATIONS]
    writer = TableWriter(standard_output(), columns)
    for fact in listing:
        writer.write([getattr(fact, name) for name in columns])


def _print_table(listing: "Listing") -> None:
    total, columns = listing.total(), [*Triple._fields, *listing.annotations()]
    if not total:
        output.note("No fact passes the filters.")
        return
    shown = output.table(([getattr(fact, name) for name in columns] for fact in listing), columns)
    part = f"{shown:,} of " if shown < total else ""
    output.note(f"{part}{counted(total, 'fact')}.")
