"""The facts in a reply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from lmkb.core.names import canonical, storable
from lmkb.methods.reading.mappings import mapped_facts
from lmkb.methods.reading.parser import NO_KEY
from lmkb.methods.reading.reasoning import without_reasoning
from lmkb.methods.reading.subjects import is_subject, named_subject, subject_keys
from lmkb.methods.reading.values import ROLES, containers, fields, is_damaged, truth, values_in

_MOST_SUBJECTS = 20
_NAME_ROLES = {"name": "name", "label": "name"}
_KEY_OF_ONE_FACT = re.compile(r"(?:fact|triple)?[\W_]*\d*", re.IGNORECASE)
_KEY_OF_FACTS = re.compile(r"fact|triple", re.IGNORECASE)
# A model may repeat the prompt's example, or head its rows with the names of the columns.
_PLACEHOLDERS = {("...", "..."), ("predicate", "object"), ("Predicate", "Object")}
_QUOTED = r'"([^"\\\n]++)"'
_QUOTED_TRIPLE = re.compile(rf'^[ \t(]*+{_QUOTED}, *+{_QUOTED}, *+{_QUOTED}(?!, *+")', re.MULTILINE)


class StatedFact(NamedTuple):
    """A fact as a reply words it."""

    subject: str | None
    """None where the reply names none, as lean replies do."""
    predicate: str
    object: str
    is_entity: bool | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What could be read from a reply."""

    facts: tuple[StatedFact, ...]
    """Empty when the model says that it knows none."""
    repaired: bool
    """Whether the reply was anything but the JSON that was asked for."""


def read_facts(text: str, *, cut_off: bool, asked: str | None = None) -> Reading | None:
    """Every whole fact of a reply, once each and in order; None if the reply cannot be read.

    The subject that was `asked` tells a triple from three names, and a name from a wrapper.
    """
    values, exact = values_in(text)
    stated = _as_asked(values[0]) if exact else None
    repaired = cut_off or stated is None
    if stated is None:
        stated = (
            list(_salvaged(values, asked))
            or _mapped(values, asked)
            or _quoted_triples(without_reasoning(text), asked)
        )
    rows = len(stated)
    stated = [fact for fact in stated if fact[1:3] not in _PLACEHOLDERS]
    facts: dict[tuple[str | None, ...], StatedFact] = {}
    for subject, predicate, thing, is_entity in stated:
        names = (subject and canonical(subject)) or None, canonical(predicate), canonical(thing)
        if names[1] and names[2]:
            facts.setdefault(names, StatedFact(*names, is_entity))
    if not facts and (cut_off or not (stated or _says_nothing(values))):
        return None
    repaired = repaired or len(facts) < rows or _lost_characters(stated)
    return Reading(tuple(facts.values()), repaired)


def _as_asked(value: Any) -> list[StatedFact] | None:
    """The facts of a reply that follows the schema, as nearly all do."""
    try:
        rows = value["facts"]
        stated = [
            StatedFact(
                row.get("subject", value.get("subject")),
                row["predicate"],
                row["object"],
                row.get("is_ne"),
            )
            for row in rows
        ]
    except (AttributeError, KeyError, TypeError):
        return None
    well_typed = isinstance(rows, list) and all(
        type(predicate) is type(thing) is str
        and (subject is None or type(subject) is str)
        and (is_entity is None or type(is_entity) is bool)
        for subject, predicate, thing, is_entity in stated
    )
    return stated if well_typed else None


def _lost_characters(stated: list[StatedFact]) -> bool:
    text = "".join([f"{subject}{predicate}{thing}" for subject, predicate, thing, _ in stated])
    return len(storable(text)) < len(text)


def _salvaged(values: list[Any], asked: str | None) -> Iterator[StatedFact]:
    names_subjects = False
    no_triples: set[int] = set()  # three children, sources or sentences are no triple
    owners: dict[int, str | None] = {}
    for row in containers(values):
        owner = owners.get(id(row))
        owners |= _owners_of_parts(row, owner, asked)
        if isinstance(row, dict):
            no_triples.update(id(row[key]) for key in row if not _KEY_OF_ONE_FACT.fullmatch(key))
        elif any(isinstance(part, str) for part in row):
            no_triples.update(map(id, row))
        if (isinstance(row, list) and id(row) in no_triples) or not _is_fact(row):
            continue
        no_triples.update(map(id, row if isinstance(row, list) else row.values()))
        if isinstance(row, list):
            if row[0] == owner or not asked or is_subject(row[0], asked):
                yield from (StatedFact(row[0], row[1], thing) for thing in _objects(row[2]))
            continue
        parts = fields(row, ROLES)
        subjects = _objects(parts.get("subject"))
        cut_before_subject = names_subjects and is_damaged(row) and "subject" not in parts
        names_subjects = names_subjects or bool(subjects)
        if not cut_before_subject and len(subjects) <= _MOST_SUBJECTS:
            things = _objects(parts.get("object", _keyless_object(row)))
            about: list[str | None] = [*subjects] or [owner]
            for subject, thing in product(about, things):
                yield StatedFact(subject, parts["predicate"], thing, truth(parts.get("is_ne")))


def _owners_of_parts(
    row: dict[str, Any] | list[Any], owner: str | None, asked: str | None
) -> dict[int, str | None]:
    """The subject that each part of a container stands under, by the part's identity."""
    if isinstance(row, list):
        return dict.fromkeys(map(id, row), owner)
    if named := named_subject(row, asked):
        owner = named[1]
    subjects = set(subject_keys(row, asked))
    return {id(part): key if key in subjects else owner for key, part in row.items()}


def _mapped(values: list[Any], asked: str | None) -> list[StatedFact]:
    return [
        StatedFact(subject, predicate, thing)
        for subject, predicate, value in mapped_facts(values, asked)
        for thing in _objects(value)
    ]


def _is_fact(row: dict[str, Any] | list[Any]) -> bool:
    if isinstance(row, dict):
        return isinstance(fields(row, ROLES).get("predicate"), str)
    return (
        len(row) == 3
        and not is_damaged(row)
        and all(isinstance(name, str) and name[:1] for name in row[:2])
        and any(character.isalpha() for character in row[1])
    )


def _keyless_object(row: dict[str, Any]) -> str | None:
    """The last value of {"s": "Smerdis", "p": "father", "Cyrus"}."""
    match row.get(NO_KEY):
        case [str(thing)] if not is_damaged(row) and thing not in ROLES:
            return thing
    return None


def _objects(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [name for item in items if (name := _name(item)) is not None]


def _name(value: Any) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict) and not is_damaged(value) and not _is_fact(value):
        name = fields(value, _NAME_ROLES).get("name")
        parts = [name] if name else value.values()  # {"amount": 8, "unit": "km"}
        return " ".join(part for part in parts if isinstance(part, str))
    return value if isinstance(value, str) else None


def _quoted_triples(text: str, asked: str | None) -> list[StatedFact]:
    rows = _QUOTED_TRIPLE.findall(text)
    return [StatedFact(*names) for names in rows if not asked or is_subject(names[0], asked)]


def _says_nothing(values: list[Any]) -> bool:
    """Whether an empty list stands where the facts would, and there is no attempt at one."""
    rows = [part for part in containers(values) if isinstance(part, dict)]
    if any(fields(row, ROLES).keys() - {"subject"} for row in rows):
        return False
    wrapped = [
        row[key] for row in rows for key in row if len(row) == 1 or _KEY_OF_FACTS.search(key)
    ]
    return any(part == [] and not is_damaged(part) for part in (*values, *wrapped))
