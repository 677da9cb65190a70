"""What a run file says about itself."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from lmkb.core.records import Ending

RunKind = Literal[
    "crawl", "import", "ensemble", "consolidation", "translation", "conformation", "cache"
]


class ScoredPeer(TypedDict):
    """A run that the scores were compared with."""

    name: str
    path: str
    digest: str


class ScoreBasis(TypedDict):
    """What a run's scores rest on. Each digest is of a run's triples, as they were then."""

    signals: dict[str, int]
    """Each with the number of facts that it spoke on."""
    facts: int
    digest: str
    verdicts: str
    """A digest of the verdicts."""
    peers: list[ScoredPeer]


class LabelBasis(TypedDict):
    """Where the labels came from that a run's scores were calibrated on."""

    file: str
    doubts: list[str]
    """Signs that they are no random sample."""
    flaws: list[str]
    """Those of the doubts that rule out a promise."""


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """The `meta` table, a row to a field. A field without a row has its default."""

    kind: RunKind = "crawl"
    version: str = ""
    """The release of lmkb that made the file."""
    created: str | None = None
    ending: Ending = "finished"
    detail: str | None = None
    limit: str | None = None
    """The setting that ended a crawl, such as `max_cost`. Format 1 does not record it."""
    seeds: list[str] = field(default_factory=list)
    topic: str | None = None
    language: str | None = None
    class_predicate: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    schema: dict[str, Any] | None = None
    """The schema that its facts conform to, in the shape of the TOML file."""

    sources: list[str] = field(default_factory=list)
    """The files that a derived run was made from."""
    consolidated: bool = False
    scoring: ScoreBasis | None = None
    """None where the facts have no scores, or only those of the run that they came from."""
    labels: LabelBasis | None = None

    prompts: dict[str, str] = field(default_factory=dict)
    address: str | None = None
    seconds: float | None = None
    refused: dict[str, list[str]] = field(default_factory=dict)
    """For each model, the features that its server would not take."""
    output_caps: dict[str, int] = field(default_factory=dict)
    """For each model whose server refused a higher one, the output cap to begin with."""
    open_layers: int = 0
    """In lockstep, the number of layers that may be asked."""
    runaway_overruled: bool = False
    study_run: str | None = None
    """Its name in the study that crawled it."""
