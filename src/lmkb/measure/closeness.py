"""How near each name of one run comes to the names of another, by the cosine of their vectors."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lmkb.core import progress
from lmkb.models.embeddings.embedder import Embed

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
Closeness = dict[tuple[int, int], Floats]
"""For runs i and j, by position: the cosine of each name of i with its nearest name in j."""

_BLOCK = 2048
_ROUNDING = 1e-6


def closeness(names: Sequence[Sequence[str]], embed: Embed) -> Closeness:
    """For every ordered pair of runs that both have names."""
    pairs = list(combinations([at for at, each in enumerate(names) if each], 2))
    if not pairs:
        return {}
    distinct = sorted(set().union(*names))
    vectors = embed(distinct)
    row_of = {name: row for row, name in enumerate(distinct)}
    rows = [np.array([row_of[name] for name in each], np.intp) for each in names]
    found: Closeness = {}
    work = sum(len(rows[i]) * len(rows[j]) for i, j in pairs)
    with progress.step("Matching names", work, "pairs") as advance:
        for i, j in pairs:
            best = _best(vectors, rows[i], rows[j], advance)
            found[i, j], found[j, i] = best[rows[i]], best[rows[j]]
    return found


def mean_cosine(cosines: Floats) -> float:
    """The paper's Hausdorff similarity, in one direction."""
    return float(cosines.mean(dtype=np.float64))


def matched_pct(cosines: Floats, threshold: float) -> float:
    """The percentage of names that have a semantic match."""
    return 100 * float((cosines >= threshold - _ROUNDING).mean())


def _best(vectors: Floats, first: Rows, second: Rows, advance: progress.Advance) -> Floats:
    """By row of `vectors`. A name in both runs scores 1, so those never meet each other."""
    both = np.intersect1d(first, second)
    best = np.full(len(vectors), -1, np.float32)
    best[both] = 1
    advance(len(both) ** 2)
    for own, others in ((np.setdiff1d(first, both), second), (np.setdiff1d(second, both), both)):
        for block in _blocks(own):
            left = vectors[block]
            for other in _blocks(others):
                cosines = left @ vectors[other].T
                best[block] = np.maximum(best[block], cosines.max(axis=1))
                best[other] = np.maximum(best[other], cosines.max(axis=0))
                advance(cosines.size)
    return best.clip(max=1)


def _blocks(rows: Rows) -> list[Rows]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
