"""What a study's file asks for, once it has been checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lmkb.core.options import PATH, SWITCH, Options, option, whole
from lmkb.core.settings import ModelSettings
from lmkb.crawler.plan import CrawlPlan
from lmkb.measure.settings import SimilaritySettings
from lmkb.verification.settings import SourceSettings, VerifySettings

GroupKind = Literal["topic", "variation", "graphs"]

BUDGETS = ("max_cost", "max_total_tokens", "max_time")
SHARED = (
    *BUDGETS,
    *("concurrency", "requests_per_minute", "tokens_per_minute", "timeout", "patience", "cluster"),
)
"""The settings that a `Pool` applies to all its runs."""


@dataclass(frozen=True)
class Member:
    """One run of a study."""

    name: str
    """Its path among the study's files, such as `babylon/run-01`."""
    case: str
    """What sets it apart in its group, other than the repeat and, among graphs, the seed."""
    source: CrawlPlan | Path
    model: str | None
    language: str

    @property
    def label(self) -> str:
        return self.name.partition("/")[2]

    @property
    def crawl(self) -> CrawlPlan | None:
        return self.source if isinstance(self.source, CrawlPlan) else None


@dataclass(frozen=True)
class Translator:
    language: str
    settings: ModelSettings


@dataclass(frozen=True)
class Group:
    """Runs that are measured together."""

    name: str
    kind: GroupKind
    members: list[Member]
    topic: str | None = None
    """The topic that a variation starts from."""
    terminated_only: bool = False
    translator: Translator | None = None


@dataclass(frozen=True)
class Check:
    against: str | Path
    settings: VerifySettings
    judge: ModelSettings | None


@dataclass(frozen=True, kw_only=True)
class EnsembleSettings(Options):
    k: int | None = option(None, whole(1), "Keep the triples in this many runs.", "Ensemble")
    stability: bool = option(False, SWITCH, "Compare ensembles of disjoint groups.", "Ensemble")


@dataclass(frozen=True, kw_only=True)
class PopularitySettings(SourceSettings):
    against: str = option("wikidata", PATH, "wikidata, or a table of counts.", "Source")


@dataclass(frozen=True)
class Design:
    title: str
    groups: list[Group]
    budget: ModelSettings
    consolidate: bool
    similarity: SimilaritySettings
    ensemble: EnsembleSettings
    popularity: PopularitySettings | None
    check: Check | None

    @property
    def members(self) -> list[Member]:
        return [member for group in self.groups for member in group.members]

    @property
    def existing(self) -> list[Path]:
        return list(dict.fromkeys(x.source for x in self.members if isinstance(x.source, Path)))

    @property
    def models(self) -> list[ModelSettings]:
        """All that may be asked: to crawl, classify, translate or judge."""
        crawls = (member.crawl for member in self.members if member.crawl)
        return [
            *(settings for crawl in crawls for settings, _ in crawl.models()),
            *(group.translator.settings for group in self.groups if group.translator),
            *([self.check.judge] if self.check and self.check.judge else []),
        ]
