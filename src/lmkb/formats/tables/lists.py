"""Lists that were written into one cell, as pandas does with those of Python, NumPy or JSON."""

import ast
import json
import re

from lmkb.core.names import canonical

_VALUE = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|-?\d++(?:\.\d+)?"""
# NumPy puts no commas between the items, so Python's parser would join them into one.
_FLAT = rf"\[(?:[\s,]*+(?:{_VALUE}))*+[\s,]*+\]"
_LIST = re.compile(rf"\[(?:[\s,]*+(?:{_VALUE}|{_FLAT}))*+[\s,]*+\]")


def is_list(cell: str) -> bool:
    """Whether a cell spells a list of values, or of lists of them."""
    return bool(_LIST.fullmatch(cell))


def names_in(cell: str) -> list[list[str]]:
    """Each thing in a cell, with its name first and then its aliases. A plain cell is one thing."""
    if not is_list(cell):
        return [[cell]]
    items = re.findall(f"{_VALUE}|{_FLAT}", cell[1:-1])
    things = ([_text(value) for value in re.findall(_VALUE, item)] for item in items)
    return [names for names in things if names]


def _text(value: str) -> str:
    if value[0] not in "'\"":
        return value
    try:
        return canonical(json.loads(value) if value[0] == '"' else ast.literal_eval(value))
    except (ValueError, SyntaxError):
        return canonical(value[1:-1])
