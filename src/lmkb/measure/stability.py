"""The stability that ensembling gains, measured as in section 5.4 of the miniGPTKB paper."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lmkb.core.errors import InputError
from lmkb.core.iterables import batched
from lmkb.measure.compare import Comparison, compare_runs
from lmkb.measure.ensemble import write_ensemble
from lmkb.measure.settings import THRESHOLD
from lmkb.models.embeddings.embedder import Embedder
from lmkb.store.files import read_run
from lmkb.store.run import Run


@dataclass(frozen=True)
class Stability:
    """How far runs agree, before and after ensembling."""

    groups: list[list[str]]
    single: Comparison
    """Among all the runs, one by one."""
    ensembled: Comparison
    """Among the groups' ensembles."""


def disjoint_groups(names: list[str], k: int, size: int | None = None) -> list[list[str]]:
    """Consecutive groups of `size` runs, or of k, as in the paper. Runs left over join none."""
    size = size or max(k, 2)
    if size < k:
        raise InputError(f"A group of {size} runs cannot give {k} votes: raise --group-size.")
    if len(names) < 2 * size:
        raise InputError(
            f"--stability compares two or more groups of {size} runs: "
            f"give at least {2 * size} runs, not {len(names)}."
        )
    return [group for group in batched(names, size) if len(group) == size]


def stability_of(
    runs: Mapping[str, Run],
    k: int,
    groups: list[list[str]],
    embedder: Embedder | None,
    threshold: float = THRESHOLD,
) -> Stability:
    """Compare the runs one by one, and then the ensembles of their groups."""
    single = compare_runs(runs, embedder, threshold)
    with TemporaryDirectory(prefix="lmkb-") as folder, ExitStack() as opened:
        ensembles = {}
        for number, group in enumerate(groups, 1):
            path = Path(folder, f"{number}.db")
            write_ensemble([runs[name] for name in group], k, path, sources=group)
            ensembles[f"group {number}"] = opened.enter_context(read_run(path))
        return Stability(groups, single, compare_runs(ensembles, embedder, threshold))
