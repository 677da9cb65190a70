"""Names that are probably one name, spelt in two ways. It explains, and never merges."""

import re
from collections import defaultdict
from functools import cached_property

from rapidfuzz import fuzz, process

from lmkb.store.notes import aliases_of, names_with_alias
from lmkb.store.run import Run
from lmkb.text import numerals, words

_LEAST_LIKENESS = 90
_LEAST_LIKENESS_OF_REST = 70


class Lookalikes:
    """The entities of a run, searched by spelling."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def of(self, name: str) -> str | None:
        """An entity that has this alias, or nearly this spelling in any order of words."""
        for other in names_with_alias(self._run, name) + aliases_of(self._run, name):
            if self._run.entity(other):
                return other
        own = sorted(words(name))
        spellings, entities = self._by_numerals.get(tuple(numerals(own)), ([], []))
        near = process.extract(
            " ".join(own), spellings, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        )
        alike = (entities[at] for spelling, _, at in near if _rest_is_alike(own, spelling.split()))
        return next(alike, None) if own else None

    @cached_property
    def _by_numerals(self) -> dict[tuple[str, ...], tuple[list[str], list[str]]]:
        """Names with different numerals, such as a king and his heir, are never alike."""
        groups: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for name in sorted(self._run.names("entities")):
            spellings, entities = groups[tuple(numerals(own := sorted(words(name))))]
            spellings.append(" ".join(own))
            entities.append(name)
        return groups


def one_extends_other(first: str, second: str) -> bool:
    """Whether one name has all the words of the other, and at most two more.

    They must share a word before any comma or bracket: "Lyon, France" is not "France".
    """
    fewer, more = sorted((set(words(first)), set(words(second))), key=len)
    heads = [set(words(re.split("[,(]", name)[0])) for name in (first, second)]
    return fewer <= more and len(more - fewer) <= 2 and not heads[0].isdisjoint(heads[1])


def _rest_is_alike(first: list[str], second: list[str]) -> bool:
    """Long names can differ in one short word, such as "head of the board of BMW" and "of SAP"."""
    rests = (
        "".join(word for word in first if word not in second),
        "".join(word for word in second if word not in first),
    )
    return not all(rests) or fuzz.ratio(*rests) >= _LEAST_LIKENESS_OF_REST
