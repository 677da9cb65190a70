"""What a study reports. The fields are its JSON keys."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from lmkb.core.records import Ending
from lmkb.measure.compare import Comparison
from lmkb.measure.contrast import Agreement
from lmkb.measure.stability import Stability
from lmkb.studies.design import GroupKind
from lmkb.verification.report import SeedAverage

SettingKind = Literal["baseline", "topic", "variation", "translated"]


@dataclass(frozen=True)
class StudyRun:
    """How far one run of a study has come."""

    name: str
    group: str
    group_kind: GroupKind
    file: Path
    existing: bool
    """It was given in place of a crawl."""
    model: str | None
    complete: bool
    """It has come as far as the design lets it."""
    ending: Ending | None = None
    """None if it has not begun."""
    terminated: bool = False
    entities: int = 0
    predicates: int = 0
    triples: int = 0
    layers: int = 0
    failed: int = 0
    seconds: float | None = None


@dataclass(frozen=True)
class VariedSetting:
    """A setting in which a variation differs from its base."""

    setting: str
    values: list[str]
    base_values: list[str]
    """Empty where the base's runs do not record it."""


@dataclass(frozen=True)
class BaseComparison:
    """A variation against its base. All its figures are taken in one way, so they compare."""

    embedding_model: str | None
    repeats: Agreement
    """Of the base's runs with each other."""
    variation: Agreement
    """Of each run of the variation with each run of the base."""
    by_case: dict[str, Agreement]
    """The same for each case, if there are several."""


@dataclass(frozen=True)
class SettingRow:
    """The comparison behind one row of the tables."""

    name: str
    kind: SettingKind
    base: str | None
    """The topic that a variation starts from."""
    terminated_only: bool
    partial: bool
    """Some of its runs are missing, or have further to go."""
    comparison: Comparison | None
    """None if it has no run to measure."""
    varied: list[VariedSetting] = field(default_factory=list)
    against_base: BaseComparison | None = None
    """None unless it is a variation, and both it and its base have a run to measure."""


@dataclass(frozen=True)
class RunScore:
    """One run's facts, scored against other runs of the study."""

    run: str
    group: str
    output: Path
    """The copy of the run that holds the scores."""
    peers: list[str]
    scored: int
    coverage: dict[str, int]
    """For each signal, the number of facts that it spoke on."""
    mean_score: float
    histogram: list[int]
    """The number of facts in each tenth of the scale, from 0 to 0.1 upwards."""


@dataclass(frozen=True)
class TopicEnsemble:
    """The ensemble of one topic's runs."""

    group: str
    output: Path
    k: int
    curve: list[int]
    triples: int
    stability: Stability | None


@dataclass(frozen=True)
class CasePrecision:
    """One case among a set of graphs, averaged over the seeds that are crawled and verified."""

    group: str
    case: str
    source: str | None
    """None until one of its graphs is verified."""
    planned_seed_count: int
    model_labelled: int
    """The verdicts that a model gave."""
    over_seeds: list[SeedAverage]


@dataclass(frozen=True)
class Study:
    """What `lmkb study` reports."""

    title: str
    output: Path | None
    ending: Literal["planned", "finished", "limit", "paused"]
    detail: str | None
    by_run: list[StudyRun]
    requests: int
    """This and the next three count all starts, with translation and judging."""
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    budget: dict[str, float]
    missing: list[str] = field(default_factory=list)
    """Sentences on what the figures lack."""
    by_setting: list[SettingRow] = field(default_factory=list)
    ensembles: list[TopicEnsemble] = field(default_factory=list)
    verification: list[CasePrecision] = field(default_factory=list)
    report: Path | None = None
    limit: str | None = None
    """The budget that stopped it, such as `max_cost`, or else `no_crawl`."""
    scores: list[RunScore] = field(default_factory=list)
