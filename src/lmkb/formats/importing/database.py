"""SQLite files in the layout of miniGPTKB: its run databases, and its released knowledge bases."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.names import storable
from lmkb.core.records import Claim, Entity, State, Triple
from lmkb.formats.importing.rows import EXTRA_COLUMNS, add_row
from lmkb.formats.importing.target import ImportTarget
from lmkb.store import importing

_MAX_UNASKED_SHARE = 0.01
"""The authors' crawler can end by itself and leave this share of entities unasked."""


class _Database:
    """Another program's database, which may lack any table or column."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        db.text_factory = lambda data: storable(data.decode(errors="replace"))
        db.execute("PRAGMA trusted_schema = OFF")

    def columns(self, table: str) -> set[str]:
        """Views are not looked at: a stranger's view may never end."""
        query = """SELECT lower(c.name) FROM sqlite_master t, pragma_table_info(t.name) c
                   WHERE t.type = 'table' AND lower(t.name) = ?"""
        return {name for (name,) in self.db.execute(query, (table,))}

    def rows(self, table: str, *wanted: str) -> Iterator[tuple[Any, ...]]:
        """A table's values as text, with None for a column that it lacks."""
        if not (present := self.columns(table)):
            return iter(())
        cells = [f"CAST({name} AS TEXT)" if name in present else "NULL" for name in wanted]
        return self.db.execute(f"SELECT {', '.join(cells)} FROM {table} NOT INDEXED")


def read_database(file: Path, target: ImportTarget) -> None:
    """Read a table of triples, and those of nodes and predicates if it has them."""
    access = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{access}", uri=True)) as db:
            _read(_Database(db), target)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise InputError(f"{target.source} is damaged ({error}): restore it from a copy.") from None


def _read(db: _Database, target: ImportTarget) -> None:
    tables = [name for name in ("triple", "triples") if db.columns(name) >= set(Triple._fields)]
    if not tables:
        raise InputError(
            f"{target.source} is not a run, and has no table triple(subject, predicate, object): "
            "export its triples as CSV."
        )
    labelled = db.columns("node") >= {"name", "type"}
    if labelled:
        _read_nodes(db, target)
    if "creating_batch_id" in db.columns(tables[0]) and "batch_id" in db.columns("node"):
        _read_crawled_triples(db, tables[0], target)
    else:
        names = [*Triple._fields, *(column.name for column in EXTRA_COLUMNS)]
        for row in db.rows(tables[0], *names):
            add_row(target, {name: cell or "" for name, cell in zip(names, row, strict=True)})
    if not labelled:
        target.label_by_position()
    _read_predicates(db, target)


def _read_nodes(db: _Database, target: ImportTarget) -> None:
    crawled = "batch_id" in db.columns("node")
    failures = dict(db.rows("failedsubject", "name", "error"))
    seeds, states = [], Counter[State]()
    for name, kind, parent, level, batch in db.rows(
        "node", "name", "type", "first_parent", "bfs_level", "batch_id"
    ):
        if kind == "literal":
            target.add_literal(name or "")
        elif kind == "instance":
            depth = int(level) if level and level.isdecimal() else None
            state: State = "waiting" if crawled and batch is None else "empty"
            state = "failed" if name in failures else state
            parent = None if depth == 0 else parent
            target.add_entity(Entity(name or "", depth, parent, state, failures.get(name)))
            states[state] += 1
            if depth == 0:
                seeds.append(name)
    target.run.meta = replace(target.run.meta, seeds=seeds)
    if (waiting := states["waiting"]) > states.total() * _MAX_UNASKED_SHARE:
        target.run.meta = replace(
            target.run.meta, ending="interrupted", detail=f"{waiting:,} entities were never asked"
        )


def _read_crawled_triples(db: _Database, table: str, target: ImportTarget) -> None:
    """Where a batch asked about one subject alone, its triples lead to the subject as asked."""
    query = "SELECT batch_id, name FROM node GROUP BY 1 HAVING count(*) = 1 AND type = 'instance'"
    asked = {} if _names_differ(db) else dict(db.db.execute(query))
    for subject, predicate, value, batch in db.rows(table, *Triple._fields, "creating_batch_id"):
        target.add_fact(Claim(subject or "", predicate or "", value or ""), asked=asked.get(batch))


def _names_differ(db: _Database) -> bool:
    """The authors translated the tables of nodes and predicates, and left the triples alone."""
    listed = {name for (name,) in db.rows("predicate", "name")}
    used = {name for (name,) in db.rows("triple", "predicate")}
    return bool(listed) and len(used - listed) * 2 > len(used)


def _read_predicates(db: _Database, target: ImportTarget) -> None:
    listed = [name for (name,) in db.rows("predicate", "name") if name is not None]
    for name in listed:
        target.add_predicate(name)
    if _names_differ(db):
        target.run.commit()
        importing.list_only(target.run, listed)
        target.run.meta = replace(target.run.meta, language="en")
        target.notes.append(
            f"In {target.source.name} only the lists of entities, literals and predicates are "
            "translated: its triples and classes keep their original language."
        )
