"""The folders that miniGPTKB's script for local models writes."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import read_text
from lmkb.core.names import storable
from lmkb.core.records import Claim, Entity
from lmkb.formats.importing.rows import TRIPLE_COLUMNS
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.options import Layout
from lmkb.formats.tables import Column, Row, read_table

_TRIPLES, _ASKED, _WAITING = "triples.jsonl", "processedSubjects.json", "subjectQueue.json"


def read_folder(folder: Path, target: ImportTarget) -> None:
    """Read the triples, and the lists of subjects that were asked and that still wait."""
    if not any((folder / name).is_file() for name in (_TRIPLES, _ASKED, _WAITING)):
        raise InputError(
            f"{folder} is a folder without {_TRIPLES} or {_WAITING}: give a file inside it."
        )
    asked = dict.fromkeys(_names(folder / _ASKED))
    waiting = {name: None for name in _names(folder / _WAITING) if name not in asked}
    for name in asked:
        target.add_label(name, is_entity=True)
    for name in waiting:
        target.add_entity(Entity(name, None))
    for row in _rows(folder / "notNE.jsonl", Column("text")):
        target.add_literal(row["text"])
    for row in _rows(folder / _TRIPLES, *TRIPLE_COLUMNS):
        target.add_fact(Claim(row["subject"], row["predicate"], row["object"]))
    target.ending_known = bool(asked or waiting)
    if not asked and not waiting:
        target.label_by_position()
    target.trace_depths(list(asked)[:1])
    if waiting:
        target.run.meta = replace(
            target.run.meta, ending="interrupted", detail=f"{len(waiting):,} entities still wait"
        )
    if not (folder / _TRIPLES).is_file():
        target.notes.append(f"{folder} has no {_TRIPLES}, so the run holds entities only.")
    if dropped := sum(1 for _ in _rows(folder / "batchResultParseErrors.jsonl", Column("line"))):
        target.notes.append(
            f"The script that wrote {folder} could not parse {dropped:,} of the model's replies, "
            "whose facts are missing."
        )


def _rows(file: Path, *columns: Column) -> Iterator[Row]:
    return read_table(file, columns, Layout(raw=True)) if file.is_file() else iter(())


def _names(file: Path) -> list[str]:
    try:
        names = json.loads(read_text(file), parse_int=str, parse_float=str) if file.exists() else []
    except (ValueError, RecursionError):
        names = None
    if not isinstance(names, list):
        raise InputError(f"{file} is not a JSON list of names: restore it from a copy.")
    return [storable(name if isinstance(name, str) else json.dumps(name)) for name in names]
