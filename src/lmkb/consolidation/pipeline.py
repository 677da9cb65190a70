"""A consolidation from its inputs to its outputs."""

import logging
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lmkb.alignment.runs import align
from lmkb.consolidation.decisions import Decision, impose, write_doubts
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.judge import MergeJudge
from lmkb.consolidation.ledger import new_merges
from lmkb.consolidation.merger import decide, merge_proven
from lmkb.consolidation.outputs import Outputs
from lmkb.consolidation.pool import pool
from lmkb.consolidation.proposal import Proposal
from lmkb.consolidation.rewrite import rewrite
from lmkb.consolidation.taxonomy import Forest, forest_of, place_roots
from lmkb.core.records import Ending, NameKind
from lmkb.core.tasks import run_sync
from lmkb.formats.open import open_run
from lmkb.formats.tables import write_table
from lmkb.models.embeddings.embedder import Embed, Embedder, default_model
from lmkb.models.meter import Spent
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from lmkb.store.merges import Merge
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_CATEGORIES: dict[NameKind, str] = {
    "predicate": "predicates",
    "class": "classes",
    "entity": "entities",
    "literal": "literals",
}


@dataclass(frozen=True)
class Consolidation:
    """What `lmkb consolidate` reports. The fields are its JSON keys."""

    output: Path
    """The folder."""
    ending: Ending
    """`limit` where a budget left questions unasked. The runs are written all the same."""
    detail: str | None
    runs: list[Path]
    """The new runs, in the order of the inputs."""
    merges: Path
    merged: dict[str, int]
    """The number of names merged away, by category."""
    doubtful: int
    """Pairs that were neither merged nor ruled out."""
    triples_before: int
    triples: int
    subclasses: int
    """Classes that have a parent."""
    requests: int
    """Sent this time. Earlier replies come from the cache."""
    cost_usd: float | None


class _Outcome(NamedTuple):
    """What is left open, and what was found and spent, once any model has been asked."""

    doubts: list[Proposal]
    forest: Forest
    spent: Spent
    limit: str | None = None


def consolidate_runs(
    inputs: list[Path],
    outputs: Outputs,
    decided: list[Decision],
    model: ModelSettings | None,
    *,
    lexical: bool,
    taxonomy: bool,
    force: bool,
) -> Consolidation:
    """Merge what is proven or `decided`, put the doubts to any `model`, and write the outputs."""
    with ExitStack() as stack:
        sources = [stack.enter_context(open_run(path)) for path in inputs]
        for source in sources:
            stack.enter_context(source.snapshot())
            source.keep_little_in_memory()
        align(sources)
        graph = pool(sources)
        impose(graph, decided)
        languages = (source.meta.language for source in sources)
        embed = None if lexical else Embedder(default_model(languages))
        # Outside the event loop, which would put off Ctrl-C until the next request.
        doubts = merge_proven(graph, embed)
        doubts, forest, spent, limit = (
            run_sync(_consult(model, graph, doubts, sources, embed, taxonomy=taxonomy))
            if model
            else _Outcome(doubts, forest_of(graph, sources, arrange=taxonomy), Spent())
        )
        outputs.make_folder()
        before = sum(source.count("triples") for source in sources)
        after = sum(
            rewrite(source, target, graph, forest.parents, force=force)
            for source, target in zip(sources, outputs.runs, strict=True)
        )
    merges = new_merges(graph)
    write_table(outputs.merges, Merge._fields, merges)
    if outputs.doubtful:
        write_doubts(outputs.doubtful, doubts)
    counts = Counter(merge.kind for merge in merges)
    return Consolidation(
        output=outputs.merges.parent,
        ending="limit" if limit else "finished",
        detail=limit,
        runs=outputs.runs,
        merges=outputs.merges,
        merged={category: counts[kind] for kind, category in _CATEGORIES.items()},
        doubtful=len(doubts),
        triples_before=before,
        triples=after,
        subclasses=len(forest.parents),
        requests=spent.requests,
        cost_usd=spent.cost,
    )


async def _consult(
    model: ModelSettings,
    graph: Graph,
    doubts: list[Proposal],
    sources: list[Run],
    embed: Embed | None,
    *,
    taxonomy: bool,
) -> _Outcome:
    async with open_model(model, cache="consolidate") as ask:
        judge = MergeJudge(ask)
        doubts = await decide(graph, doubts, embed, judge)
        forest = forest_of(graph, sources, arrange=taxonomy)
        if taxonomy:
            await place_roots(graph, forest, embed, judge)
    if judge.limit:
        log.warning(
            f"Stopped at {judge.limit} with {judge.unanswered:,} of the questions unanswered: "
            "give the same command with --force to go on from the cached replies."
        )
    elif judge.unanswered:
        log.warning(f"The model left {judge.unanswered:,} of the questions unanswered.")
    return _Outcome(doubts, forest, ask.spent, judge.limit)
