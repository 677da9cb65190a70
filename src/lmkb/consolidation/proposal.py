"""A merge that a rule puts forward."""

from enum import Enum, auto
from typing import NamedTuple

from lmkb.consolidation.cluster import Cluster


class Likeness(Enum):
    """How alike the two names are. The less, the more vetoes apply."""

    SAME_WORDS = auto()
    ADDED_WORDS = auto()
    OTHER_WORDS = auto()


class Proposal(NamedTuple):
    """Two clusters that may be one, and why."""

    first: Cluster
    second: Cluster
    reason: str
    proven: bool
    """Otherwise it is doubtful, and left to a model or the user."""
    likeness: Likeness = Likeness.OTHER_WORDS
