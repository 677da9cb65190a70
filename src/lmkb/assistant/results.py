"""What the tools give back. An assistant pays for each word of it, so all is short and bounded."""

from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from lmkb.core.records import Addition, Fact, NameKind, State, Verdict
from lmkb.web.views.reader import Paging

PAGE_SIZE = 50
LONGEST_TEXT = 500

T = TypeVar("T")


def cut(text: str) -> str:
    """The text, or its beginning and an ellipsis."""
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def next_page(paging: Paging) -> int | None:
    """The number of the page that follows, if one does."""
    return paging.page + 1 if paging.page < paging.pages else None


@dataclass(frozen=True)
class RatedFact:
    """A fact, with how far to trust it. What the run has not worked out is null."""

    subject: str
    predicate: str
    object: str
    score: float | None
    verdict: Verdict | None
    correction: Addition | None

    @classmethod
    def of(cls, fact: Fact) -> Self:
        """That of a fact of a run."""
        subject, predicate, value = map(cut, fact.triple)
        score = None if fact.score is None else round(fact.score, 3)
        return cls(subject, predicate, value, score, fact.verdict, fact.correction)


@dataclass(frozen=True)
class Page(Generic[T]):
    """A page of a list."""

    items: list[T]
    total: int
    next_page: int | None


@dataclass(frozen=True)
class Facts(Page[RatedFact]):
    """A page of facts. The SDK would wrap a result whose type is not a plain class."""


@dataclass(frozen=True)
class RunSummary:
    """A knowledge base that is on offer."""

    run: str
    seeds: list[str]
    model: str | None
    entities: int
    facts: int
    scores: str


@dataclass(frozen=True)
class RunList:
    """The knowledge bases that are on offer."""

    runs: list[RunSummary]


@dataclass(frozen=True)
class Name:
    """A name, the part that it plays, and the number of its facts."""

    name: str
    kind: NameKind
    facts: int


@dataclass(frozen=True)
class Found(Page[Name]):
    """A page of the names that match. Where `truncated`, there may be more than `total`."""

    truncated: bool


@dataclass(frozen=True)
class Term(Name):
    """A predicate or a class, and how SPARQL spells it."""

    sparql: str


@dataclass(frozen=True)
class Terms(Page[Term]):
    """A page of the vocabulary."""


@dataclass(frozen=True)
class Namesake:
    """Another thing of the same name."""

    name: str
    description: str


@dataclass(frozen=True)
class Profile:
    """A name with a page of its facts, and the number of those that point to it."""

    name: str
    description: str | None
    state: State | None
    aliases: list[str]
    namesakes: list[Namesake]
    sparql: str
    facts: Facts
    incoming: int


@dataclass(frozen=True)
class Path:
    """A shortest chain of facts, in order."""

    facts: list[RatedFact]


@dataclass(frozen=True)
class Table:
    """A page of a query's rows, and the facts that they rest on."""

    variables: list[str]
    rows: Page[list[str | None]]
    boolean: bool | None
    facts: list[RatedFact]
    notes: list[str]
