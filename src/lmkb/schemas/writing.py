"""Writing a schema as the TOML that a person edits."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from lmkb.core.names import printable, without_controls
from lmkb.schemas.schema import Class, Predicate, Schema, table_of

Comments = Mapping[str, Sequence[str]]
"""The lines that stand under the heading of each class or predicate, by its name."""


def as_toml(schema: Schema, head: Sequence[str], classes: Comments, predicates: Comments) -> str:
    """A schema's file, with comments at its head and in each table."""
    tables = [
        list(map(_comment, head)),
        *(_table("classes", each, classes) for each in schema.classes.values()),
        *(_table("predicates", each, predicates) for each in schema.predicates.values()),
    ]
    return "\n\n".join("\n".join(lines) for lines in tables) + "\n"


def _table(section: str, entry: Class | Predicate, comments: Comments) -> Iterator[str]:
    is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", entry.name)
    yield f"[{section}.{entry.name if is_bare else _value(entry.name)}]"
    yield from map(_comment, comments.get(entry.name, ()))
    for key, value in table_of(entry).items():
        yield f"{key} = {_value(value)}"


def _value(value: object) -> str:
    """TOML writes texts, truth values and lists of them as JSON does."""
    return without_controls(json.dumps(value, ensure_ascii=False))


def _comment(line: str) -> str:
    return f"# {printable(line)}"
