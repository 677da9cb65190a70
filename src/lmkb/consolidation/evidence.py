"""Step 2: names with close embeddings, merged only on evidence from the graph."""

from collections.abc import Iterator

from lmkb.consolidation.graph import Cluster, Graph, Space
from lmkb.consolidation.neighbours import Embed, close_pairs
from lmkb.consolidation.proposal import Proposal
from lmkb.consolidation.same_predicate import weigh_predicates
from lmkb.consolidation.same_thing import weigh_things
from lmkb.consolidation.vetoes import states_alias

_LEAST_COSINE_OF_PREDICATES = 0.4
_LEAST_COSINE_OF_THINGS = 0.6


class Candidates:
    """The pairs that are worth a look, among the names as they stand when this is made."""

    def __init__(self, graph: Graph, embed: Embed) -> None:
        self.graph = graph
        predicates = graph.predicates.clusters()
        things = [each for each in graph.things.clusters() if each.kind != "literal"]
        self._predicates = _close(predicates, embed, _LEAST_COSINE_OF_PREDICATES)
        self._things = [*_stated_aliases(graph), *_close(things, embed, _LEAST_COSINE_OF_THINGS)]

    def proposals(self) -> Iterator[Proposal]:
        graph = self.graph
        for space, pairs, weigh in (
            (graph.things, self._things, weigh_things),
            (graph.predicates, self._predicates, weigh_predicates),
        ):
            for names in pairs:
                for first, second in space.pair(*names):
                    if proposal := weigh(graph, first, second):
                        yield proposal


def _close(clusters: list[Cluster], embed: Embed, least: float) -> list[tuple[str, str]]:
    texts = [" ".join(each.words()) if each.is_predicate else each.name for each in clusters]
    return [(clusters[a].name, clusters[b].name) for a, b in close_pairs(texts, embed, least)]


def _stated_aliases(graph: Graph) -> list[tuple[str, str]]:
    """These need not look alike."""
    things: Space = graph.things
    pairs = {
        (edge.subject.name, edge.object.name)
        for predicate in filter(states_alias, graph.predicates.clusters())
        for edge in predicate.edges
    }
    for names in graph.aliases:
        if all(name in things.cluster_of for name in names):
            pairs.add((things.canonical(names[0]), things.canonical(names[1])))
    return sorted(pairs)
