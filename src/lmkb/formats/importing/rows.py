"""Tables with a triple in each row."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from lmkb.core.progress import step
from lmkb.core.records import Claim, Verdict
from lmkb.formats.importing.target import Target
from lmkb.formats.tables import Column, read_table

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
    Column(name, required=False, positional=False)
    for name in ("object_type", "support", "confidence", "verdict")
)
"""What comes back from an export with provenance."""

_LABELS = {"entity": True, "literal": False}
_VERDICTS: dict[str, Verdict] = {verdict: verdict for verdict in get_args(Verdict)}
_RELEASED = "*GPTKB.csv"
"""The names of miniGPTKB's released files, whose rows are kept as they are."""


def read_rows(file: Path, target: Target) -> None:
    layout = replace(target.settings, raw=target.settings.raw or target.source.match(_RELEASED))
    labelled, incomplete, first_incomplete = False, 0, 0
    with step(f"Reading {target.source.name}", unit="rows") as advance:
        for row in read_table(file, TRIPLE_COLUMNS + EXTRA_COLUMNS, layout, target.notes.append):
            advance(1)
            if not row.exact and not (row["subject"] and row["predicate"] and row["object"]):
                incomplete += 1
                first_incomplete = first_incomplete or row.line
                continue
            add_row(target, row)
            if (is_entity := _LABELS.get(row.get("object_type", ""))) is not None:
                labelled = True
                target.add_label(row["object"], is_entity=is_entity)
    if labelled:
        target.label_the_rest()
    else:
        target.label_by_position()
    if incomplete:
        target.notes.append(
            f"Left out {incomplete:,} of the rows of {target.source.name} (first, row "
            f"{first_incomplete}) for lack of a subject, predicate or object: lmkb import --raw "
            "keeps them."
        )


def add_row(target: Target, row: Mapping[str, str]) -> None:
    support = _number(row.get("support"), 10**9)
    claim = Claim(
        row["subject"],
        row["predicate"],
        row["object"],
        support=int(support) if support and support.is_integer() else None,
        confidence=_number(row.get("confidence"), 1),
    )
    target.add_fact(claim, verdict=_VERDICTS.get(row.get("verdict", "")))


def _number(cell: str | None, most: float) -> float | None:
    """Another program's column of the same name may hold anything, and is then ignored."""
    try:
        number = float(cell.replace(",", ".")) if cell else math.nan
    except ValueError:
        return None
    return number if 0 <= number <= most else None
