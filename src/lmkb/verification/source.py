"""What a source of evidence is asked, and what it answers."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from lmkb.core.records import Fact, Verdict
from lmkb.verification.services.client import Client, Service, connect
from lmkb.verification.settings import SourceSettings


@dataclass(frozen=True, slots=True)
class Assertion:
    """A fact to be checked, with the names that its object goes by."""

    fact: Fact
    objects: tuple[str, ...]
    """The object as it was stated, and then the run's aliases for it."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A subject whose facts are to be checked."""

    name: str
    aliases: tuple[str, ...]
    item: str | None
    """Its Wikidata item, where the run knows it."""
    known: Sequence[Assertion]
    """All that the run says of it, which tells it from its namesakes."""
    unchecked: Sequence[Assertion]
    description: str | None = None
    has_namesakes: bool = False
    """Whether the run itself knows others of its name."""


@dataclass(frozen=True, slots=True)
class Finding:
    """What a source says about one fact."""

    verdict: Verdict
    text: str
    url: str | None = None
    passage: str | None = None
    """What a model is to judge the fact by. None where it has nothing to add."""
    item: str | None = None
    """The Wikidata item that the subject was linked to."""


OnFinding = Callable[[Fact, Finding], None]


class Source(Protocol):
    """A source of evidence."""

    name: str

    @property
    def method(self) -> Mapping[str, Any]:
        """Whatever else decides its verdicts. Stored verdicts stand while this stays the same."""

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
        """Report each unchecked fact, except those whose evidence could not be fetched."""


Prepared = AbstractAsyncContextManager[Source]
"""A source whose settings have been checked, and which opens inside the event loop."""


@asynccontextmanager
async def connected(
    service: Service, settings: SourceSettings, source: Callable[[Client], Source]
) -> AsyncIterator[Source]:
    """Open a source that asks a service."""
    async with connect(service, settings) as client:
        yield source(client)
