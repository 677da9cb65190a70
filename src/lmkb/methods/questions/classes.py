"""The table of the predicates that suit each class, which is the prompt file `classes.txt`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.text import words

_PREDICATE = re.compile(r"(?:(?P<name>[^()+*;]+)|\((?P<literal>[^()+*;]+)\))(?P<mark>[+*]?)")
_USUAL_KINDS = ("people", "places", "events", "things")


@dataclass(frozen=True)
class Question:
    """A predicate to ask for."""

    predicate: str
    is_entity: bool | None = None
    """What its objects are, where the predicate settles that."""
    takes_several: bool = False
    hint: str | None = None
    """What a schema says of it."""
    choices: tuple[str, ...] = ()
    """The only answers, for a model that can be held to them."""
    has_several_answers: bool = False
    """One answer is asked for, but others are as true, like "king" and "person" for a class."""


@dataclass(frozen=True)
class _Row:
    """What is asked about the members of one class."""

    usual: list[Question]
    for_seeds: list[Question]
    related_kinds: list[str]


class ClassTable:
    """Finds the questions for a class that the model has named."""

    def __init__(self, text: str) -> None:
        self._rows: dict[str, _Row] = {}
        for line in map(str.strip, text.splitlines()):
            if not line or line.startswith("#"):
                continue
            classes, _, predicates = line.partition(":")
            usual, _, rest = predicates.partition(";")
            for_seeds, _, kinds = rest.partition(";")
            row = _Row(
                _questions(usual, line),
                _questions(for_seeds.strip() or None, line),
                [kind.strip() for kind in kinds.split(",") if kind.strip()],
            )
            for name in classes.split(","):
                self._rows.setdefault(" ".join(words(name)), row)

    def questions(self, name: str, *, for_seed: bool) -> list[Question]:
        """Empty for a class that is not listed."""
        if not (row := self._row(name)):
            return []
        return row.usual + row.for_seeds if for_seed else row.usual

    def related_kinds(self, *names: str) -> Sequence[str]:
        """The kinds of things that lie near a seed, by the first of its classes that lists any."""
        rows = filter(None, map(self._row, names))
        return next((row.related_kinds for row in rows if row.related_kinds), _USUAL_KINDS)

    def _row(self, name: str) -> _Row | None:
        """A "port city" is a city, and a "king of Sparta" a king."""
        parts = words(name)
        head = parts[: parts.index("of")] if "of" in parts else parts
        rows = (self._rows.get(" ".join(head[start:])) for start in range(len(head)))
        return next(filter(None, rows), None)


def _questions(listed: str | None, line: str) -> list[Question]:
    questions = []
    for entry in [] if listed is None else listed.split(","):
        if not (found := _PREDICATE.fullmatch(entry.strip())):
            raise InputError(
                f"classes.txt cannot be read at {line!r:.80}: "
                'write each line as "class, class: predicate, (predicate); predicate+".'
            )
        name = (found["name"] or found["literal"]).strip()
        is_entity, mark = not found["literal"], found["mark"]
        questions.append(Question(name, is_entity, mark == "+", has_several_answers=mark == "*"))
    return questions
