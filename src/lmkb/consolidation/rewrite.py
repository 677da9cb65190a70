"""Writing a run again under the canonical names, with the way back to its own."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lmkb.consolidation.graph import Graph
from lmkb.consolidation.ledger import kept_apart, merges_into
from lmkb.core.records import Triple
from lmkb.store import merges, notes
from lmkb.store.deriving.derivation import Derivation, Renaming, inherited_metadata
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run
from lmkb.store.run import Run
from lmkb.store.writer import Writer


class _CanonicalNames(Renaming):
    """Each name becomes that of its cluster."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def name(self, text: str) -> str:
        return self._graph.things.canonical(text)

    def predicate(self, text: str) -> str:
        return self._graph.predicates.canonical(text)

    def triple(self, old: Triple) -> Triple:
        # A fact that links two names of one thing keeps its object: X, also known as, Y.
        new = self.each_name(old)
        return new._replace(object=old.object) if new.object == new.subject else new


def rewrite(
    source: Run, target: Path, graph: Graph, parents: Mapping[str, str], *, force: bool
) -> int:
    """Write a source under the graph's names, and return the number of triples that remain."""
    renaming = _CanonicalNames(graph)
    meta = replace(inherited_metadata(source, "consolidation", renaming), consolidated=True)
    with build_run(target, meta, force=force) as run:
        derive(Derivation([source], renaming), run)
        classes = set(run.names("classes"))
        classes.update(renaming.name(x) for pair in notes.all_subclasses(source) for x in pair)
        # The graph has taken in the source's own decisions, and may have overruled some.
        merges.forget_decisions(run)
        _record_decisions(Writer(run), graph)
        _record_taxonomy(Writer(run), classes, parents)
        return run.count("triples")


def _record_decisions(writer: Writer, graph: Graph) -> None:
    """Every name of a cluster that this run has a part in becomes an alias."""
    made = [
        merge
        for space in graph.spaces
        for cluster in space.clusters()
        if cluster.joins
        and merges.has_name(writer.run, cluster.name, as_predicate=cluster.is_predicate)
        for merge in merges_into(space, cluster)
    ]
    for merge in made:
        writer.add_alias(merge.canonical, merge.name)
    merges.add_decisions(writer.run, made, kept_apart(graph))


def _record_taxonomy(writer: Writer, classes: set[str], parents: Mapping[str, str]) -> None:
    """A class whose parent this run lacks goes under the nearest ancestor that it has."""
    beyond: dict[str, str | None] = {}  # The same for the classes that it lacks, as they are met.
    for name in sorted(classes):
        parent, lacked = parents.get(name), []
        while parent is not None and parent not in classes:
            lacked.append(parent)
            parent = beyond.get(parent, parents.get(parent))
        beyond.update(dict.fromkeys(lacked, parent))
        if parent is not None:
            writer.add_subclass(name, parent)
