"""Tables with a triple in each row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.progress import step
from lmkb.core.records import ANNOTATIONS, Claim
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.tables import Column, Row, read_table
from lmkb.store import importing

TRIPLE_COLUMNS = (
    Column(
        "subject",
        *("s", "subj", "sub", "subject label", "subject name", "subject entity", "head", "h"),
        *("head entity", "head name", "entity1", "e1", "node1", "source", "src", "from", "start"),
        *("entity", "item label", "item", "subjekt", "sujet", "sujeto", "soggetto"),
    ),
    Column(
        "predicate",
        *("p", "pred", "predicate label", "predicate name", "relation", "r", "rel"),
        *("relationship", "relation name", "relation label", "relation type", "property label"),
        *("property", "prop", "attribute", "edge", "verb", "label", "type"),
        *("prädikat", "predicat", "predicado", "predicato"),
    ),
    Column(
        "object",
        *("o", "obj", "object label", "object name", "object entity", "object entities", "tail"),
        *("t", "tail entity", "tail name", "entity2", "e2", "node2", "target", "dst", "to", "end"),
        *("destination", "value label", "value", "objekt", "objet", "objeto", "oggetto"),
    ),
)
EXTRA_COLUMNS = tuple(
    Column(name, required=False, positional=False) for name in ("object_type", *ANNOTATIONS)
)
"""What comes back from an export with provenance."""

_LABELS = {"entity": True, "literal": False}
_INVISIBLE = re.compile("[\xa0\u200b\u2060\ufeff]")


@dataclass
class _RowCount:
    """Rows that deserve a remark."""

    count: int = 0
    first: int = 0

    def add(self, row: Row) -> None:
        """Count one more row."""
        self.count += 1
        self.first = self.first or row.line

    def __str__(self) -> str:
        if self.count == 1:
            return f"row {self.first}"
        return f"{self.count:,} rows from row {self.first} on"


def read_rows(file: Path, target: ImportTarget) -> None:
    """Read a table of any format, and note the rows that deserve a look."""
    name, layout = target.source.name, target.settings
    incomplete, invisible, unread = _RowCount(), _RowCount(), _RowCount()
    labelled = False
    with step(f"Reading {name}", unit="rows") as advance:
        for row in read_table(file, TRIPLE_COLUMNS + EXTRA_COLUMNS, layout, target.notes.append):
            advance(1)
            names = row["subject"], row["predicate"], row["object"]
            if not row.exact and not all(names):
                incomplete.add(row)
                continue
            if not row.exact and _INVISIBLE.search("".join(names)):
                invisible.add(row)
            if not add_row(target, row):
                unread.add(row)
            if (is_entity := _LABELS.get(row.get("object_type", "").lower())) is not None:
                labelled = True
                target.add_label(row["object"], is_entity=is_entity)
    if incomplete.count:
        target.notes.append(
            f"Left out {incomplete} of {name} for lack of a subject, predicate or object: "
            "fill the cells, or keep them empty with lmkb import --raw."
        )
        if not next(target.run.facts(limit=1), None):
            raise InputError(target.notes[-1])
    if invisible.count:
        target.notes.append(
            f"A no-break or zero-width space is kept in {invisible} of {name}: "
            "a name with one differs from the same name without."
        )
    if unread.count:
        given = [column for column in ANNOTATIONS if column in row]
        expected = "; ".join(f"{each} takes {ANNOTATIONS[each].kind.expected}" for each in given)
        target.notes.append(f"Ignored a {' or '.join(given)} in {unread} of {name}: {expected}.")
    if labelled:
        importing.label_by_position(target.run)
    else:
        target.label_by_position()


def add_row(target: ImportTarget, row: Mapping[str, str]) -> bool:
    """Add a row as a fact, and say whether each of its figures could be read."""
    values = {name: each.parse(row[name]) for name, each in ANNOTATIONS.items() if row.get(name)}
    target.add_fact(Claim(row["subject"], row["predicate"], row["object"]), **values)
    return None not in values.values()
