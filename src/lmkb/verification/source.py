"""What a source of evidence is asked, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from lmkb.core.records import Fact, Verdict


@dataclass(frozen=True, slots=True)
class Assertion:
    fact: Fact
    objects: tuple[str, ...]
    """The object as it was stated, and then the run's aliases for it."""


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    aliases: tuple[str, ...]
    item: str | None
    """Its Wikidata item, where the run knows it."""
    known: Sequence[Assertion]
    """All that the run says of it, which tells it from its namesakes."""
    unchecked: Sequence[Assertion]


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    text: str
    url: str | None = None
    passage: str | None = None
    """What a model is to judge the fact by. None where it has nothing to add."""
    item: str | None = None
    """The Wikidata item that the subject was linked to."""


Report = Callable[[Fact, Finding], None]


class Source(Protocol):
    name: str

    @property
    def method(self) -> Mapping[str, Any]:
        """Whatever else decides its verdicts. Stored verdicts stand while this stays the same."""

    async def check(self, subjects: Sequence[Subject], report: Report) -> None:
        """Report each unchecked fact, except those whose evidence could not be fetched."""
