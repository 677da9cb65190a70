"""Facts as the objects of other libraries: a table of pandas, and a graph of NetworkX."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from lmkb.core.errors import needs_extra
from lmkb.core.records import ANNOTATIONS, Fact, Triple
from lmkb.store.run import Run

if TYPE_CHECKING:
    import networkx
    import pandas

_COLUMNS: dict[str, type] = {
    **dict.fromkeys(Triple._fields, str),
    "is_entity": bool,
    "depth": int,
    **{name: annotation.type for name, annotation in ANNOTATIONS.items()},
}
# Each column keeps its type where values are missing, and in a table without rows.
_DTYPES = {str: "string", bool: "bool", int: "Int64", float: "float64"}


def data_frame(facts: Iterable[Fact]) -> "pandas.DataFrame":
    """A row for each fact. The columns are the same for every run."""
    with needs_extra("pandas", "to_pandas"):
        import pandas
    table = pandas.DataFrame(map(attrgetter(*_COLUMNS), facts), columns=list(_COLUMNS))
    return table.astype({name: _DTYPES[kind] for name, kind in _COLUMNS.items()})


def multigraph(facts: Iterable[Fact], run: Run) -> "networkx.MultiDiGraph":
    """An edge for each fact, keyed by its predicate, and a node for each subject and object."""
    with needs_extra("networkx", "to_networkx"):
        import networkx
    graph = networkx.MultiDiGraph()
    for fact in facts:
        known = _known(fact.annotations())
        graph.add_edge(fact.subject, fact.object, fact.predicate, predicate=fact.predicate, **known)
    for name, attributes in graph.nodes.items():
        entity = run.entity(name)
        attributes["is_entity"] = entity is not None
        if entity:
            attributes.update(_known({"depth": entity.depth, "description": entity.description}))
    return graph


def _known(values: Mapping[str, Any]) -> dict[str, Any]:
    """NetworkX takes a missing attribute for a default, and cannot write None to a file."""
    return {name: value for name, value in values.items() if value is not None}
