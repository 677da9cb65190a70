"""From the verdicts on a set of graphs to the figures of the LMCrawl paper."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lmkb.core.iterables import grouped
from lmkb.studies.design import Group, PlannedRun
from lmkb.studies.result import CasePrecision
from lmkb.verification.report import SeedGraph, Verification, average_over_seeds


def precision_of(group: Group, verified: Mapping[str, Verification]) -> Iterator[CasePrecision]:
    """The precision of each case among a set of graphs, over those that are wholly checked."""
    for case, runs in grouped(group.runs, lambda planned: planned.case).items():
        checks = [(x, verified[x.name]) for x in runs if is_verified(verified.get(x.name))]
        yield CasePrecision(
            group.name,
            case or group.name,
            next((check.source for _, check in checks), None),
            sum(len(planned.crawl.seeds) for planned in runs if planned.crawl),
            sum(check.model_labelled for _, check in checks),
            average_over_seeds(graph for each in checks for graph in _graphs(*each)),
        )


def is_verified(check: Verification | None) -> bool:
    """Whether all facts of a graph have been checked."""
    return check is not None and not check.unchecked


def _graphs(planned: PlannedRun, check: Verification) -> list[SeedGraph]:
    """A seed that leads nowhere has the same graph after two hops as after one."""
    one_hop = planned.crawl and planned.crawl.settings.max_depth == 1
    if one_hop or any(graph.hops == 2 for graph in check.by_seed):
        return check.by_seed
    return [*check.by_seed, *(replace(graph, hops=2) for graph in check.by_seed)]
