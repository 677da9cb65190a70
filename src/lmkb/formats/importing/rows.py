"""Tables with a triple in each row."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.progress import step
from lmkb.core.records import ANNOTATIONS, Claim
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
    Column(name, required=False, positional=False) for name in ("object_type", *ANNOTATIONS)
)
"""What comes back from an export with provenance."""

_ONE_RELATION_COLUMNS = (
    TRIPLE_COLUMNS[0],
    TRIPLE_COLUMNS[2],
    Column("predicate", "relation", required=False, positional=False),
)
_SAMPLE_ROWS = 1000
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
    name = target.source.name
    incomplete, invisible, unread = _RowCount(), _RowCount(), _RowCount()
    labelled = False
    with step(f"Reading {name}", unit="rows") as advance:
        for row in _triple_rows(file, target, reader):
            advance(1)
            names = row["subject"], row["predicate"], row["object"]
            if not row.exact and not all(names):
                incomplete.add(row)
                continue
            if not row.exact and _INVISIBLE.search("".join(names)):
                invisible.add(row)
            _add_names(target, row)
            if not add_row(target, row):
                unread.add(row)
            if (is_entity := _LABELS.get(row.get("object_type", "").lower())) is not None:
                labelled = True
                target.add_label(row["object"], is_entity=is_entity)
    if incomplete.count:
        target.notes.append(
            f"Left out {incomplete} of {name} for lack of a subject, predicate or object: "
            "fill the cells, or give lmkb import --predicate NAME, or --raw to keep them empty."
        )
        if not next(target.run.facts(limit=1), None):
            raise InputError(target.notes[-1])
    if invisible.count:
        target.notes.append(
            f"A no-break or zero-width space is kept in {invisible} of {name}: "
            "a name with one differs from the same name without."
        )
    if unread.count:
        expected = "; ".join(f"{key} takes {x.kind.expected}" for key, x in ANNOTATIONS.items())
        target.notes.append(f"Ignored a cell in {unread} of {name}: {expected}.")
    if labelled:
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
        # Under a heading in the singular, brackets may be part of what a model said.
        if not row.exact and is_list(row["object"]) and _has_plural_heading(row):
            for value, *aliases in names_in(row["object"]) or [[""]]:
                part = Row(row | {"object": value}, row.line, row.exact, row.headings)
                part.ids, part.aliases = row.ids, {"object": aliases}
                yield part
        else:
            yield row


def _has_plural_heading(row: Row) -> bool:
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


def add_row(target: ImportTarget, row: Mapping[str, str]) -> bool:
    """Add a row as a fact, and say whether each of its figures could be read."""
    values = {name: each.parse(row[name]) for name, each in ANNOTATIONS.items() if row.get(name)}
    target.add_fact(Claim(row["subject"], row["predicate"], row["object"]), **values)
    return None not in values.values()
