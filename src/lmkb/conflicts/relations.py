"""Which relation a predicate's wording stands for, and what is known of it in advance."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lmkb.conflicts.vocabulary import (
    CHANGING,
    DECLARATIONS,
    END,
    MANY,
    SPANS,
    START,
    Declaration,
    stems,
)
from lmkb.store import checking
from lmkb.store.run import Run
from lmkb.text import has_one_figure, predicate_key, predicate_words

# What several can do to one thing, or one thing to several: "built by", "member of", "trades with".
_PREPOSITIONS = ("by", "of", "with", "to", "for", "from", "as", "about", "during", "against")
_VERB = re.compile(r".* (?:in|at|on)|\w{3,}(?:ed|[^s]s)")


@dataclass(frozen=True, slots=True)
class Relation:
    """What one or more wordings of a predicate mean."""

    key: Hashable
    one: Literal["always", "at a time", "never", "learnt"]
    values: Literal["person", "place", "name", "figure", "any"] = "any"
    """Objects of another sort are no values of it: a year is no place of birth."""
    name: str | None = None
    """None where only the run's wordings name it."""
    is_noun: bool = field(default=True, compare=False)
    """A noun tends to name a slot, such as "successor". "Lived in" tells one thing among many."""


class Sense(NamedTuple):
    """One reading of a wording. "born" has two: a date of birth, and a place."""

    relation: Relation
    is_inverse: bool = False


def senses_of(run: Run, declared: Sequence[Declaration]) -> dict[str, list[Sense]]:
    """The readings of each wording. What a caller has `declared` replaces the vocabulary's."""
    classes = Declaration(name="class", wordings=[run.class_predicate], one="never")
    known = _index([*DECLARATIONS, classes]) | _index(declared)
    return {
        wording: known.get(wording)
        or known.get(key := predicate_key(wording))
        or [Sense(_undeclared(wording, key))]
        for wording in checking.predicates(run)
    }


def among(wordings: Iterable[str], listed: Iterable[str]) -> set[str]:
    """Those of a run's wordings that mean the same as a listed one."""
    keys = set(map(predicate_key, listed))
    return {wording for wording in wordings if predicate_key(wording) in keys}


def _index(declarations: Iterable[Declaration]) -> dict[Hashable, list[Sense]]:
    senses: dict[Hashable, list[Sense]] = {}
    for each in declarations:
        relation = Relation(each.name, each.one, each.values, each.name)
        for wordings, is_inverse in ((each.wordings, False), (each.inverse, True)):
            keys: Iterable[Hashable] = wordings if each.is_exact else map(predicate_key, wordings)
            for key in set(keys):
                senses.setdefault(key, []).append(Sense(relation, is_inverse))
    return senses


def _undeclared(wording: str, key: Hashable) -> Relation:
    spelt = predicate_words(wording)
    if has_one_figure(wording):
        return Relation(key, "always", "figure")
    parts = stems(spelt)
    is_span = parts & SPANS and not parts & (START | END)
    if is_span or parts & MANY or parts & CHANGING or spelt.rpartition(" ")[2] in _PREPOSITIONS:
        return Relation(key, "never")
    return Relation(key, "learnt", is_noun=spelt.isascii() and not _VERB.fullmatch(spelt))
