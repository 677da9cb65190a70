"""An entity that bears a name in one run, and how alike two of them are."""

from functools import cached_property
from math import sqrt

from lmkb.core.names import bare_name, folded
from lmkb.store import checking, resolutions
from lmkb.store.run import Run
from lmkb.text.descriptions import Description, read_description, stems_of

_MOST_OBJECTS, _MOST_POINTING, _MOST_MENTIONS = 100, 20, 20
_FEWEST_FACTS = 3
"""With fewer, what a run does not say of an entity means nothing."""
_WEIGHT_OF_NEIGHBOURS = 2
_UNSEEN_NEIGHBOURS = 3
"""Added to each count, so that one shared neighbour is never enough."""
_WEIGHT_OF_FACTS = 0.7
"""Of a word that only an object has. The planet Mercury is named after a "Roman god" too."""
_WEIGHT_BESIDE_FACTS = 0.25
"""Two that are each a "city" must also share some neighbours, if both have facts."""
_UNLIKE_BELOW = 0.1


class Bearer:
    """One run's entity. Its facts are read only where its description settles nothing."""

    def __init__(self, run: Run, name: str, description: str | None) -> None:
        self.run, self.name, self.description = run, name, description

    @cached_property
    def described(self) -> Description:
        """The words of its description and of its title's qualifier."""
        return read_description(self.name, self.description)

    @cached_property
    def neighbours(self) -> frozenset[str]:
        """The bare names that its facts join it with, less its classes."""
        objects = (name for predicate, name in self._facts if predicate != self.run.class_predicate)
        pointing = (each.subject for each in self.run.facts(object=self.name, limit=_MOST_POINTING))
        return frozenset(folded(bare_name(name)) for name in (*objects, *pointing))

    def likeness(self, other: "Bearer") -> float:
        """More for each shared neighbour, and the more of the descriptions is borne out."""
        shares = self._shares(other)
        if self._has_facts and other._has_facts:
            by_words = _WEIGHT_BESIDE_FACTS * min(shares, default=0.0)
        else:
            by_words = max(shares, default=0.0)
        return by_words + self._by_neighbours(other)

    def is_unlike(self, other: "Bearer") -> bool:
        """Whether two runs that know enough of their entities say nothing alike of them."""
        return (
            not self.described.share_in(other.described.stems)
            and self.run.meta.language == other.run.meta.language
            and self._has_facts
            and other._has_facts
            and self._by_neighbours(other) < _UNLIKE_BELOW
            and not min(self._shares(other), default=0.0)
        )

    def _shares(self, other: "Bearer") -> list[float]:
        """For each that has a description, how much of it the other bears out."""
        pairs = (self, other), (other, self)
        return [judge._bears_out(one.described) for one, judge in pairs if one.described.stems]

    def _by_neighbours(self, other: "Bearer") -> float:
        ours, theirs = self.neighbours, other.neighbours
        size = sqrt((len(ours) + _UNSEEN_NEIGHBOURS) * (len(theirs) + _UNSEEN_NEIGHBOURS))
        return _WEIGHT_OF_NEIGHBOURS * len(ours & theirs) / size

    def _bears_out(self, described: Description) -> float:
        in_all = described.share_in(self._called | self._stated)
        return max(described.share_in(self._called), _WEIGHT_OF_FACTS * in_all)

    @cached_property
    def _facts(self) -> list[tuple[str, str]]:
        return [row[1:3] for row in checking.about(self.run, self.name, _MOST_OBJECTS)]

    @property
    def _has_facts(self) -> bool:
        return len(self._facts) >= _FEWEST_FACTS

    @cached_property
    def _called(self) -> frozenset[str]:
        """The stems of its classes, and of all the ways in which it was described."""
        mentions = resolutions.resolutions_of(self.run, self.name, _MOST_MENTIONS)
        classes = (name for predicate, name in self._facts if predicate == self.run.class_predicate)
        return self.described.stems | stems_of([*classes, *(each.description for each in mentions)])

    @cached_property
    def _stated(self) -> frozenset[str]:
        return stems_of(bare_name(name) for _, name in self._facts)
