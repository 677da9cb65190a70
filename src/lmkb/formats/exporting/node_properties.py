"""The properties that the nodes of a conformed run have in GraphML and Neo4j."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lmkb.core.records import Fact
from lmkb.formats.exporting.properties import Properties, by_predicate
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.exporting.values import CellReader
from lmkb.store.exporting import Node

# Neo4j's headers give these signs a meaning.
_NOT_IN_A_NAME = re.compile(r"[:(){}\x00-\x1f]")


class NodeProperties:
    """A property for each predicate of the schema whose objects are no entities of a class."""

    def __init__(self, selection: Selection, taken: Iterable[str]) -> None:
        self._run, self._where = selection.run, selection.settings
        reader = CellReader(self._run)
        self._is_conformed = bool(reader.predicates)
        self._predicates = {name for name, x in reader.predicates.items() if not x.object_class}
        self._predicates.add(self._run.class_predicate)
        self._properties = Properties(
            self._facts(), reader, taken=taken, naming=lambda x: _NOT_IN_A_NAME.sub("_", x)
        )
        self.columns = self._properties.columns

    def of(self, node: Node) -> tuple[list[Any], list[str]]:
        """A node's value for each of `columns`, and its classes."""
        facts = by_predicate(self._facts(subject=node.name) if node.is_subject else ())
        classes = [fact.object for fact in facts.get(self._run.class_predicate, ())]
        return self._properties.of(facts), classes

    def _facts(self, **match: Any) -> Iterator[Fact]:
        facts = self._run.facts(self._where, **match) if self._is_conformed else ()
        return (fact for fact in facts if fact.predicate in self._predicates)
