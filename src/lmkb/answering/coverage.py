"""Whether a lookup answers the question that was asked, and not one near it."""

from itertools import pairwise

from lmkb.answering.grounding import words_in
from lmkb.answering.lookups import Lookup, has_figure
from lmkb.answering.mentions import Mention, Question
from lmkb.text import predicate_words, words
from lmkb.text.additions import TITLES
from lmkb.text.tokenising import vocabulary
from lmkb.text.values import is_only_value

_NEGATES = vocabulary("not never without except neither isn aren wasn weren doesn didn hasn")
_COMPARES = vocabulary(
    "than most least fewest average largest biggest smallest highest lowest longest shortest "
    "tallest oldest youngest newest earliest"
)
_TIMES = vocabulary("date time year month day period era age century during season reign")


class Coverage:
    """The words of a question that a lookup must speak of."""

    def __init__(self, question: Question, mentions: list[Mention]) -> None:
        self._words = question.words
        self._known = _places(mentions)
        self._names = [set(range(*span)) for span in question.proper_names()]
        free = {at: word for at, word in enumerate(self._words) if at not in self._known}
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
        has_all = all(self._words[at] in held for at in needed - used)
        return has_all and self._is_of_the_kind_asked(lookup)

    def _is_of_the_kind_asked(self, lookup: Lookup) -> bool:
        """A predicate such as "founded in" may give a time or a place."""
        if self._words[0] == "when":
            about = words(f"{predicate_words(lookup.example_facts[-1].predicate)} {lookup.example}")
            return has_figure(lookup.example) or not _TIMES.isdisjoint(about)
        return self._words[0] not in ("who", "where") or not is_only_value(lookup.example)


def _places(mentions: list[Mention]) -> set[int]:
    return {at for mention in mentions for at in range(*mention.span)}
