"""The candidate that a reply chooses for each mention."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from lmkb.methods.reading.values import containers, fields, is_damaged, values_in

_ROLES = {"id": "id", "candidate": "candidate", "match": "candidate"}
_MOST_DIGITS = 6


def read_matches(text: str, sizes: Sequence[int]) -> dict[int, int]:
    """By each mention's index, the place of its candidate from 1, or 0 for none.

    `sizes` are the numbers of their candidates. A row counts by its id, never by its position, and
    only if it is whole, within range and not contradicted.
    """
    chosen: defaultdict[int, set[int]] = defaultdict(set)
    for row in containers(values_in(text)[0]):
        parts = fields(row, _ROLES) if isinstance(row, dict) and not is_damaged(row) else {}
        if len(parts) == 2 and (number := _whole(parts["id"])) and number <= len(sizes):
            place = 0 if parts["candidate"] is None else _whole(parts["candidate"])
            if place is not None and place <= sizes[number - 1]:
                chosen[number - 1].add(place)
    return {index: places.pop() for index, places in chosen.items() if len(places) == 1}


def _whole(value: Any) -> int | None:
    is_whole = isinstance(value, str) and value.isdecimal() and len(value) <= _MOST_DIGITS
    return int(value) if is_whole else None
