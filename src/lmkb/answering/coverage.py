"""Whether a lookup answers the question that was asked, and not one near it."""

from itertools import pairwise

from lmkb.answering.grounding import words_in
from lmkb.answering.lookups import Lookup, has_figure
from lmkb.answering.mentions import Mention, Question
from lmkb.text.additions import TITLES
from lmkb.text.tokenising import vocabulary

_NEGATES = vocabulary("not never without except neither isn aren wasn weren doesn didn hasn")
_COMPARES = vocabulary(
    "than most least fewest average largest biggest smallest highest lowest longest shortest "
    "tallest oldest youngest newest earliest"
)


class Coverage:
    """The words of a question that a lookup must speak of."""

    def __init__(self, question: Question, mentions: list[Mention]) -> None:
        self._words = words = question.words
        self._known = _places(mentions)
        self._names = [set(range(*span)) for span in question.proper_names()]
        free = {at: word for at, word in enumerate(words) if at not in self._known}
        self._figures = {at for at, word in free.items() if has_figure(word)}
        self._operators = {at for at, word in free.items() if word in _NEGATES | _COMPARES}
        self._joined: set[int] = set()
        for first, second in pairwise(self._names):
            if min(second) - max(first) == 2 and free.get(min(second) - 1) in ("and", "or"):
                self._joined |= first | second

    @property
    def is_too_hard(self) -> bool:
        """Whether it negates, compares or has two subjects, as only a fact's own words might."""
        return bool(self._operators or self._joined)

    def is_met_by(self, lookup: Lookup) -> bool:
        """A name that only sets the scene may be missing, as long as the run knows that name."""
        held, used = words_in(lookup.example_facts) | TITLES, _places(lookup.mentions)
        needed = self._figures | self._operators | self._joined
        uses_none = not any(name & used for name in self._names)
        for name in self._names:
            needed |= name if uses_none or name & used else name - self._known
        return all(self._words[at] in held for at in needed - used)


def _places(mentions: list[Mention]) -> set[int]:
    return {at for mention in mentions for at in range(*mention.span)}
