"""The records that every package shares."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Outcome = Literal["answered", "empty", "refused", "failed"]
State = Literal["waiting", "held_back", Outcome]
Ending = Literal["finished", "limit", "runaway", "paused", "interrupted", "running"]
Verdict = Literal["supported", "contradicted", "unknown"]


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, slots=True)
class Claim:
    """A triple on its way into a run. Its names are stored exactly as given."""

    subject: str
    predicate: str
    object: str
    stated_subject: str | None = None
    """The model's own wording of the subject, where it differs."""
    is_entity: bool | None = None
    """Whether the object is an entity; None leaves that to classification."""
    reply: int | None = None
    """The reply's number in the run's journal."""
    support: int | None = None
    """How many samples, wordings or runs gave it; None where there was no vote."""
    confidence: float | None = None
    """From 0 to 1, out of the model's log-probabilities."""

    @property
    def triple(self) -> Triple:
        return Triple(self.subject, self.predicate, self.object)


@dataclass(frozen=True, slots=True)
class Answer:
    """All that a method learnt about one subject."""

    outcome: Outcome
    claims: tuple[Claim, ...] = ()
    rejected: tuple[tuple[Claim, str], ...] = ()
    """Claims that stay outside the knowledge base, each with the reason."""
    aliases: tuple[str, ...] = ()
    abstentions: tuple[str, ...] = ()
    """Predicates for which the model said that it does not know the object."""
    reply: int | None = None
    repaired: tuple[int, ...] = ()
    """The replies that could be read only after repair."""
    detail: str | None = None
    """Why it failed or was refused."""


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    depth: int | None
    """Hops from the nearest seed, which has 0; None where no seed leads to it."""
    parent: str | None = None
    state: State = "waiting"
    reason: str | None = None
    """The guard that held it back, or why it failed or was refused."""
    reply: int | None = None


@dataclass(frozen=True, slots=True)
class Fact:
    """A triple of a run, with what the run knows about it."""

    id: int
    subject: str
    predicate: str
    object: str
    is_entity: bool
    """Whether the object is an entity."""
    depth: int | None
    """The depth of the subject that was asked."""
    asked_subject: str
    stated_subject: str
    reply: int | None
    support: int | None
    confidence: float | None
    verdict: Verdict | None

    @property
    def triple(self) -> Triple:
        return Triple(self.subject, self.predicate, self.object)
