"""What a study's file asks for, once it has been checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lmkb.core.options import PATH, SWITCH, Options, option, whole
from lmkb.crawler.plan import CrawlPlan
from lmkb.measure.settings import SimilaritySettings
from lmkb.models.settings import ModelSettings
from lmkb.store.summary import Info
from lmkb.verification.settings import SourceSettings, VerifySettings

GroupKind = Literal["topic", "variation", "graphs"]

RUN_LIMITS = ("max_subjects", "max_depth")
BUDGETS = ("max_cost", "max_total_tokens", "max_time")
SHARED = (
    *BUDGETS,
    *("concurrency", "requests_per_minute", "tokens_per_minute", "timeout", "patience", "cluster"),
)
"""The settings that a `Pool` applies to all its runs."""


@dataclass(frozen=True)
class TranslationPlan:
    """The language that a run is translated into, and the model that does it."""

    language: str
    settings: ModelSettings


@dataclass(frozen=True)
class VerificationPlan:
    """What graphs are checked against and how, with the model that judges if one does."""

    against: str | Path
    settings: VerifySettings
    judge: ModelSettings | None


@dataclass(frozen=True)
class PlannedRun:
    """One run of a study: a crawl to make, or a file that exists."""

    name: str
    """Its path among the study's files, such as `babylon/run-01`."""
    case: str
    """What sets it apart in its group, other than the repeat and, among graphs, the seed."""
    source: CrawlPlan | Path
    model: str | None
    language: str
    stated: Mapping[str, Any]
    """The settings that its own table and case give it."""
    translation: TranslationPlan | None = None

    @property
    def label(self) -> str:
        """Its name within its group."""
        return self.name.partition("/")[2]

    @property
    def crawl(self) -> CrawlPlan | None:
        """How it is crawled, unless it was given."""
        return self.source if isinstance(self.source, CrawlPlan) else None

    def is_complete(self, info: Info | None) -> bool:
        """Whether a run with these figures has come as far as the design lets it."""
        if not self.crawl or not info:
            return info is not None
        if info.ending != "limit":
            return info.ending in ("finished", "runaway")
        limit = info.limit or _limit_by_counts(info)
        return limit in RUN_LIMITS and info.settings[limit] == getattr(self.crawl.settings, limit)


def _limit_by_counts(info: Info) -> str | None:
    """The run's own limit that a crawl in lockstep has met, since format 1 does not record it."""
    max_subjects, max_depth = (info.settings.get(name) or math.inf for name in RUN_LIMITS)
    if info.layers > max_depth:  # A layer appears only when the one before it is done.
        return "max_depth"
    asked = sum(layer.asked for layer in info.by_layer)
    return "max_subjects" if asked >= max_subjects and not info.unlabelled else None


@dataclass(frozen=True)
class Group:
    """Runs that are measured together."""

    name: str
    kind: GroupKind
    runs: list[PlannedRun]
    topic: str | None = None
    """The topic that a variation starts from."""
    terminated_only: bool = False


@dataclass(frozen=True, kw_only=True)
class EnsembleSettings(Options):
    """The table [ensemble]."""

    k: int | None = option(None, whole(1), "Keep the triples in this many runs.", "Ensemble")
    stability: bool = option(False, SWITCH, "Compare ensembles of disjoint groups.", "Ensemble")


@dataclass(frozen=True, kw_only=True)
class PopularitySettings(SourceSettings):
    """The table [popularity]."""

    against: str = option("wikidata", PATH, "wikidata, or a table of counts.", "Source")


@dataclass(frozen=True)
class Design:
    """A study's runs, its budget, and what is measured."""

    file: Path
    title: str
    groups: list[Group]
    budget: ModelSettings
    consolidate: bool
    score: bool
    similarity: SimilaritySettings
    ensemble: EnsembleSettings
    popularity: PopularitySettings | None
    verification: VerificationPlan | None

    @property
    def runs(self) -> list[PlannedRun]:
        """Those of all groups."""
        return [run for group in self.groups for run in group.runs]

    @property
    def graphs(self) -> list[Group]:
        """The groups that are verified, and not compared."""
        return [group for group in self.groups if group.kind == "graphs"]

    @property
    def existing(self) -> list[Path]:
        """The files that are given in place of crawls."""
        return list(dict.fromkeys(x.source for x in self.runs if isinstance(x.source, Path)))

    @property
    def models(self) -> list[ModelSettings]:
        """All that may be asked: to crawl, classify, translate or judge."""
        return [
            *(settings for run in self.runs if run.crawl for settings, _ in run.crawl.models()),
            *(run.translation.settings for run in self.runs if run.translation),
            *([self.verification.judge] if self.verification and self.verification.judge else []),
        ]
