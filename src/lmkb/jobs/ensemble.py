"""Keep what several runs agree on."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import flag, read, whole
from lmkb.formats.open import check_run_output
from lmkb.jobs.keywords import SimilarityKeywords
from lmkb.measure.compare import any_consolidated, near_copies_among, triple_holders
from lmkb.measure.ensemble import write_ensemble
from lmkb.measure.inputs import embedder_for, open_runs, two_or_more
from lmkb.measure.metrics import elbow, support_curve
from lmkb.measure.near_copies import warning_on
from lmkb.measure.settings import SimilaritySettings
from lmkb.measure.stability import Stability, disjoint_groups, stability_of
from lmkb.store.files import read_run
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_VOTES_TWICE = (
    "Their agreement proves nothing, yet it counts as two votes: "
    "unless they are independent repeats, leave one of each pair out."
)


@dataclass(frozen=True)
class Ensemble:
    """What `lmkb ensemble` reports. The fields are its JSON keys."""

    output: Path
    runs: list[str]
    consolidated: bool
    k: int
    curve: list[int]
    """The triples in at least 1, 2, … runs."""
    triples: int
    entities: int
    stability: Stability | None
    near_copies: list[tuple[str, str]] = field(default_factory=list)
    """The pairs of runs that cast much the same vote twice."""


def ensemble(
    runs: Iterable[PathLike],
    output: PathLike,
    *,
    k: int | None = None,
    consolidate: bool = False,
    stability: bool = False,
    group_size: int | None = None,
    force: bool = False,
    **settings: Unpack[SimilarityKeywords],
) -> Ensemble:
    """Write a run of the triples that are in at least k runs; by default k is at the elbow.

    `stability` also compares the ensembles of disjoint groups, with the settings of `compare`.
    """
    paths, similarity = two_or_more(runs, "ensemble"), SimilaritySettings.of(settings)
    given_k = None if k is None else read("k", whole(1), k)
    size = None if group_size is None else read("group_size", whole(2), group_size)
    if given_k and given_k > len(paths):
        raise InputError(f"No triple can be in {given_k} of {len(paths)} runs: lower -k.")
    unused = ["group_size"] if size else similarity.semantic_choices()
    if unused and not stability:
        raise InputError(f"{flag(unused[0])} belongs to --stability: add that, or leave it out.")
    target = check_run_output(output, force=force, sources=paths)
    with (
        open_runs(paths) as inputs,
        _consolidated(inputs, similarity) if consolidate else nullcontext(inputs) as named,
    ):
        voters = list(named.values())
        held = triple_holders(voters)
        curve = support_curve(held, len(voters))
        # Merged names make honest repeats more alike, so the runs are judged as they were given.
        if copies := near_copies_among(inputs, None if consolidate else held):
            log.warning(warning_on(copies, _VOTES_TWICE))
        least = given_k or elbow(curve)
        gain = None
        if stability:
            groups = disjoint_groups(list(named), least, size)
            with embedder_for(named, similarity) as embedder:
                gain = stability_of(named, least, groups, embedder, similarity.threshold)
        sources = list(map(str, paths))
        write_ensemble(voters, least, target, sources=sources, force=force, through=consolidate)
        merged = any_consolidated(voters)
    if not curve[least - 1]:
        log.warning(f"No triple is in {least} of the runs, so {target} is empty.")
    with read_run(target) as written:
        counts = written.count("triples"), written.count("entities")
    pairs = [each.pair for each in copies]
    return Ensemble(target, list(named), merged, least, curve, *counts, gain, pairs)


@contextmanager
def _consolidated(
    runs: Mapping[str, Run], settings: SimilaritySettings
) -> Iterator[dict[str, Run]]:
    from lmkb.jobs.consolidate import consolidate

    with TemporaryDirectory(prefix="lmkb-") as folder, ExitStack() as opened:
        paths = [run.path for run in runs.values()]
        merged = consolidate(paths, Path(folder, "runs"), lexical=settings.lexical).runs
        yield {
            name: opened.enter_context(read_run(path))
            for name, path in zip(runs, merged, strict=True)
        }
