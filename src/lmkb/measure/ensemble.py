"""One run from the triples that several runs agree on."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from lmkb.core import progress
from lmkb.core.records import Claim, Entity, Triple
from lmkb.core.states import BEST_KNOWN_FIRST
from lmkb.measure.compare import any_consolidated
from lmkb.store import overlap
from lmkb.store.files import build_run
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.notes import Origin, all_aliases, origins_of
from lmkb.store.overlap import Label, Use, Vote
from lmkb.store.run import Run
from lmkb.store.writer import Writer

CopyReply = Callable[[int, int | None], int | None]

_REMEMBERED_REPLIES = 50_000


def write_ensemble(
    runs: Sequence[Run],
    k: int,
    target: Path,
    *,
    sources: Sequence[str],
    force: bool = False,
    through: bool = False,
) -> None:
    """Keep the triples that are in at least k runs.

    With `through`, the runs are temporary derivatives of `sources`, so origins pass through them.
    """
    with build_run(target, _meta(runs, k, sources), force=force) as ensemble:
        writer, journal = Writer(ensemble), Journal(ensemble)

        @lru_cache(_REMEMBERED_REPLIES)
        def copy(source: int, reply: int | None) -> int | None:
            return None if reply is None else journal.copy(runs[source], reply)

        total = sum(run.count("triples") for run in runs)
        with progress.step("Writing the ensemble", total, "triples") as advance:
            for triple, votes in overlap.votes(runs, k, advance):
                fact = _add_fact(writer, triple, votes, copy)
                for vote in votes:
                    own = [Origin(0, triple, vote.reply)]
                    for each in origins_of(runs[vote.source], vote.fact) if through else own:
                        if each.source == 0:
                            reply = copy(vote.source, each.reply)
                            writer.add_origin(fact, Origin(vote.source, each.triple, reply))
        for use, labels in overlap.labels(ensemble, runs):
            _add_label(writer, use, labels)
        _add_seeds(writer, runs, k)
        for run in runs:
            for name, alias in all_aliases(run):
                if overlap.mentions(ensemble, name):
                    writer.add_alias(name, alias)


def _meta(runs: Sequence[Run], k: int, sources: Sequence[str]) -> Metadata:
    return Metadata(
        language=_shared(run.meta.language for run in runs),
        topic=_shared(run.meta.topic for run in runs),
        kind="ensemble",
        sources=list(sources),
        settings={"k": k},
        notes=[f"It holds the triples that are in at least {k} of {len(runs)} runs."],
        consolidated=any_consolidated(runs),
        class_predicate=statistics.mode(sorted(run.class_predicate for run in runs)),
    )


def _shared(values: Iterable[str | None]) -> str | None:
    given = set(values) - {None}
    return given.pop() if len(given) == 1 else None


def _add_fact(writer: Writer, triple: Triple, votes: list[Vote], copy: CopyReply) -> int:
    # The best witness has a reply, and was asked about this very subject.
    witness = min(votes, key=lambda vote: (vote.reply is None, vote.asked is not None))
    confidences = [vote.confidence for vote in votes if vote.confidence is not None]
    claim = Claim(
        *triple,
        stated_subject=witness.stated,
        reply=copy(witness.source, witness.reply),
        support=len(votes),
        confidence=statistics.fmean(confidences) if confidences else None,
    )
    return writer.add_fact(claim, asked=witness.asked)


def _add_label(writer: Writer, use: Use, labels: list[Label]) -> None:
    """The sources vote, and a tie goes to the entity. For a subject, one vote is enough."""
    states = {label.state: label.reason for label in labels if label.state}
    literals = sum(label.state is None for label in labels)
    if states and (use.as_subject or (use.as_object and 2 * literals <= len(labels))):
        state = min(states, key=BEST_KNOWN_FIRST.index)
        writer.add_entity(Entity(use.name, None, None, state, states[state], use.reply))
    elif literals and use.as_object:
        writer.add_literal(use.name)


def _add_seeds(writer: Writer, runs: Sequence[Run], k: int) -> None:
    """A seed of k runs stays an entity even if none of its triples does."""
    seeds = Counter(seed for run in runs for seed in run.meta.seeds)
    for seed, count in seeds.items():
        if count >= k and not writer.run.entity(seed):
            writer.add_entity(Entity(seed, 0, state="empty"))
    writer.trace_depths(seeds)
