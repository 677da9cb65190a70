"""The table of corrections, in and out, and corrections that are given as arguments."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from lmkb.core.corrections import Action, Correction, contradictions
from lmkb.core.errors import InputError, suggestion
from lmkb.core.files import PathLike
from lmkb.core.names import canonical, storable
from lmkb.formats.tables import Column, Row, read_table, write_table

log = logging.getLogger(__name__)

MOST_CORRECTIONS = 100_000
SUFFIXES = (".csv", ".tsv")

_COLUMNS = (
    Column("action"),
    Column("subject"),
    Column("predicate", "relation", required=False),
    Column("object", "value", required=False),
    Column("note", "comment", "reason", required=False),
)
_ACTIONS: tuple[Action, ...] = get_args(Action)


class Given(NamedTuple):
    """A correction, with where it stands in a table."""

    correction: Correction
    place: str = ""
    """Words that end a message's cause, such as " (row 3 of fixes.csv)"."""


def read_corrections(path: PathLike) -> list[Given]:
    """The rows of a table."""
    given: list[Given] = []
    for row in read_table(path, _COLUMNS):
        if len(given) == MOST_CORRECTIONS:
            raise InputError(f"{path} has over {MOST_CORRECTIONS:,} corrections: split it.")
        place = f"row {row.line} of {path}"
        given.append(Given(_correction_in(row, place), f" ({place})"))
    if not given:
        log.warning(f"{path} holds no corrections.")
    return given


def _correction_in(row: Row, place: str) -> Correction:
    action = row["action"].strip().lower()
    subject, predicate, name = row["subject"], row.get("predicate"), row.get("object")
    note = row.get("note") or None
    if action not in _ACTIONS:
        raise InputError(
            f"The action in {place} is {row['action']!r}; {suggestion(action, _ACTIONS)}"
        )
    if action == "ban":
        if not subject or predicate or name:
            raise InputError(
                f"The ban in {place} must have a subject, and no predicate or object: "
                "to take out one fact, write remove."
            )
        return Correction("ban", subject, note=note)
    if not (subject and predicate and name):
        raise InputError(f"The fact in {place} lacks a subject, predicate or object: fill it in.")
    return Correction(cast(Action, action), subject, predicate, name, note)


def write_corrections(target: Path, corrections: Iterable[Correction]) -> None:
    """Write the table that `read_corrections` reads."""
    write_table(target, [each.name for each in fields(Correction)], map(astuple, corrections))


def named_corrections(action: Action, given: Any, note: str | None) -> list[Given]:
    """From one name or triple, or from several."""
    size, wanted = (1, "a name") if action == "ban" else (3, "a subject, predicate and object")
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    items: list[Any] = list(given) if is_several else [given]
    if action == "ban":
        items = [[name] for name in items]
    elif items and isinstance(items[0], str):
        items = [items]
    found = []
    for names in items:
        is_whole = isinstance(names, list | tuple) and len(names) == size
        if not is_whole or not all(isinstance(name, str) and canonical(name) for name in names):
            raise InputError(f"--{action} takes {wanted} as text, not {names!r:.80}.")
        subject, predicate, name = [*map(storable, names), None, None][:3]
        found.append(Given(Correction(action, str(subject), predicate, name, note)))
    return found


def check_consistent(given: Sequence[Given]) -> None:
    """Refuse corrections that cannot all hold."""
    places = dict(given)
    for added, opposite in contradictions(list(places)):
        raise InputError(
            f"The corrections contradict each other, with {added}{places[added]} against "
            f"{opposite}{places[opposite]}: leave one out."
        )
