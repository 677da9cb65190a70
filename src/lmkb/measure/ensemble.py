"""One run from the triples that several runs agree on."""

import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from lmkb.measure.compare import any_consolidated
from lmkb.store.deriving.derivation import Derivation
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run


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
        derive(Derivation(runs, min_votes=k, through=through), ensemble)


def _meta(runs: Sequence[Run], k: int, sources: Sequence[str]) -> Metadata:
    in_one_schema = all(run.meta.schema == runs[0].meta.schema for run in runs)
    return Metadata(
        language=_shared(run.meta.language for run in runs),
        topic=_shared(run.meta.topic for run in runs),
        kind="ensemble",
        sources=list(sources),
        settings={"k": k},
        notes=[f"It holds the triples that are in at least {k} of {len(runs)} runs."],
        consolidated=any_consolidated(runs),
        schema=runs[0].meta.schema if in_one_schema else None,
        class_predicate=statistics.mode(sorted(run.class_predicate for run in runs)),
    )


def _shared(values: Iterable[str | None]) -> str | None:
    given = set(values) - {None}
    return given.pop() if len(given) == 1 else None
