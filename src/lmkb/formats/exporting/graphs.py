"""Exports with nodes and edges: RDF, GraphML, and the files of Neo4j's bulk importer."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from lmkb.core.errors import InputError, unwritable
from lmkb.core.files import whole_file
from lmkb.core.names import NOT_IN_XML
from lmkb.formats.exporting.node_properties import NodeProperties
from lmkb.formats.exporting.properties import Column, as_text, spelt
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.rdf.facts import FactWriter
from lmkb.formats.rdf.statements import statements
from lmkb.formats.rdf.syntax import as_jsonld, as_ntriples, as_turtle
from lmkb.formats.rdf.terms import Statement
from lmkb.formats.rdf.vocabulary import Vocabulary, encoded
from lmkb.formats.tables.records import EXACT
from lmkb.formats.tables.writing import escaped, quoted
from lmkb.store.exporting import Node, nodes

Syntax = Callable[[Iterable[Statement], Vocabulary], Iterator[str]]

_XML_SPECIAL = re.compile('[&<>"\r]')
_NUMBER_TYPES: dict[type, str] = {int: "int", float: "double"}
_PROPERTY_TYPES: dict[type, str] = {int: "long", float: "double", bool: "boolean", str: "string"}
PROPERTY_KEY = "property_"
"""In GraphML, how the keys of a conformed run's properties begin."""


def xml_text(value: object) -> str:
    """XML 1.0 has no way to spell most control characters, so they become U+FFFD."""
    text = NOT_IN_XML.sub("\ufffd", str(value))
    return _XML_SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)


def write_rdf(selection: Selection, file: TextIO, syntax: Syntax) -> None:
    """Write the facts as statements, and then any provenance as statements about those."""
    run, settings = selection.run, selection.settings
    vocabulary = Vocabulary(settings.base_iri)
    written = statements(run, vocabulary, settings, selection.facts())
    if names := selection.extra_columns:
        writer = FactWriter(run, vocabulary)
        about = (
            writer.reified(fact, dict(zip(names, selection.extras(fact), strict=True)))
            for fact in run.facts(settings)
        )
        written = chain(written, chain.from_iterable(about))
    file.writelines(syntax(written, vocabulary))


write_turtle = partial(write_rdf, syntax=as_turtle)
write_ntriples = partial(write_rdf, syntax=as_ntriples)
write_jsonld = partial(write_rdf, syntax=as_jsonld)


def _kind(node: Node) -> str:
    return "entity" if node.is_entity or node.is_subject else "literal"


def _id(name: str) -> str:
    return encoded(name) or "%"


def _exact(name: str) -> str | None:
    """A name that XML cannot spell is also given in percent-encoding, for the import."""
    return encoded(name) if NOT_IN_XML.search(name) else None


def write_graphml(selection: Selection, file: TextIO) -> None:
    """Write a node for each name and an edge for each fact."""
    attributes: dict[str, dict[str, type]] = {
        "graph": {"language": str, "class_predicate": str},
        "node": {"label": str, "kind": str, "depth": int, EXACT: str},
        "edge": {"label": str, **selection.extra_columns, EXACT: str},
    }
    attributes["node"] |= dict.fromkeys(selection.node_columns, str)

    def data(element: str, values: Iterable[object]) -> str:
        pairs = zip(attributes[element], values, strict=True)
        return "".join(
            f'<data key="{element}_{name}">{xml_text(value)}</data>'
            for name, value in pairs
            if value is not None
        )

    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for element, kinds in attributes.items():
        file.writelines(
            f'<key id="{element}_{name}" for="{element}" attr.name="{name}" '
            f'attr.type="{_NUMBER_TYPES.get(kind, "string")}"/>\n'
            for name, kind in kinds.items()
        )
    properties = NodeProperties(selection, taken=[*attributes["node"], "id"])
    file.writelines(_graphml_key(at, column) for at, column in enumerate(properties.columns))
    file.write('<graph edgedefault="directed">\n')
    meta = selection.run.meta
    file.write(
        data("graph", [meta.language, meta.class_predicate and encoded(meta.class_predicate)])
        + "\n"
    )
    for node in nodes(selection.run, selection.settings):
        own = [node.name, _kind(node), node.depth, _exact(node.name)]
        described = data("node", [*own, *selection.node_values(node)])
        described += _graphml_properties(properties.of(node)[0])
        file.write(f'<node id="{_id(node.name)}">{described}</node>\n')
    for subject, predicate, value, *extras in selection.rows():
        ends = f'source="{_id(subject)}" target="{_id(value)}"'
        described = data("edge", [predicate, *extras, _exact(predicate)])
        file.write(f"<edge {ends}>{described}</edge>\n")
    file.write("</graph>\n</graphml>\n")


def _graphml_key(number: int, column: Column) -> str:
    """GraphML has neither lists nor dates."""
    kind = "string" if column.is_list else _PROPERTY_TYPES.get(column.type, "string")
    return (
        f'<key id="{PROPERTY_KEY}{number}" for="node" attr.name="{xml_text(column.name)}" '
        f'attr.type="{kind}"/>\n'
    )


def _graphml_properties(values: Sequence[Any]) -> str:
    return "".join(
        f'<data key="{PROPERTY_KEY}{number}">'
        f"{xml_text(as_text(value) if isinstance(value, list) else spelt(value))}</data>"
        for number, value in enumerate(values)
        if value is not None
    )


def write_neo4j(selection: Selection, folder: Path) -> None:
    """Two files appear in the folder, both or neither. Nothing else in it is touched."""
    if (existed := folder.exists()) and not folder.is_dir():
        raise InputError(f"{folder} is a file, and neo4j is a folder of two: write elsewhere.")
    try:
        folder.mkdir(exist_ok=True)
        with ExitStack() as stack:
            for name, rows in _neo4j_files(selection).items():
                draft = stack.enter_context(whole_file(folder / name))
                with draft.open("w", encoding="utf-8", newline="") as file:
                    file.writelines(_neo4j_line(row, raw=selection.settings.raw) for row in rows)
    except OSError as error:
        raise unwritable(folder, error) from None
    finally:
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # Only if nothing was written.


def _neo4j_line(row: Sequence[object], *, raw: bool) -> str:
    """Text is always quoted, and a missing value never, which is how Neo4j tells them apart."""

    def cell(value: object) -> str:
        if isinstance(value, str):
            return quoted(value if raw else escaped(value))
        if isinstance(value, list):
            text = ";".join(map(spelt, value))
            return cell(text) if any(isinstance(each, str) for each in value) else text
        if isinstance(value, bool):
            return spelt(value)
        return "" if value is None else str(value)

    return ",".join(map(cell, row)) + "\r\n"


def _neo4j_files(selection: Selection) -> dict[str, Iterator[Sequence[object]]]:
    typed = [
        f"{name}:{_NUMBER_TYPES[kind]}" if kind in _NUMBER_TYPES else name
        for name, kind in selection.extra_columns.items()
    ]
    properties = NodeProperties(selection, taken=["id", "name", "depth", *selection.node_columns])
    header = ["id:ID", "name", "depth:int", ":LABEL", *map(_neo4j_heading, properties.columns)]
    header += selection.node_columns
    node_rows = (
        [*_neo4j_node(node, properties), *selection.node_values(node)]
        for node in nodes(selection.run, selection.settings)
    )
    # A relationship must have a type.
    edge_rows = ([_id(s), _id(o), p or "_", *extras] for s, p, o, *extras in selection.rows())
    return {
        "nodes.csv": chain([header], node_rows),
        "relationships.csv": chain([[":START_ID", ":END_ID", ":TYPE", *typed]], edge_rows),
    }


def _neo4j_node(node: Node, properties: NodeProperties) -> list[object]:
    values, classes = properties.of(node)
    labels = [_kind(node).title(), *(name.replace(";", ",") for name in classes if name)]
    cells = (
        json.dumps(value, ensure_ascii=False) if value and _needs_json(column) else value
        for column, value in zip(properties.columns, values, strict=True)
    )
    return [_id(node.name), node.name, node.depth, ";".join(dict.fromkeys(labels)), *cells]


def _neo4j_heading(column: Column) -> str:
    kind = "date" if column.type is date else _PROPERTY_TYPES[column.type]
    is_array = column.is_list and not _needs_json(column)
    return f"{column.name}:{kind}[]" if is_array else f"{column.name}:{kind}"


def _needs_json(column: Column) -> bool:
    """Neo4j parts an array at each semicolon, and has no escape for one."""
    return column.is_list and column.type is str and column.has_semicolon
