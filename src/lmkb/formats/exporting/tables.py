"""Exports that are tables."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from typing import TextIO, get_args

from lmkb.core.errors import needs_extra
from lmkb.core.iterables import batched
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.tables import TableWriter
from lmkb.formats.tables.records import EXACT
from lmkb.formats.tables.writing import needs_protection
from lmkb.store import exporting
from lmkb.store.writer import insertion

_ROWS_IN_A_GROUP, _CELLS_IN_A_GROUP = 20_000, 1_000_000
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_NODE_TYPES = {True: "instance", False: "literal", None: "undefined"}
_SQL_TYPES: dict[type, str] = {int: "INTEGER", float: "REAL"}


def write_csv(selection: Selection, file: TextIO, separator: str = ",") -> None:
    """Write a header and then the rows."""
    raw = selection.settings.raw
    writer = TableWriter(file, list(selection.columns), separator=separator, raw=raw)
    if selection.extra_columns or selection.settings.wide:
        for row in selection.rows():
            writer.write(row)
    else:
        writer.write_texts(selection.rows())


write_tsv = partial(write_csv, separator="\t")


def write_jsonl(selection: Selection, file: TextIO) -> None:
    """Write a JSON object on a line for each row."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for row in selection.rows(flat=False):
        record = dict(zip(selection.columns, row, strict=True))
        if not selection.settings.wide and needs_protection(row[:3]):
            record[EXACT] = True
        file.write(_LINE_BREAKS.sub(lambda x: f"\\u{ord(x[0]):04x}", encode(record)) + "\n")


def write_parquet(selection: Selection, path: Path) -> None:
    """Write a typed table, a group of rows at a time."""
    with needs_extra("parquet", "Writing Parquet"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        list: pa.list_(pa.string()),
    }
    fields = {
        name: pa.list_(types[inner[0]]) if (inner := get_args(kind)) else types[kind]
        for name, kind in selection.columns.items()
    }
    if "originals" in selection.extra_columns:
        fields["originals"] = pa.list_(types[list])
    schema, rows = pa.schema(fields, metadata={EXACT: "true"}), selection.rows(flat=False)
    size = min(_ROWS_IN_A_GROUP, _CELLS_IN_A_GROUP // len(fields) + 1)
    with ParquetWriter(path, schema, compression="zstd") as file:
        for group in batched(rows, size):
            file.write_table(pa.table([*map(list, zip(*group, strict=True))], schema=schema))


def write_sqlite(selection: Selection, path: Path) -> None:
    """The layout in which miniGPTKB's knowledge bases were released."""
    run, where = selection.run, selection.settings
    columns = [f"{name} {_SQL_TYPES.get(kind, 'TEXT')}" for name, kind in selection.columns.items()]
    names, places = ", ".join(selection.columns), ", ".join("?" * len(columns))
    of_nodes = ["name", "type", *selection.node_columns]
    nodes = (
        (node.name, _NODE_TYPES[node.is_entity], *selection.node_values(node))
        for node in exporting.nodes(run, where)
    )
    predicates = zip(exporting.predicates(run, where))
    try:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(
                f"""PRAGMA journal_mode = OFF;
                    CREATE TABLE triple ({", ".join(columns)});
                    CREATE TABLE node ({", ".join(f"{name} TEXT" for name in of_nodes)});
                    CREATE TABLE predicate (name TEXT);"""
            )
            db.executemany(f"INSERT INTO triple ({names}) VALUES ({places})", selection.rows())
            db.executemany(insertion("node", *of_nodes), nodes)
            db.executemany("INSERT INTO predicate (name) VALUES (?)", predicates)
            db.commit()
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error)) from None  # Such as a full disk: whole_file explains it.
