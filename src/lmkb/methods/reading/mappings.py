"""Facts that a reply gives as a mapping of predicates to objects, and not as rows."""

import re
from collections.abc import Iterator
from typing import Any

from lmkb.methods.reading.parser import NO_KEY
from lmkb.methods.reading.subjects import WRAPPER, named_subject, subject_keys
from lmkb.methods.reading.values import ROLES, fields, is_damaged

Mapped = tuple[str | None, str, Any]
"""A subject if the reply names it, a predicate, and an object or a list of them."""

_DEEPEST = 8
_PART_OF_ROW = re.compile(r"(?i)[spo]|pred(?:icate)?|obj(?:ects?)?|tail|phrases?|is_?ne|\$schema")
_ERROR = re.compile(r"(?i)errors?|refusal")
# A model that talks about its reply states no fact. Numbered keys hold sentences.
_TALK = re.compile(
    r"(?i)(?:answer|response|reply|result|output|message|note|comment|reason(?:ing)?|explanation|"
    r"thought|text|content|statement|sentence|fact|triple|source|confidence|disclaimer)s?[\W_]*\d*"
    r"|[\W_]*\d*"
)
# Alone these say how the request went. Among other keys they are predicates.
_STATUS = re.compile(r"(?i)status|code|detail|success|known|unknown|found|name")
_OF_ONE_VALUE = {"name", "label", "unit", "currency"}


def mapped_facts(values: list[Any], asked: str | None) -> Iterator[Mapped]:
    """The facts of every mapping, whether it stands alone or under a wrapper or a subject."""
    for value in values:
        yield from _within(value, asked, None, 0)


def _within(value: Any, asked: str | None, owner: str | None, depth: int) -> Iterator[Mapped]:
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                name = item.get("name") if not owner else None
                yield from _within(item, asked, name if isinstance(name, str) else owner, depth + 1)
            elif (owner or depth) and _is_pair(item):
                yield owner, item[0], item[1]
    elif isinstance(value, dict) and not _is_no_mapping(value):
        yield from _in_mapping(value, asked, owner, depth)


def _in_mapping(
    row: dict[str, Any], asked: str | None, owner: str | None, depth: int
) -> Iterator[Mapped]:
    naming, owner = named_subject(row, asked) or (None, owner)
    row = {key: row[key] for key in row if key not in (naming, NO_KEY)}
    if row.get("name") == owner:
        row.pop("name", None)
    subjects = [] if owner else subject_keys(row, asked)
    if len(row) == 1 and not (owner or subjects) and isinstance(row[key := next(iter(row))], dict):
        is_name = not (key[0].islower() or WRAPPER.fullmatch(key))
        yield from _within(row[key], asked, key if is_name else None, depth + 1)
    elif subjects:
        for key in subjects:
            yield from _within(row[key], asked, key, depth + 1)
    else:
        wrapped = [key for key in row if WRAPPER.fullmatch(key) and _may_hold_facts(row[key])]
        for key in wrapped:
            yield from _within(row[key], asked, owner, depth + 1)
        predicates = [key for key in row if key not in wrapped and not _TALK.fullmatch(key)]
        # Beside a wrapper stand remarks on the reply, unless the mapping is a subject's own.
        if (owner or not wrapped) and not all(map(_STATUS.fullmatch, predicates)):
            for key in predicates:
                for predicate, value in _flattened(key, row[key], depth):
                    yield owner, predicate, value


def _flattened(key: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """{"birth": {"place": "Ulm"}} has the predicate "birth place"."""
    if not isinstance(value, dict) or _OF_ONE_VALUE & value.keys():
        yield key, value
    elif depth < _DEEPEST and not _is_no_mapping(value):
        for part, inner in value.items():
            if part != NO_KEY:
                yield from _flattened(f"{key} {part}", inner, depth + 1)


def _is_no_mapping(row: dict[str, Any]) -> bool:
    """Whether it is a broken row, an error, or the schema said back."""
    is_schema = row.get("type") in ("object", "array") and row.keys() & {"properties", "items"}
    is_row = len(fields(row, ROLES)) == len(row.keys() - {NO_KEY})
    return bool(is_schema or is_row) or any(
        _PART_OF_ROW.fullmatch(key) or (_ERROR.fullmatch(key) and row[key]) for key in row
    )


def _may_hold_facts(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, dict | list) for item in value)
    return isinstance(value, dict)


def _is_pair(item: Any) -> bool:
    is_whole = isinstance(item, list) and not is_damaged(item)
    return is_whole and len(item) == 2 and isinstance(item[0], str)
