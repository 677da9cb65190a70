"""Reading a schema's file. A mistake is named with its key and the nearest valid word."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from lmkb.core.errors import suggestion
from lmkb.core.files import PathLike, read_toml
from lmkb.core.names import canonical
from lmkb.core.options import SWITCH, TEXTS, text
from lmkb.core.toml_table import TomlTable
from lmkb.schemas.schema import VALUE_TYPES, Class, Predicate, Schema
from lmkb.schemas.spellings import Spellings, spelling_key

MAX_ENTRIES = 10_000
"""Classes and predicates together."""

_TYPES_ELSEWHERE = {
    "string": "text",
    "str": "text",
    "int": "integer",
    "float": "number",
    "decimal": "number",
    "bool": "boolean",
}
"""Words that other tools use, whose counterpart no likeness of letters would find."""


def read_schema(path: PathLike) -> Schema:
    """The schema in a TOML file."""
    return schema_in(read_toml(path), Path(path))


def schema_in(tables: Mapping[str, Any], file: Path) -> Schema:
    """The schema in some tables that a file holds."""
    top = TomlTable(file, "", tables).with_known_keys(("classes", "predicates"))
    class_tables = top.named_tables("classes", _keys(Class))
    predicate_tables = top.named_tables("predicates", _keys(Predicate))
    if not predicate_tables:
        raise top.error("There are no predicates: add a table [predicates.NAME].")
    if len(class_tables) + len(predicate_tables) > MAX_ENTRIES:
        raise top.error(f"There are over {MAX_ENTRIES:,} classes and predicates: leave some out.")
    classes = _classes(class_tables)
    return Schema(classes, _predicates(predicate_tables, classes))


def _keys(kind: type[Class | Predicate]) -> list[str]:
    return [each.name for each in fields(kind) if each.name != "name"]


def _classes(tables: dict[str, TomlTable]) -> dict[str, Class]:
    classes, taken = {}, _Taken()
    for heading, table in tables.items():
        name = _name(heading, table)
        if name in VALUE_TYPES:
            raise table.error(f"{name} is a type of value: call the class {name.title()}.")
        synonyms = table.get("synonyms", TEXTS, ())
        taken.claim(table, [name, *synonyms], table.place)
        classes[name] = Class(name, _description(table), synonyms)
    return classes


def _predicates(tables: dict[str, TomlTable], classes: dict[str, Class]) -> dict[str, Predicate]:
    spellings = Spellings(
        (x, name) for name, each in classes.items() for x in (name, *each.synonyms)
    )
    predicates, taken = {}, _Taken()
    for heading, table in tables.items():
        predicate = Predicate(
            _name(heading, table),
            _description(table),
            of=_choice(table, "of", (), classes, spellings),
            type=_choice(table, "type", VALUE_TYPES, classes, spellings) or "text",
            one=table.get("one", SWITCH),
            synonyms=table.get("synonyms", TEXTS, ()),
            inverse=table.get("inverse", TEXTS, ()),
        )
        taken.claim(table, predicate.wordings, table.place)
        taken.claim(table, predicate.inverse, f"the inverse of {table.place}")
        predicates[predicate.name] = predicate
    return predicates


def _name(heading: str, table: TomlTable) -> str:
    if not (name := canonical(heading)):
        raise table.error("The name is empty: give one.")
    return name


def _description(table: TomlTable) -> str | None:
    given: str | None = (
        table.get("description", text()) if table.values.get("description") else None
    )
    return given


def _choice(
    table: TomlTable,
    key: str,
    types: Sequence[str],
    classes: Collection[str],
    spellings: Spellings[str],
) -> str | None:
    """The type or class that a key names."""
    given: str | None = table.get(key, text())
    if given is None or given in classes:
        return given
    if given.lower() in types:
        return given.lower()
    if found := spellings.find(given):
        return found
    declare = f"If it is a class, add a table [classes.{given}]."
    if not types and not classes:
        raise table.error(f"{key} = {given!r} names no class of the schema. {declare}")
    nearest = suggestion(_TYPES_ELSEWHERE.get(given.lower(), given), [*types, *classes])
    what = "no type and no class" if types else "no class"
    raise table.error(f"{key} = {given!r} names {what} of the schema; {nearest} {declare}")


class _Taken:
    """The wordings that have a meaning so far. A second meaning would leave a fact to a guess."""

    def __init__(self) -> None:
        self._meanings: dict[str, str] = {}

    def claim(self, table: TomlTable, wordings: Iterable[str], meaning: str) -> None:
        """Give some wordings a meaning, unless one of them has another."""
        for wording in wordings:
            if (first := self._meanings.setdefault(spelling_key(wording), meaning)) != meaning:
                raise table.error(f"{wording!r} already stands for {first}: keep it in one place.")
