"""What a signal is: something that observes a subject's facts, in figures and in words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from lmkb.core.records import Fact
from lmkb.core.statistics import logit
from lmkb.store.scores import Rival

SIGNALS = ("peers", "reask", "confidence", "support", "verdict", "conflicts", "place", "wording")
WEAK_SIGNALS = frozenset(["conflicts", "place", "wording"])
"""These need nothing but the triples, and so cannot tell that a fact is true."""

_NEAREST_TO_CERTAIN = 0.005


class Observation(NamedTuple):
    """What one signal noticed about one fact."""

    fact: int
    signal: str
    features: Mapping[str, float]
    """Each has its weight in `weights.toml`. A feature that is left out counts as 0."""
    text: str
    """The same for a reader."""
    rivals: tuple[Rival, ...] = ()


Signal = Callable[[Sequence[Fact]], Iterable[Observation]]
"""It is given all facts of one subject, in the order of the reply."""


def log_odds(probability: float) -> float:
    """Bounded, since a token's probability of 0.99999 proves no more than one of 0.995."""
    return logit(probability, _NEAREST_TO_CERTAIN)
