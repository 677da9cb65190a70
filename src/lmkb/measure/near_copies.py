"""Runs that share so many triples that their agreement proves nothing."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from lmkb.core.statistics import wilson
from lmkb.core.wording import counted

_LEAST_SHARE = 0.75
"""Independent repeats of one model have been seen to share up to 0.6."""
_MOST_SPELT_OUT = 5


class NearCopy(NamedTuple):
    """Two runs, the smaller of which is largely in the other."""

    first: str
    second: str
    first_size: int
    second_size: int
    shared: int

    @property
    def pair(self) -> tuple[str, str]:
        """The names of the two runs."""
        return self.first, self.second

    def __str__(self) -> str:
        (size, smaller), (other_size, larger) = sorted(
            [(self.first_size, self.first), (self.second_size, self.second)]
        )
        if self.shared == other_size:
            overlap = f"they have the same {size:,} triples"
        elif self.shared == size:
            overlap = f"all {size:,} triples of {smaller} are in {larger}"
        else:
            percent = min(round(100 * self.shared / size), 99)
            overlap = f"{percent}% of the {size:,} triples of {smaller} are in {larger}"
        return f"{self.first} and {self.second} are near copies: {overlap}."


def find_near_copies(names: Sequence[str], shared: Sequence[Sequence[int]]) -> list[NearCopy]:
    """From the triples that each pair of runs shares, with the runs' sizes on the diagonal."""
    pairs = (
        NearCopy(names[i], names[j], shared[i][i], shared[j][j], shared[i][j])
        for i, j in combinations(range(len(names)), 2)
    )
    return [pair for pair in pairs if _shares_too_much(pair)]


def _shares_too_much(pair: NearCopy) -> bool:
    # By the smaller run, since a copy that was then crawled further has a low Jaccard.
    size = min(pair.first_size, pair.second_size)
    if not size:
        return False
    # By the low end of the interval, since a few triples can coincide by chance.
    least, _ = wilson(pair.shared, size)
    return least >= _LEAST_SHARE


def warning_on(copies: Sequence[NearCopy], consequence: str) -> str:
    """Sentences that name the first few pairs, and then what follows for the job at hand."""
    sentences = [str(each) for each in copies[:_MOST_SPELT_OUT]]
    if more := len(copies) - len(sentences):
        sentences.append(f"The same goes for {counted(more, 'more pair')}.")
    return " ".join([*sentences, consequence])
