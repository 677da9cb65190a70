"""SQLite files: miniGPTKB's run databases and knowledge bases, or any table of triples."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from lmkb.core.records import Claim, Entity, State, Triple
from lmkb.core.wording import listed
from lmkb.formats.importing.rows import EXTRA_COLUMNS, add_row, read_rows
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.registry import TableReader
from lmkb.formats.tables.sqlite import Database, open_database
from lmkb.store import importing

_MAX_UNASKED_SHARE = 0.01
"""The authors' crawler can end by itself and leave this share of entities unasked."""
_ANY_TABLE = TableReader("lmkb.formats.tables.sqlite:read_sqlite")


def read_database(file: Path, target: ImportTarget) -> None:
    """Read a table of triples, and in miniGPTKB's layout those of nodes and predicates too."""
    settings = target.settings
    with open_database(file) as db:
        fitting = [name for name in db.tables if db.columns(name) >= set(Triple._fields)]
        usual = [settings.table.lower()] if settings.table else ["triple", "triples"]
        table = min((name for name in fitting if name.lower() in usual), key=len, default="")
        if table.lower() not in ("triple", "triples") or settings.columns or settings.predicate:
            read_rows(file, target, _ANY_TABLE)
            return
        _read_minigptkb(db, table, target)
    if len(fitting) > 1 and not settings.table:
        target.notes.append(
            f"Of the tables of triples in {target.source.name} ({listed(fitting)}), only "
            f"{table!r} is read: give lmkb import --table for another."
        )


def _read_minigptkb(db: Database, table: str, target: ImportTarget) -> None:
    labelled = db.columns("node") >= {"name", "type"}
    if labelled:
        _read_nodes(db, target)
    if "creating_batch_id" in db.columns(table) and "batch_id" in db.columns("node"):
        _read_crawled_triples(db, table, target)
    else:
        names = [*Triple._fields, *(column.name for column in EXTRA_COLUMNS)]
        for row in db.rows(table, *names):
            add_row(target, {name: cell or "" for name, cell in zip(names, row, strict=True)})
    if not labelled:
        target.label_by_position()
    _read_predicates(db, target)


def _read_nodes(db: Database, target: ImportTarget) -> None:
    target.ending_known = crawled = "batch_id" in db.columns("node")
    failures = dict(db.rows("failedsubject", "name", "error"))
    seeds, states = [], Counter[State]()
    for name, kind, parent, level, batch, description in db.rows(
        "node", "name", "type", "first_parent", "bfs_level", "batch_id", "description"
    ):
        if kind == "literal":
            target.add_literal(name or "")
        elif kind == "instance":
            depth = int(level) if level and level.isdecimal() else None
            state: State = "waiting" if crawled and batch is None else "empty"
            state = "failed" if name in failures else state
            parent = None if depth == 0 else parent
            reason = failures.get(name)
            target.add_entity(Entity(name or "", depth, parent, state, reason, None, description))
            states[state] += 1
            if depth == 0:
                seeds.append(name)
    target.run.meta = replace(target.run.meta, seeds=seeds)
    if (waiting := states["waiting"]) > states.total() * _MAX_UNASKED_SHARE:
        target.run.meta = replace(
            target.run.meta, ending="interrupted", detail=f"{waiting:,} entities were never asked"
        )


def _read_crawled_triples(db: Database, table: str, target: ImportTarget) -> None:
    """Where a batch asked about one subject alone, its triples lead to the subject as asked."""
    query = "SELECT batch_id, name FROM node GROUP BY 1 HAVING count(*) = 1 AND type = 'instance'"
    asked = {} if _names_differ(db) else dict(db.db.execute(query))
    for subject, predicate, value, batch in db.rows(table, *Triple._fields, "creating_batch_id"):
        target.add_fact(Claim(subject or "", predicate or "", value or ""), asked=asked.get(batch))


def _names_differ(db: Database) -> bool:
    """The authors translated the tables of nodes and predicates, and left the triples alone."""
    known = {name for (name,) in db.rows("predicate", "name")}
    used = {name for (name,) in db.rows("triple", "predicate")}
    return bool(known) and len(used - known) * 2 > len(used)


def _read_predicates(db: Database, target: ImportTarget) -> None:
    names = [name for (name,) in db.rows("predicate", "name") if name is not None]
    for name in names:
        target.add_predicate(name)
    if _names_differ(db):
        target.run.commit()
        importing.list_only(target.run, names)
        target.run.meta = replace(target.run.meta, language="en")
        target.notes.append(
            f"In {target.source.name} only the lists of entities, literals and predicates are "
            "translated: its triples and classes keep their original language."
        )
