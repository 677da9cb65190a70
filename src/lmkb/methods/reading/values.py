"""The JSON values in a reply, by the fastest means that works."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from lmkb.methods.reading.parser import DamagedList, DamagedObject, parse
from lmkb.methods.reading.reasoning import without_reasoning


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key: two objects may have run together")
    return members


_decoder = partial(json.JSONDecoder, strict=False, object_pairs_hook=_without_repeats)
_PLAIN = _decoder()
_AS_WRITTEN = _decoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_FENCED = re.compile(r"\s*+```\w*+(.*)```\s*+", re.DOTALL)
_SPELLINGS = {
    "subject": ("subject", "s", "subj", "head"),
    "predicate": ("predicate", "p", "pred", "relation", "relationship", "property"),
    "object": ("object", "o", "obj", "objects", "tail", "value"),
    "is_ne": ("isne", "isentity", "isnamedentity"),
}
ROLES = {key: role for role, keys in _SPELLINGS.items() for key in keys}
"""The part of a fact that each key stands for."""
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_json(text: str) -> Any:
    """The largest object or list in a reply, less any value that was cut off; None if none."""
    values, exact = _values(text, _PLAIN)
    if exact:
        return values[0]
    # Prose has brackets too, as in "[1]", and a model may sketch the form before filling it.
    return max(reversed(values), key=_size, default=None)


def values_in(text: str) -> tuple[list[Any], bool]:
    """A reply's values, with numbers as the text written, and whether it was nothing but JSON."""
    return _values(text, _AS_WRITTEN)


def containers(values: list[Any]) -> Iterator[Any]:
    """Every object and list in reading order."""
    stack = values[::-1]
    while stack:
        value = stack.pop()
        if isinstance(value, dict | list):
            yield value
            stack += reversed(value.values() if isinstance(value, dict) else value)


def is_damaged(value: Any) -> bool:
    """Whether an object or list lost a part."""
    return isinstance(value, DamagedObject | DamagedList)


def fields(row: dict[str, Any], roles: dict[str, str]) -> dict[str, Any]:
    """A row's values by role, whichever spelling of its key the model chose."""
    found: dict[str, Any] = {}
    for key, value in row.items():
        if role := roles.get(key.lower().replace("_", "").replace(" ", "")):
            found.setdefault(role, value)
    return found


def truth(value: Any) -> bool | None:
    """True or False for any way of writing them, or else None."""
    if isinstance(value, str):
        return _TRUTH.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def _values(text: str, decoder: json.JSONDecoder) -> tuple[list[Any], bool]:
    if values := _decoded(text, decoder):
        return values, True
    answer = without_reasoning(text)
    fenced = _FENCED.fullmatch(answer)
    return _decoded(fenced[1] if fenced else answer, decoder) or parse(answer, decoder), False


def _decoded(text: str, decoder: json.JSONDecoder) -> list[Any]:
    try:
        value = decoder.decode(text)
    except (ValueError, RecursionError):
        return []
    return [value] if isinstance(value, dict | list) else []


def _size(value: Any) -> int:
    return sum(len(part) + isinstance(part, dict) for part in containers([value]))
