"""The records that every package shares."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args

from lmkb.core.annotations import Annotation, agreed_verdict, highest, joint_correction, mean
from lmkb.core.options import choice, number, whole

Outcome = Literal["answered", "empty", "refused", "failed"]
State = Literal["waiting", "held_back", Outcome]
Ending = Literal["finished", "limit", "runaway", "paused", "interrupted", "running"]
NameKind = Literal["predicate", "class", "entity", "literal"]
Verdict = Literal["supported", "contradicted", "unknown"]
Addition = Literal["user-added", "user-confirmed"]


class Triple(NamedTuple):
    """A statement, as three names."""

    subject: str
    predicate: str
    object: str


class Origin(NamedTuple):
    """A fact of a derived run, as one of its sources had it."""

    source: int
    """A position in the run's `sources`."""
    triple: Triple
    reply: int | None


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
    description: str | None = None
    """A few words on the entity that it links the asked subject to, where a method gives them."""

    @property
    def triple(self) -> Triple:
        """Its three names."""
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
    under_floor: tuple[tuple[Claim, str], ...] = ()
    """Claims that are rejected until the floor on confidence is lowered, each with the reason."""
    description: str | None = None
    """A few words on the subject itself, where a method had to ask for them."""


@dataclass(frozen=True, slots=True)
class Entity:
    """A name that can be asked about, with its place in the crawl."""

    name: str
    depth: int | None
    """Hops from the nearest seed, which has 0; None where no seed leads to it."""
    parent: str | None = None
    state: State = "waiting"
    reason: str | None = None
    """The guard that held it back, or why it failed or was refused."""
    reply: int | None = None
    description: str | None = None
    """A few words that say which thing the name stands for."""


@dataclass(frozen=True)
class Annotations:
    """What a run knows about a fact.

    Each field is also a filter with its flag, a column of exports and imports, and a mark on pages.
    A new one goes last, and needs its column in the tables `fact` and `rejected`.
    """

    support: Annotated[
        int | None,
        Annotation(
            type=int,
            kind=whole(1),
            meaning="How many samples, wordings or runs gave it",
            filter_help="Only facts that this many samples, wordings or runs gave.",
            of_wordings=highest,  # Not the sum: the same samples may have given each wording.
            of_votes=len,
            format="×{}",
        ),
    ] = None
    confidence: Annotated[
        float | None,
        Annotation(
            type=float,
            kind=number(0, 1),
            meaning="From the model's log-probabilities",
            filter_help="Only facts with at least this confidence.",
            of_wordings=highest,
            of_votes=mean,
            format="{:.0%}",
        ),
    ] = None
    verdict: Annotated[
        Verdict | None,
        Annotation(
            type=str,
            kind=choice(*get_args(Verdict)),
            meaning="What the sources of evidence say of it",
            filter_help="Only facts with this verdict. Repeat it for any of several.",
            of_wordings=agreed_verdict,
            of_votes=agreed_verdict,
        ),
    ] = None
    score: Annotated[
        float | None,
        Annotation(
            type=float,
            kind=number(0, 1),
            meaning="From 0 to 1, all signals of its truth in one figure",
            filter_help="Only facts with at least this score.",
            of_wordings=highest,
            of_votes=mean,
            format="{:.2f}",
        ),
    ] = None
    correction: Annotated[
        Addition | None,
        Annotation(
            type=str,
            kind=choice(*get_args(Addition)),
            meaning="The user added it, or confirmed what the model gave",
            filter_help="Only facts that you added, or confirmed, with lmkb correct.",
            of_wordings=joint_correction,
            of_votes=joint_correction,
        ),
    ] = None

    def annotations(self) -> dict[str, Any]:
        """The value of each annotation by its name."""
        return {name: getattr(self, name) for name in ANNOTATIONS}

    def known(self) -> list[tuple[str, Annotation, Any]]:
        """The name, description and value of each annotation that is set."""
        values = self.annotations().items()
        return [(name, ANNOTATIONS[name], value) for name, value in values if value is not None]


ANNOTATIONS: dict[str, Annotation] = {
    name: get_args(hint)[1] for name, hint in Annotations.__annotations__.items()
}


@dataclass(frozen=True)
class _BareFact:
    """The fields of a fact that come before its annotations."""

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


@dataclass(frozen=True, slots=True)
class Fact(Annotations, _BareFact):
    """A triple of a run, with what the run knows about it."""

    @property
    def triple(self) -> Triple:
        """Its three names."""
        return Triple(self.subject, self.predicate, self.object)


@dataclass(frozen=True)
class _BareRejected:
    """The fields of a rejected claim that come before its annotations."""

    predicate: str
    object: str
    reason: str


@dataclass(frozen=True)
class Rejected(Annotations, _BareRejected):
    """A claim about some subject that stayed outside the knowledge base."""

    reply: int | None = None
