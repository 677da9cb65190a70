"""Verdicts in figures: overall, and by depth, predicate, confidence and seed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lmkb.core.iterables import grouped
from lmkb.core.records import Ending, Fact, Verdict
from lmkb.core.statistics import Interval, spread, wilson
from lmkb.store.run import Run
from lmkb.store.summary import layers_of

_CONFIDENCE_BANDS = 5


@dataclass(frozen=True)
class Counts:
    """The verdicts on some facts."""

    supported: int
    contradicted: int
    unknown: int
    checked: int
    precision: float | None
    """Supported over all checked, so a lower bound once no fact is left unchecked."""
    precision_interval: Interval


@dataclass(frozen=True)
class OfDepth(Counts):
    """The verdicts at one depth."""

    depth: int | None


@dataclass(frozen=True)
class OfPredicate(Counts):
    """The verdicts on one predicate."""

    predicate: str


@dataclass(frozen=True)
class OfConfidence(Counts):
    """The verdicts in one band of confidence."""

    confidence_band: str | None


@dataclass(frozen=True)
class OfSupport(Counts):
    """The verdicts on the facts with one number of votes."""

    support: int | None


@dataclass(frozen=True)
class SeedGraph(Counts):
    """The verdicts within some hops of one seed."""

    seed: str
    hops: int


@dataclass(frozen=True)
class SeedAverage:
    """A row of the LMCrawl paper's table 3."""

    hops: int
    seed_count: int
    precision_mean: float | None
    precision_std: float | None
    verified_facts_mean: float | None
    verified_facts_std: float | None


@dataclass(frozen=True)
class Verification(Counts):
    """What `lmkb verify` reports about one source. The fields are its JSON keys."""

    source: str
    triples: int
    verified_facts: int
    """The supported facts. From a sample, an estimate for the whole run."""
    unchecked: int
    """Facts that were due, but whose evidence or judgment could not be had."""
    model_labelled: int
    by_depth: list[OfDepth]
    by_predicate: list[OfPredicate]
    by_confidence: list[OfConfidence]
    by_support: list[OfSupport]
    by_seed: list[SeedGraph]
    over_seeds: list[SeedAverage]
    ending: Ending
    detail: str | None
    output: Path | None = None
    """The run file that holds the verdicts."""
    requests: int = 0
    """Sent to the judge this time."""
    cost_usd: float | None = 0.0


Group = TypeVar("Group", bound=Counts)


class VerdictCounter:
    """Counts verdicts as they come, overall and by group."""

    def __init__(self, run: Run) -> None:
        self._all: Counter[Verdict] = Counter()
        self.model_labelled = 0
        self._by: defaultdict[str, defaultdict[Any, Counter[Verdict]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        self._graphs: dict[tuple[str, int], Counter[Verdict]] = {}
        self._graphs_of: defaultdict[str, list[Counter[Verdict]]] = defaultdict(list)
        # Each seed has the graph that it would have grown alone, so graphs may overlap.
        two_hops = any(layer.depth == 1 and layer.asked for layer in layers_of(run))
        for seed in run.meta.seeds:
            self._add_graph(seed, 1, {seed})
            if two_hops:
                self._add_graph(seed, 2, {seed, *_children(run, seed)})

    def _add_graph(self, seed: str, hops: int, asked: set[str]) -> None:
        counts = self._graphs[seed, hops] = Counter()
        for subject in asked:
            self._graphs_of[subject].append(counts)

    def add(self, fact: Fact, verdict: Verdict, model_labelled: bool) -> None:
        """Count one fact's verdict."""
        if model_labelled:
            self.model_labelled += 1
        groups = {
            "depth": fact.depth,
            "predicate": fact.predicate,
            "confidence_band": _band(fact.confidence),
            "support": fact.support,
        }
        of_groups = (self._by[kind][group] for kind, group in groups.items())
        for counts in (self._all, *of_groups, *self._graphs_of.get(fact.asked_subject, ())):
            counts[verdict] += 1

    def result(self, source: str, triples: int, due: int, *, limit: str | None) -> Verification:
        """The figures so far. `due` is how many facts were to be checked."""
        checked, supported = self._all.total(), self._all["supported"]
        by_seed = [
            SeedGraph(**_figures(counts), seed=seed, hops=hops)
            for (seed, hops), counts in self._graphs.items()
        ]
        return Verification(
            **_figures(self._all),
            source=source,
            triples=triples,
            verified_facts=round(supported * triples / due) if due else 0,
            unchecked=due - checked,
            model_labelled=self.model_labelled,
            by_depth=self._groups("depth", OfDepth),
            by_predicate=sorted(self._groups("predicate", OfPredicate), key=lambda x: -x.checked),
            by_confidence=self._groups("confidence_band", OfConfidence),
            by_support=self._groups("support", OfSupport),
            by_seed=by_seed,
            over_seeds=average_over_seeds(by_seed),
            ending="limit" if limit else "finished",
            detail=limit,
        )

    def _groups(self, key: str, kind: type[Group]) -> list[Group]:
        """In order, with the facts that have no such figure last. Empty if none has one."""
        counts = self._by[key]
        groups = sorted(counts.keys() - {None})
        if groups and None in counts:
            groups.append(None)
        return [kind(**_figures(counts[group]), **{key: group}) for group in groups]


def average_over_seeds(graphs: Iterable[SeedGraph]) -> list[SeedAverage]:
    """A seed without checked facts counts as 0 facts, and has no precision to average."""
    by_hops = grouped(graphs, lambda graph: graph.hops)
    return [
        SeedAverage(
            hops,
            len(found),
            *spread(each.precision for each in found),
            *spread(each.supported for each in found),
        )
        for hops, found in sorted(by_hops.items())
    ]


def _figures(counts: Counter[Verdict]) -> dict[str, Any]:
    supported, checked = counts["supported"], counts.total()
    return {
        "supported": supported,
        "contradicted": counts["contradicted"],
        "unknown": counts["unknown"],
        "checked": checked,
        "precision": supported / checked if checked else None,
        "precision_interval": wilson(supported, checked),
    }


def _band(confidence: float | None) -> str | None:
    if confidence is None:
        return None
    band = min(int(confidence * _CONFIDENCE_BANDS), _CONFIDENCE_BANDS - 1)
    return f"{band / _CONFIDENCE_BANDS:.1f}-{(band + 1) / _CONFIDENCE_BANDS:.1f}"


def _children(run: Run, seed: str) -> set[str]:
    facts = (*run.facts(subject=seed), *run.facts(asked=seed))
    return {fact.object for fact in facts if fact.is_entity and fact.asked_subject == seed}
