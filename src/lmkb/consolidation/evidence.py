"""Step 2: names with close embeddings, merged only on evidence from the graph."""

from collections.abc import Callable, Iterator
from functools import partial

from lmkb.consolidation.cluster import Cluster
from lmkb.consolidation.graph import Graph, Space
from lmkb.consolidation.neighbours import close_pairs
from lmkb.consolidation.overlap import with_likely_duplicates
from lmkb.consolidation.proposal import Proposal
from lmkb.consolidation.same_predicate import weigh_predicates
from lmkb.consolidation.same_thing import weigh_things
from lmkb.consolidation.vetoes import states_alias
from lmkb.models.embeddings.embedder import Embed

Names = tuple[str, str]
Weigh = Callable[[Cluster, Cluster], Proposal | None]

_LEAST_COSINE_OF_PREDICATES = 0.4
_LEAST_COSINE_OF_THINGS = 0.6
_MOST_ADDED = 3


class Candidates:
    """The pairs that are worth a look, among the names as they stand when this is made."""

    def __init__(self, graph: Graph, embed: Embed) -> None:
        self.graph = graph
        self._aliases = _stated_aliases(graph)
        things = [thing for thing in graph.things.clusters() if thing.kind != "literal"]
        # Embedding is the costliest step, and in vain for a name that no evidence could merge.
        promising = with_likely_duplicates(graph)
        self._things = [
            *_nested(graph.things, things),
            *sorted(self._aliases),
            *_close([x for x in things if x in promising], embed, _LEAST_COSINE_OF_THINGS),
        ]
        self._predicates = _close(graph.predicates.clusters(), embed, _LEAST_COSINE_OF_PREDICATES)

    def proposals(self) -> Iterator[Proposal]:
        """Pairs with nothing for them are dropped, so that a further look costs little."""
        yield from _weighed(self.graph.things, self._things, self._weigh_things)
        weigh = partial(weigh_predicates, self.graph)
        yield from _weighed(self.graph.predicates, self._predicates, weigh)

    def _weigh_things(self, first: Cluster, second: Cluster) -> Proposal | None:
        names = first.name, second.name
        stated = len(self._aliases & {names, names[::-1]})
        return weigh_things(self.graph, first, second, stated)


def _weighed(space: Space, pairs: list[Names], weigh: Weigh) -> Iterator[Proposal]:
    promising = []
    for names in pairs:
        for clusters in space.pair(*names):
            if proposal := weigh(*clusters):
                promising.append(names)
                yield proposal
    pairs[:] = promising


def _close(clusters: list[Cluster], embed: Embed, least: float) -> list[Names]:
    texts = [" ".join(each.words()) if each.is_predicate else each.name for each in clusters]
    return [(clusters[a].name, clusters[b].name) for a, b in close_pairs(texts, embed, least)]


def _nested(space: Space, things: list[Cluster]) -> Iterator[Names]:
    """A name that is another with a few words at one end is close without an embedding."""
    for thing in things:
        parts = thing.name.split()
        for cut in range(1, min(len(parts), _MOST_ADDED + 1)):
            for bare in (" ".join(parts[cut:]), " ".join(parts[:-cut])):
                if bare in space.cluster_of:
                    yield bare, thing.name


def _stated_aliases(graph: Graph) -> set[Names]:
    """A thing and what it is also called. These need not look alike."""
    pairs = {
        (edge.subject.name, edge.object.name)
        for predicate in filter(states_alias, graph.predicates.clusters())
        for edge in predicate.edges()
    }
    things = graph.things
    for name, alias in graph.aliases:
        if name in things.cluster_of and alias in things.cluster_of:
            pairs.add((things.canonical(name), things.canonical(alias)))
    return pairs
