"""A user's decisions about facts, and which of them cannot stand together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lmkb.core.records import Triple

Action = Literal["add", "remove", "ban"]

CERTAIN = 1.0
"""The score of a fact that the user added."""


@dataclass(frozen=True)
class Correction:
    """A fact to add or to remove, or a name to ban. A ban has only a subject."""

    action: Action
    subject: str
    predicate: str | None = None
    object: str | None = None
    note: str | None = field(default=None, compare=False)

    def triple(self) -> Triple:
        """The fact that is added or removed."""
        assert self.predicate is not None
        assert self.object is not None
        return Triple(self.subject, self.predicate, self.object)

    def __str__(self) -> str:
        if self.action == "ban":
            return f"the ban of {self.subject!r}"
        kind = "addition" if self.action == "add" else "removal"
        return f"the {kind} of {tuple(self.triple())!r}"


def contradictions(corrections: Sequence[Correction]) -> Iterator[tuple[Correction, Correction]]:
    """Each addition with a removal of its fact, or with a ban of its subject or object."""
    given = set(corrections)
    for added in corrections:
        if added.action == "add":
            subject, predicate, name = added.triple()
            removal = Correction("remove", subject, predicate, name)
            for opposite in (removal, Correction("ban", subject), Correction("ban", name)):
                if opposite in given:
                    yield added, opposite
