"""GraphML: lmkb's own exports, and those of Gephi, NetworkX, Cytoscape, yEd and Neo4j."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from lmkb.core.errors import InputError
from lmkb.core.names import canonical, storable
from lmkb.core.progress import step
from lmkb.core.records import ANNOTATIONS, Entity
from lmkb.core.wording import counted, listed
from lmkb.formats.detect import readable
from lmkb.formats.exporting.graphs import PROPERTY_KEY
from lmkb.formats.importing.rows import TRIPLE_COLUMNS, add_row
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.options import UnclearInput
from lmkb.formats.rdf.vocabulary import decoded
from lmkb.formats.tables.columns import key_of
from lmkb.formats.tables.records import EXACT
from lmkb.formats.xml import check_xml

_NODE_NAMES = ("label", "name", "title", "sharedname", "nodelabel")
_EDGE_NAMES = (*TRIPLE_COLUMNS[1].keys, "interaction", "keywords", "edgelabel", "name", "title")
_EXPORT_KEYS = {"node_label", "node_kind", "node_depth", "edge_label"}
_EXACT = key_of(EXACT)


class _Part(NamedTuple):
    """A graph, node or edge."""

    tag: str
    attributes: dict[str, str]
    data: dict[str, str]
    """Its values, under their names as `key_of` gives them."""


def read_graphml(file: Path, target: ImportTarget) -> None:
    """Read the nodes, and then each edge as a fact."""
    if check_xml(file).rpartition(":")[2] != "graphml":
        raise InputError(
            f"{target.source} is XML, but not GraphML: check that it is the right file."
        )
    graph = _Graph(file, target)
    with step(f"Reading {target.source.name}", unit="edges") as advance:
        # An edge may come before its nodes.
        for part in graph.parts("node", "graph"):
            (graph.add_node if part.tag == "node" else graph.add_graph)(part)
        for part in graph.parts("edge", "hyperedge"):
            graph.add_edge(part)
            advance(1)
    graph.finish()


class _Graph:
    """A GraphML file on its way into a run."""

    def __init__(self, file: Path, target: ImportTarget) -> None:
        self._file, self._target = file, target
        columns = target.settings.columns or ()
        self._edge_names = [key_of(columns[1])] if len(columns) == 3 else _EDGE_NAMES
        self._keys: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self._names: dict[str, str] = {}
        self._seeds: list[str] = []
        self._unread: dict[str, set[str]] = {"node": set(), "edge": set()}
        self._facts = self._left_out = 0
        self._is_export = self._is_undirected = False

    def parts(self, *tags: str) -> Iterator[_Part]:
        """Stream the elements with these tags."""
        for tag, element in _elements(self._file):
            if tag == "key":
                self._declare(element)
            elif tag in tags:
                yield _Part(tag, element.attrib, self._defaults.get(tag, {}) | self._data(element))

    def _declare(self, key: Element) -> None:
        name = self._keys[key.get("id", "")] = key_of(key.get("attr.name") or key.get("id", ""))
        self._is_export = self._keys.keys() >= _EXPORT_KEYS
        for tag, defaults in self._defaults.items():
            if key.get("for", "all") in (tag, "all") and (text := key.findtext("{*}default")):
                defaults[name] = text

    def _data(self, element: Element) -> dict[str, str]:
        data = {}
        for each in element.iterfind("{*}data"):
            key = each.get("key", "")
            if self._is_export and key.startswith(PROPERTY_KEY):
                continue  # The edges say the same.
            if not len(each):
                data[self._keys.get(key) or key_of(key)] = each.text or ""
            for label in ("NodeLabel", "EdgeLabel"):  # yEd's, inside its drawing.
                if text := each.findtext(f".//{{*}}{label}"):
                    data[label.lower()] = text
        return data

    def _name(self, part: _Part, keys: Sequence[str]) -> str | None:
        if _EXACT in part.data:
            return storable(decoded(part.data[_EXACT]))
        if self._is_export:
            return part.data.get("label", "")
        texts = {key: canonical(text) for key, text in part.data.items()}
        if texts.get("type", "").lower() in ("directed", "undirected"):
            del texts["type"]
        key = next((key for key in keys if texts.get(key)), None)
        self._unread[part.tag].update(texts.keys() - {key, *ANNOTATIONS})
        return texts[key] if key else None

    def add_graph(self, graph: _Part) -> None:
        """Take note of what the file says about a whole graph."""
        self._is_undirected |= graph.attributes.get("edgedefault") == "undirected"
        if self._is_export:
            run = self._target.run
            run.meta = replace(
                run.meta,
                language=graph.data.get("language"),
                class_predicate=storable(decoded(graph.data.get("classpredicate", ""))) or None,
                seeds=self._seeds,
            )

    def add_node(self, node: _Part) -> None:
        """Store a node as an entity, unless an export calls it a literal."""
        id, name = node.attributes.get("id", ""), self._name(node, _NODE_NAMES)
        if name is None or not self._is_export:
            name = self._target.distinct(name or canonical(id), id)
        self._names[id] = name
        stated = node.data if self._is_export else {}
        if stated.get("kind") == "literal":
            self._target.add_literal(name)
            return
        depth = int(text[:9]) if (text := stated.get("depth", "")).isdecimal() else None
        self._target.add_entity(
            Entity(name, depth, state="empty", description=stated.get("description"))
        )
        if depth == 0:
            self._seeds.append(name)

    def add_edge(self, edge: _Part) -> None:
        """Store an edge as a fact, if it has two ends and a predicate."""
        ends = [edge.attributes.get(end, "") for end in ("source", "target")]
        predicate = self._name(edge, self._edge_names) if all(ends) else None
        if predicate is None:
            predicate = edge.attributes.get("label") or self._target.settings.predicate
        if predicate is None or not all(ends):
            self._left_out += 1
            return
        for id in ends:
            if id not in self._names:
                self.add_node(_Part("node", {"id": id}, {"label": id}))
        row = {name: edge.data.get(key_of(name), "") for name in ANNOTATIONS}
        subject, value = (self._names[id] for id in ends)
        add_row(self._target, row | {"subject": subject, "predicate": predicate, "object": value})
        self._facts += 1

    def finish(self) -> None:
        """Refuse a graph without predicates, and note all that was assumed or left out."""
        name, notes = self._target.source.name, self._target.notes
        if self._left_out and not self._facts:
            has = listed(sorted(self._unread["edge"])) or "no data"
            raise UnclearInput(
                f"The edges in {self._target.source} have no predicate (they have {has})",
                "give each a label",
                "--predicate NAME, or --columns source,KEY,target",
            )
        if self._left_out:
            notes.append(
                f"Left out {counted(self._left_out, 'edge')} of {name} for lack of a predicate or "
                "of two ends: give lmkb import --predicate NAME for the first kind."
            )
        if self._is_undirected:
            notes.append(f"{name} is undirected, so each edge is read once, from source to target.")
        for tag, unread in self._unread.items():
            if unread:
                notes.append(
                    f"Left out this data on the {tag}s of {name}: {listed(sorted(unread))}."
                )


def _elements(file: Path) -> Iterator[tuple[str, Element]]:
    """Each key, graph, node and edge once it is whole. It is then dropped, to save memory."""
    parents: list[Element] = []
    with readable(file) as data:
        try:
            for event, element in iterparse(data, ("start", "end")):
                if event == "start":
                    parents.append(element)
                    continue
                parents.pop()
                if (tag := element.tag.rpartition("}")[2]) in (
                    "key",
                    "graph",
                    "node",
                    "edge",
                    "hyperedge",
                ):
                    yield tag, element
                    parents[-1].remove(element)
        except ParseError as error:
            raise InputError(f"{file} is not valid XML ({error}): correct it.") from None
