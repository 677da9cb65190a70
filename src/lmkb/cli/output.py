"""Printing. Results go to standard output and all else to standard error, always as plain text."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from lmkb.core.names import printable

_NUMBER = re.compile(r"[-+$]?\d[\d.,%± ]*|-|")
_WIDEST_COLUMN = 48
_MEASURED_ROWS = 1000


def say(line: str = "") -> None:
    """Print a line of the result."""
    print(printable(line))


def heading(line: str) -> None:
    """Print a line of the result, in bold on a terminal."""
    bold = sys.stdout.isatty() and "NO_COLOR" not in os.environ
    print(f"\x1b[1m{printable(line)}\x1b[0m" if bold else printable(line))


def note(line: str) -> None:
    """Print a remark on standard error."""
    sys.stdout.flush()
    print(printable(line), file=sys.stderr, flush=True)


def warn(line: str) -> None:
    """Print a warning on standard error."""
    note(f"Warning: {line}")


def say_json(result: Any) -> None:
    """Print a job's result, whose dataclasses become objects."""
    print(_json(result, indent=2))


def stream_json(key: str, items: Iterable[Any], rest: Callable[[], Mapping[str, Any]]) -> None:
    """Print one object: a list with a line for each item as it comes, and then the other keys."""
    print(f"{{\n  {_json(key)}: [", end="")
    for number, item in enumerate(items):
        print("," if number else "", f"\n    {_json(item)}", sep="", end="")
    others = "".join(f",\n  {_json(name)}: {_json(value)}" for name, value in rest().items())
    print(f"\n  ]{others}\n}}")


def _json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, default=_plain, indent=indent, ensure_ascii=False, allow_nan=False)
    # JSON leaves some control characters bare, and a terminal would obey them.
    return re.sub("[\x7f-\x9f\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return os.fspath(value)


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = (), indent: int = 0) -> int:
    """Print aligned columns, numbers to the right, and count the rows. Nothing is cut or wrapped.

    The first rows decide the layout, so that the rest need not be held.
    """
    from rich.cells import cell_len

    later = ([printable(_cell(value)) for value in row] for row in rows)
    body = list(islice(later, _MEASURED_ROWS))
    lines = [list(map(printable, header)), *body] if header else body
    columns = list(zip(*lines, strict=True))
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in columns]
    numeric = [all(map(_NUMBER.fullmatch, each[1:] if header else each)) for each in columns]
    printed = 0
    for line in chain(lines, later):
        cells = []
        for cell, width, right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if right else cell + padding)
        (heading if header and not printed else say)((" " * indent + "  ".join(cells)).rstrip())
        printed += 1
    return printed - 1 if header else printed


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
