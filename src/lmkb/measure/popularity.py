"""Agreement between runs by how well known an entity is: the paper's figure 3."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from lmkb.core.statistics import spread
from lmkb.measure.closeness import Closeness, matched_pct, mean_cosine
from lmkb.measure.metrics import jaccard

StatementCounts = Mapping[str, int | None]
"""Each entity's count of statements. One that is left out, or has None, was not found."""

BUCKETS = ("not found", "0-25%", "25-50%", "50-75%", "75-100%")


@dataclass(frozen=True)
class Bucket:
    """Agreement on the entities in one range of popularity."""

    bucket: str
    yield_mean: float | None
    yield_std: float | None
    jaccard: float | None
    """Against the same bucket of each other run: against a whole run, a quartile would be held
    to a quarter. The measures that follow go one way, from the bucket to each other whole run."""
    jaccard_std: float | None
    exact_pct: float | None
    exact_pct_std: float | None
    hausdorff: float | None
    hausdorff_std: float | None
    match_pct: float | None
    match_pct_std: float | None


def by_popularity(
    names: Sequence[Sequence[str]],
    popularity: Sequence[StatementCounts],
    near: Closeness,
    threshold: float,
) -> list[Bucket]:
    """Agreement in each quartile of popularity, and on the entities that were not found."""
    whole = [set(each) for each in names]
    by_bucket = zip(*map(_partition, names, popularity), strict=True)
    buckets = []
    for title, positions in zip(BUCKETS, by_bucket, strict=True):
        members = [{names[run][at] for at in each} for run, each in enumerate(positions)]
        pairs = [(i, j) for i, j in permutations(range(len(names)), 2) if members[i]]
        cosines = [near[i, j][positions[i]] for i, j in pairs if (i, j) in near]
        buckets.append(
            Bucket(
                title,
                *spread(map(len, members)),
                *spread(jaccard(len(a & b), len(a), len(b)) for a, b in combinations(members, 2)),
                *spread(100 * len(members[i] & whole[j]) / len(members[i]) for i, j in pairs),
                *spread(map(mean_cosine, cosines)),
                *spread(matched_pct(each, threshold) for each in cosines),
            )
        )
    return buckets


def _partition(names: Sequence[str], popularity: StatementCounts) -> list[list[int]]:
    """The positions of the names in each bucket. Equal counts are ranked by name."""
    counts = [popularity.get(name) for name in names]
    found = sorted((count, names[at], at) for at, count in enumerate(counts) if count is not None)
    buckets = [[at for at, count in enumerate(counts) if count is None], [], [], [], []]
    for rank, (_, _, at) in enumerate(found):
        buckets[1 + 4 * rank // len(found)].append(at)
    return buckets
