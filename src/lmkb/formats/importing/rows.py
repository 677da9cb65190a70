"""Tables with a triple in each row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.progress import counting, step
from lmkb.core.records import ANNOTATIONS, Claim
from lmkb.formats.exporting.selection import DESCRIPTIONS
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.options import UnclearInput
from lmkb.formats.rdf.vocabulary import wikidata_item
from lmkb.formats.registry import TableReader
from lmkb.formats.tables import Column, Row, read_table
from lmkb.formats.tables.columns import LABEL, key_of
from lmkb.formats.tables.lists import is_list, names_in
from lmkb.store import importing

TRIPLE_COLUMNS = (
    Column(
        "subject",
        *("s", "subj", "sub", "subject label", "subject name", "subject entity", "head", "h"),
        *("head entity", "head name", "entity1", "e1", "node1", "source", "src", "from", "start"),
        *("entity", "item label", "item", "sub label", "subjekt", "sujet", "sujeto", "soggetto"),
    ),
    Column(
        "predicate",
        *("p", "pred", "predicate label", "predicate name", "relation", "r", "rel"),
        *("relationship", "relation name", "relation label", "relation type", "property label"),
        *("property", "prop", "attribute", "edge", "verb", "label", "type"),
        *("predicate id", "relation id", "property id"),
        *("prädikat", "predicat", "predicado", "predicato"),
    ),
    Column(
        "object",
        *("o", "obj", "object label", "object name", "object entity", "object entities", "tail"),
        *("t", "tail entity", "tail name", "entity2", "e2", "node2", "target", "dst", "to", "end"),
        *(
            "destination",
            "value label",
            "value",
            "obj label",
            "objekt",
            "objet",
            "objeto",
            "oggetto",
        ),
    ),
)
EXTRA_COLUMNS = tuple(
    Column(name, required=False, positional=False)
    for name in ("object_type", *ANNOTATIONS, *DESCRIPTIONS.values())
)
"""What comes back from an export with provenance."""

_ONE_RELATION_COLUMNS = (
    TRIPLE_COLUMNS[0],
    TRIPLE_COLUMNS[2],
    Column("predicate", "relation", required=False, positional=False),
)
_SAMPLE_ROWS = 1000
_REMEMBERED_LABELS = 50_000
_EDGE_DIRECTIONS = {"directed", "undirected", "mixed"}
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


def read_rows(file: Path, target: ImportTarget, reader: TableReader) -> None:
    """Read a table of any format, and note the rows that deserve a look."""
    table = _Table(target)
    with step(f"Reading {target.source.name}", unit="rows") as advance:
        rows = counting(_triple_rows(file, target, reader), advance)
        importing.load_facts(target.run, table.facts(rows))
    table.finish()


class _Table:
    """Stores what a table's rows say about names, and counts the rows that deserve a remark."""

    def __init__(self, target: ImportTarget) -> None:
        self._target = target
        self._incomplete, self._invisible, self._unread = _RowCount(), _RowCount(), _RowCount()
        self._is_labelled = False
        self._add_label = lru_cache(_REMEMBERED_LABELS)(target.add_label)
        self._add_description = lru_cache(_REMEMBERED_LABELS)(target.add_description)

    def facts(self, rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
        """Each row as `load_facts` takes it."""
        id_of = self._target.id_of
        for row in rows:
            if not row.exact:
                subject, predicate, value = row["subject"], row["predicate"], row["object"]
                if not (subject and predicate and value):
                    self._incomplete.add(row)
                    continue
                if not (text := subject + predicate + value).isascii() and _INVISIBLE.search(text):
                    self._invisible.add(row)
            if row.ids or row.aliases:
                _add_names(self._target, row)
            triple = id_of(row["subject"]), id_of(row["predicate"]), id_of(row["object"])
            yield triple if len(row) == len(triple) else triple + self._read_extras(row)

    def _read_extras(self, row: Row) -> tuple[object, ...]:
        """Label the row's object, describe its names, and give its annotations if it has any."""
        for part, column in DESCRIPTIONS.items():
            if description := row.get(column):
                self._add_description(row[part], description)
        if (is_entity := _LABELS.get(row.get("object_type", "").lower())) is not None:
            self._is_labelled = True
            self._add_label(row["object"], is_entity=is_entity)
        values = _annotations_in(row)
        if None in values.values():
            self._unread.add(row)
        return tuple(map(values.get, ANNOTATIONS)) if values else ()

    def finish(self) -> None:
        """Write the remarks, and label the names that the table did not."""
        target, name = self._target, self._target.source.name
        if self._incomplete.count:
            target.notes.append(
                f"Left out {self._incomplete} of {name} for lack of a subject, predicate or "
                "object: fill the cells, or give lmkb import --predicate NAME, or --raw to keep "
                "them empty."
            )
            if not target.run.count("triples"):
                raise InputError(target.notes[-1])
        if self._invisible.count:
            target.notes.append(
                f"A no-break or zero-width space is kept in {self._invisible} of {name}: "
                "a name with one differs from the same name without."
            )
        if self._unread.count:
            expected = "; ".join(f"{key} takes {x.kind.expected}" for key, x in ANNOTATIONS.items())
            target.notes.append(f"Ignored a cell in {self._unread} of {name}: {expected}.")
        if self._is_labelled:
            importing.label_by_position(target.run)
        else:
            target.label_by_position()


def _triple_rows(file: Path, target: ImportTarget, reader: TableReader) -> Iterator[Row]:
    """A row for each triple, with its predicate."""
    settings = target.settings
    columns = _ONE_RELATION_COLUMNS if settings.predicate else TRIPLE_COLUMNS
    rows = read_table(file, columns + EXTRA_COLUMNS, settings, target.notes.append, reader)
    if (top := list(islice(rows, _SAMPLE_ROWS))) and not settings.columns:
        _check_columns(top, target)
    for row in chain(top, rows):
        if settings.predicate and (settings.columns or not row.get("predicate")):
            row["predicate"] = settings.predicate
        if "[" in (cell := row["object"]) and _lists_objects(row):
            for value, *aliases in names_in(cell) or [[""]]:
                part = Row(row | {"object": value}, row.line, row.exact, row.headings)
                part.ids, part.aliases = row.ids, {"object": aliases}
                yield part
        else:
            yield row


def _lists_objects(row: Row) -> bool:
    """Under a heading in the singular, brackets may be part of what a model said."""
    if row.exact or not is_list(row["object"]):
        return False
    return key_of(row.headings.get("object", "")).endswith("s")


def _check_columns(top: list[Row], target: ImportTarget) -> None:
    """Judge by the first rows whether the columns hold what they were taken for."""
    name, headings = target.source.name, top[-1].headings
    predicates, objects = ({row.get(key, "") for row in top} for key in ("predicate", "object"))
    is_type = key_of(headings.get("predicate", "")) == "type"
    if is_type and {each.lower() for each in predicates} <= _EDGE_DIRECTIONS:
        raise UnclearInput(
            f"In {target.source} the column {headings['predicate']!r} gives the direction of "
            "an edge, which is no predicate",
            "add a column named predicate",
            "--predicate NAME, or the right --columns S,P,O",
        )
    if not headings and len(predicates) > 2 * len(objects) and len(predicates) > 3:
        target.notes.append(
            f"The third column of {name} looks like the relation, since it has far fewer "
            "different values than the second: if it is, give lmkb import --columns 1,3,2."
        )
    if labels := [heading for key, heading in headings.items() if key.endswith(LABEL)]:
        target.notes.append(
            f"The names in {name} are taken from {', '.join(labels)}: for other columns, give "
            "lmkb import --columns."
        )
    if target.settings.predicate and all(predicates):
        target.notes.append(f"--predicate has no effect, since {name} names its predicates.")


def _add_names(target: ImportTarget, row: Row) -> None:
    """Keep namesakes apart by their ids, and store the aliases and links that a row gives."""
    for role in ("subject", "object"):
        if id := row.ids.get(role):
            row[role] = target.distinct(row[role], id)
            if item := wikidata_item(id):
                target.add_link(row[role], item)
        for alias in row.aliases.get(role, ()):
            if alias and alias != row[role]:
                target.add_alias(row[role], alias)


def add_row(target: ImportTarget, row: Mapping[str, str]) -> None:
    """Add one row as a fact."""
    target.add_fact(Claim(row["subject"], row["predicate"], row["object"]), **_annotations_in(row))


def _annotations_in(row: Mapping[str, str]) -> dict[str, Any]:
    """Those that the row gives. A cell that cannot be read gives None."""
    return {name: each.parse(row[name]) for name, each in ANNOTATIONS.items() if row.get(name)}
