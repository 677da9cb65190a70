"""The table of the predicates that suit each class, which is the prompt file `classes.txt`."""

import re
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.text import words

_PREDICATE = re.compile(r"(?P<name>[^()+;]+)(?P<several>\+)?|\((?P<literal>[^()+;]+)\)")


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


class ClassTable:
    """Finds the questions for a class that the model has named."""

    def __init__(self, text: str) -> None:
        self._rows: dict[str, tuple[list[Question], list[Question]]] = {}
        for line in map(str.strip, text.splitlines()):
            if not line or line.startswith("#"):
                continue
            classes, _, predicates = line.partition(":")
            usual, _, for_seeds = predicates.partition(";")
            row = _questions(usual, line), _questions(for_seeds or None, line)
            for name in classes.split(","):
                self._rows.setdefault(" ".join(words(name)), row)

    def questions(self, name: str, *, for_seed: bool) -> list[Question]:
        """Empty for a class that is not listed. "Port city" counts as "city"."""
        parts = words(name)
        # "King of Sparta" is a king.
        head = parts[: parts.index("of")] if "of" in parts else parts
        for start in range(len(head)):
            if row := self._rows.get(" ".join(head[start:])):
                usual, more = row
                return usual + more if for_seed else usual
        return []


def _questions(listed: str | None, line: str) -> list[Question]:
    questions = []
    for entry in [] if listed is None else listed.split(","):
        if not (found := _PREDICATE.fullmatch(entry.strip())):
            raise InputError(
                f"classes.txt cannot be read at {line!r:.80}: "
                'write each line as "class, class: predicate, (predicate); predicate+".'
            )
        name = (found["name"] or found["literal"]).strip()
        questions.append(Question(name, not found["literal"], bool(found["several"])))
    return questions
