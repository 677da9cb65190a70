"""Choosing one name for each of the things that share a bare name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lmkb.alignment.bearers import Bearer
from lmkb.alignment.matching import Thing
from lmkb.core.mentions import Mention
from lmkb.core.names import bare_name
from lmkb.store.overlap import mentions
from lmkb.store.run import Run
from lmkb.text.titles import titles_for


def shared_names(things: Sequence[Thing], fixed: Run | None) -> Iterator[tuple[Bearer, str]]:
    """Each bearer with the name of its thing. Those of the `fixed` run keep theirs.

    A name goes to the thing that most runs use it for. On a tie it goes to none, so that no
    report has a name that means one thing in one run, and another in the next.
    """
    own = [next((each.name for each in thing if each.run is fixed), None) for thing in things]
    won = _names_won(things, taken=set(filter(None, own)))
    titles, bearers = _NewTitles(things), {(x.run, x.name) for thing in things for x in thing}

    def is_free(name: str, run: Run) -> bool:
        """A run may have the name as a literal or an alias, which must stay what it is."""
        return (run, name) in bearers or not mentions(run, name)

    for number, thing in enumerate(things):
        name = own[number] or won.get(number) or titles.next_for(thing[0])
        for bearer in thing:
            chosen = name
            while not is_free(chosen, bearer.run):
                chosen = titles.next_for(bearer)
            yield bearer, chosen


def _names_won(things: Sequence[Thing], taken: set[str]) -> dict[int, str]:
    """For each thing that has won any names, the one that most runs use, or else the shortest."""
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for number, thing in enumerate(things):
        for bearer in thing:
            if bearer.description and bearer.name not in taken:
                votes[bearer.name][number] += 1
    wins = []
    for name, counts in votes.items():
        (number, most), *rest = counts.most_common(2)
        if not rest or rest[0][1] < most:
            wins.append((-most, len(name), name, number))
    return {number: name for *_, name, number in sorted(wins, reverse=True)}


class _NewTitles:
    """Titles that no run gave to any of the things."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self._taken = {bearer.name for thing in things for bearer in thing}
        self._unused: dict[Mention, Iterator[str]] = {}

    def next_for(self, bearer: Bearer) -> str:
        mention = Mention(bare_name(bearer.name), bearer.description or "")
        titles = self._unused.setdefault(mention, titles_for(mention))
        self._taken.add(title := next(each for each in titles if each not in self._taken))
        return title
