"""`consolidate`: one name for one thing, across runs."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from lmkb.consolidation import taxonomy as hierarchy
from lmkb.consolidation.decisions import impose, read_decisions, write_doubts
from lmkb.consolidation.judge import Judge
from lmkb.consolidation.ledger import new_merges
from lmkb.consolidation.merger import merge_names
from lmkb.consolidation.outputs import Outputs
from lmkb.consolidation.pool import pool
from lmkb.consolidation.rewrite import rewrite
from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import flag
from lmkb.core.settings import ModelSettings
from lmkb.core.tasks import run_sync
from lmkb.formats.open import open_run
from lmkb.formats.tables import write_table
from lmkb.models.asker import Asker
from lmkb.models.embeddings.embedder import Embedder, default_model
from lmkb.store.journal import cache_journal
from lmkb.store.merges import Kind, Merge
from lmkb.store.notes import all_subclasses

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Consolidation:
    """What `lmkb consolidate` reports. The fields are its JSON keys."""

    runs: list[Path]
    """The new runs, in the order of the inputs."""
    merges: Path
    merged: dict[str, int]
    """The number of names merged away, by kind."""
    doubtful: int
    """Pairs that were neither merged nor ruled out."""
    triples_before: int
    triples_after: int
    subclasses: int
    """Classes that have a parent."""
    requests: int = 0
    cost_usd: float | None = 0.0


def consolidate(
    runs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    decisions: PathLike | None = None,
    doubtful: PathLike | None = None,
    embeddings: bool = True,
    taxonomy: bool = False,
    judge: bool = False,
    force: bool = False,
    **settings: Any,
) -> Consolidation:
    """Find one mapping of names for all the runs, and write each anew into the folder `output`.

    A model decides the doubtful pairs if `judge` is set or a `model` is given.
    """
    model = ModelSettings.of(settings)
    given = [name for name, value in settings.items() if value is not None]
    judge = judge or "model" in given
    if given and not judge:
        raise InputError(f"{flag(given[0])} is for a model, and none is asked: add --model.")
    work = partial(
        consolidate_with,
        runs=runs,
        output=output,
        decisions=decisions,
        doubtful=doubtful,
        embeddings=embeddings,
        taxonomy=taxonomy,
        force=force,
    )

    async def with_model() -> Consolidation:
        with cache_journal("consolidate") as journal:
            async with Asker(model, journal) as ask:
                result = await work(Judge(ask, ask.concurrency))
                return replace(result, requests=ask.spent.requests, cost_usd=ask.spent.cost)

    return run_sync(with_model() if judge else work(None))


async def consolidate_with(
    judge: Judge | None,
    runs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    decisions: PathLike | None = None,
    doubtful: PathLike | None = None,
    embeddings: bool = True,
    taxonomy: bool = False,
    force: bool = False,
) -> Consolidation:
    """As `consolidate`, for a job that has a model and a budget of its own."""
    inputs = [
        Path(x).expanduser() for x in ([runs] if isinstance(runs, str | os.PathLike) else runs)
    ]
    decided = [] if decisions is None else read_decisions(decisions)
    outputs = Outputs.checked(inputs, output, doubtful, force=force, also_read=decisions)
    with ExitStack() as stack:
        sources = [stack.enter_context(open_run(path)) for path in inputs]
        graph = pool(sources)
        impose(graph, decided)
        languages = (source.meta("language") for source in sources)
        embed = Embedder(default_model(languages)) if embeddings else None
        doubts = await merge_names(graph, embed, judge)
        forest = hierarchy.inherited(graph, (x for run in sources for x in all_subclasses(run)))
        if taxonomy:
            await hierarchy.arrange(graph, forest, embed, judge)
        if judge and judge.unanswered:
            log.warning(f"The model left {judge.unanswered:,} of the questions unanswered.")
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
    merged = {kind: counts[kind] for kind in get_args(Kind)}
    return Consolidation(
        outputs.runs, outputs.merges, merged, len(doubts), before, after, len(forest.parents)
    )
