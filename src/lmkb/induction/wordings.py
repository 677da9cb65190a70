"""Which of a run's predicates are wordings of one relation, in the same or the other direction."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, takewhile

from lmkb.conflicts.relations import among
from lmkb.conflicts.values import is_figure
from lmkb.conflicts.vocabulary import ORDERS
from lmkb.consolidation.cluster import Cluster, Edge, shared_edges
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.proposal import Proposal
from lmkb.consolidation.same_predicate import weigh_predicates
from lmkb.consolidation.spelling import by_spelling
from lmkb.consolidation.vetoes import veto
from lmkb.schemas.spellings import spelling_key
from lmkb.text import predicate_key

_NEARLY_ALL = 0.8
_FEWEST_REVERSED = 2
_OF_SPANS = ("from", "to", "for")
"""Before a figure these have a meaning: "reigned to" is not "reigned"."""
_MOST_BETWEEN_TWO = 12
"""Of the predicates that join the same two names, only so many are paired."""


def merge_synonyms(graph: Graph) -> None:
    """Merge the predicates that consolidation would, and the wordings that `lmkb.text` knows."""
    # A schema cannot tell these apart, whatever their facts say.
    for pair in _with_equal(graph, spelling_key):
        graph.merge(*pair, "case style")
    # Each merge is evidence for others, and proposals are made one at a time.
    while True:
        before = len(graph.predicates.clusters())
        for proposal in _proposals(graph):
            if proposal.proven and not veto(graph, proposal):
                graph.merge(proposal.first, proposal.second, proposal.reason)
        for first, second in _with_equal(graph, predicate_key):
            if _mean_the_same(first, second):
                graph.merge(first, second, "known wording")
        if len(graph.predicates.clusters()) == before:
            return


def _proposals(graph: Graph) -> Iterator[Proposal]:
    yield from takewhile(lambda each: each.first.is_predicate, by_spelling(graph))
    for names in _sharing_pairs(graph):
        for first, second in graph.predicates.pair(*names):
            if proposal := weigh_predicates(graph, first, second):
                yield proposal


def _with_equal(graph: Graph, key: Callable[[str], Hashable]) -> Iterator[tuple[Cluster, Cluster]]:
    """The clusters, as they are by then, of each two wordings that have the same key."""
    groups = defaultdict[Hashable, list[str]](list)
    for predicate in graph.predicates.clusters():
        for wording in sorted(predicate.uses) if predicate.size else ():
            groups[key(wording)].append(wording)
    for wordings in groups.values():
        for place, wording in enumerate(wordings):
            for earlier in wordings[: min(place, _MOST_BETWEEN_TWO)]:
                yield from graph.predicates.pair(earlier, wording)


def _sharing_pairs(graph: Graph) -> list[tuple[str, str]]:
    """The predicates that join the same subject and object, those that do so most often first."""
    counts = Counter(
        pair
        for names in _between(graph).values()
        for pair in combinations(sorted(names)[:_MOST_BETWEEN_TWO], 2)
    )
    return sorted(counts, key=lambda pair: (-counts[pair], pair))


def _between(graph: Graph) -> dict[tuple[Cluster, Cluster], list[str]]:
    """The predicates that lead from each subject to each object."""
    found = defaultdict(list)
    for predicate in graph.predicates.clusters():
        for edge in predicate.edges():
            found[edge.subject, edge.object].append(predicate.name)
    return found


def _mean_the_same(first: Cluster, second: Cluster) -> bool:
    """Whether two wordings that `lmkb.text` takes for one are so in this run.

    With dates and numbers they are. With names, "built" is not "built in", nor a person's "company
    listed in" the same as "listed in", nor "based on" the same as "headquarters". So each must have
    a word of its own, in one tense, and the two some object in common.
    """
    language = first.language
    ours, theirs = set(first.gist()), set(second.gist())
    if any(figures := [_has_figures(first), _has_figures(second)]):
        return all(figures) and (ours ^ theirs).isdisjoint(_OF_SPANS)
    ours, theirs = ours - language.prepositions, theirs - language.prepositions
    if ours <= theirs or theirs <= ours or (ours ^ theirs) & language.tenses:
        return False
    objects = {edge.object for edge in first.edges()}
    return any(x.object in objects for x in second.edges()) and not _is_reversed(first, second)


def _has_figures(predicate: Cluster) -> bool:
    figures = sum(is_figure(edge.object.name) for edge in predicate.edges())
    return figures >= _NEARLY_ALL * predicate.size


def inverses(graph: Graph, predicates: Sequence[Cluster]) -> dict[Cluster, Cluster]:
    """Each predicate that is a larger one turned round, with that one. `predicates` go by size."""
    between, rank = _between(graph), {each: place for place, each in enumerate(predicates)}
    found: dict[Cluster, Cluster] = {}
    for smaller in predicates:
        back = {x for edge in smaller.edges() for x in between.get((edge.object, edge.subject), ())}
        others = {graph.predicates.cluster_of[name] for name in back} & rank.keys()
        for larger in sorted(others - found.keys(), key=rank.__getitem__):
            is_larger = rank[larger] < rank[smaller]
            if is_larger and _is_reversed(smaller, larger) and _are_opposites(smaller, larger):
                found[smaller] = larger
                break
    return found


def _is_reversed(first: Cluster, second: Cluster) -> bool:
    """Whether their facts join the same names, and nearly always in opposite directions."""
    turned = sum(
        Edge(edge.object, second, edge.subject) in first.all_edges for edge in first.edges()
    )
    alike = len(shared_edges(first, second))
    return turned >= max(_FEWEST_REVERSED, _NEARLY_ALL * (turned + alike))


def _are_opposites(first: Cluster, second: Cluster) -> bool:
    """The words must agree too: "child" is the reverse of "father" only for some children."""
    language = first.language
    ours, theirs = set(first.gist()), set(second.gist())
    if ours & theirs and ours ^ theirs <= language.inverting:
        return True
    return any(
        among([up.name], order.up) and among([down.name], order.down)
        for order in ORDERS
        if order.name != "descent"
        for up, down in ((first, second), (second, first))
    )
