"""Writing a run in other formats. Each streams, and leaves its output whole or not at all."""

import sqlite3
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TextIO

from lmkb.core.errors import InputError
from lmkb.core.files import whole_file
from lmkb.formats.exporting import graphs, picture, tables
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.rdf import syntax

TEXT_WRITERS: dict[str, Callable[[Selection, TextIO], None]] = {
    "csv": tables.write_csv,
    "tsv": partial(tables.write_csv, separator="\t"),
    "jsonl": tables.write_jsonl,
    "ttl": partial(graphs.write_rdf, syntax=syntax.as_turtle),
    "nt": partial(graphs.write_rdf, syntax=syntax.as_ntriples),
    "jsonld": partial(graphs.write_rdf, syntax=syntax.as_jsonld),
    "graphml": graphs.write_graphml,
    "svg": picture.write_svg,
}
_BINARY_WRITERS = {"parquet": tables.write_parquet, "sqlite": tables.write_sqlite}


def write(selection: Selection, name: str, target: Path | None) -> None:
    """Write the format of this name to a path, or without one to standard output."""
    if target is None:
        TEXT_WRITERS[name](selection, sys.stdout)
    elif name == "neo4j":
        graphs.write_neo4j(selection, target)
    elif name in _BINARY_WRITERS:
        with whole_file(target) as draft:
            try:
                _BINARY_WRITERS[name](selection, draft)
            except sqlite3.OperationalError as error:
                raise InputError(
                    f"Cannot write {target} ({error}): choose another place."
                ) from None
    else:
        with whole_file(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            TEXT_WRITERS[name](selection, file)
