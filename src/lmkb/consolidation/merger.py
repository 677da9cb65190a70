"""The steps in order, repeated until none merges anything.

A merge is evidence for others: two subjects that become one show which predicates agree. The last
round sees just what a second pass would, which is why that pass changes nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from lmkb.consolidation.cluster import Cluster
from lmkb.consolidation.evidence import Candidates
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.judge import MergeJudge
from lmkb.consolidation.proposal import Proposal
from lmkb.consolidation.qualifiers import by_additions
from lmkb.consolidation.spelling import by_spelling
from lmkb.consolidation.vetoes import veto
from lmkb.models.embeddings.embedder import Embed


def merge_proven(graph: Graph, embed: Embed | None) -> list[Proposal]:
    """Make every merge that is proven, and return the doubtful ones that no veto rules out."""
    doubts: list[Proposal] = []
    while True:
        doubts.clear()
        if _apply(graph, chain(by_spelling(graph), by_additions(graph)), doubts):
            continue
        if not embed:
            break
        candidates = Candidates(graph, embed)
        if not _apply(graph, candidates.proposals(), doubts):
            break
        # Searching for neighbours costs more than weighing them again.
        while _apply(graph, candidates.proposals(), []):
            pass
    distinct: dict[frozenset[Cluster], Proposal] = {}
    for doubt in doubts:
        distinct.setdefault(frozenset((doubt.first, doubt.second)), doubt)
    return [doubt for doubt in distinct.values() if not veto(graph, doubt)]


async def decide(
    graph: Graph, doubts: list[Proposal], embed: Embed | None, judge: MergeJudge
) -> list[Proposal]:
    """Put the doubts to a model, and those that its merges raise. Return what remains."""
    asked: set[tuple[Cluster, Cluster]] = set()
    while fresh := [doubt for doubt in doubts if doubt[:2] not in asked]:
        asked.update(doubt[:2] for doubt in fresh)
        _apply(graph, _agreed(graph, fresh, await judge.are_same(fresh)), [])
        doubts = merge_proven(graph, embed)
    return doubts


def _agreed(
    graph: Graph, doubts: Sequence[Proposal], verdicts: Sequence[bool | None]
) -> Iterator[Proposal]:
    """Every no is recorded first, so that no chain of yeses gets round it."""
    agreed = []
    for doubt, same in zip(doubts, verdicts, strict=True):
        space = graph.space(of_predicates=doubt.first.is_predicate)
        if same:
            agreed.append((space, doubt.first.name, doubt.second.name, doubt))
        elif same is not None:
            space.keep_apart(doubt.first.name, doubt.second.name)
    for space, first, second, doubt in agreed:
        for pair in space.pair(first, second):
            yield Proposal(*pair, f"model-labelled, on {doubt.reason}", True, doubt.likeness)


def _apply(graph: Graph, proposals: Iterable[Proposal], doubts: list[Proposal]) -> int:
    merged = 0
    for proposal in proposals:
        if not proposal.proven:
            doubts.append(proposal)
        elif not veto(graph, proposal):
            graph.merge(proposal.first, proposal.second, proposal.reason)
            merged += 1
    return merged
