"""From the verdicts on a set of graphs to the figures of the LMCrawl paper."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lmkb.studies.design import Group, Member
from lmkb.studies.result import CasePrecision
from lmkb.verification.report import SeedGraph, Verification, average_over_seeds


def precision_of(group: Group, verified: Mapping[str, Verification]) -> Iterator[CasePrecision]:
    """A graph counts once all its facts are checked."""
    for case in dict.fromkeys(member.case for member in group.members):
        members = [member for member in group.members if member.case == case]
        checks = [(x, verified[x.name]) for x in members if is_verified(verified.get(x.name))]
        yield CasePrecision(
            group.name,
            case or group.name,
            next((check.source for _, check in checks), None),
            sum(len(member.crawl.seeds) for member in members if member.crawl),
            sum(check.model_labelled for _, check in checks),
            average_over_seeds(graph for each in checks for graph in _graphs(*each)),
        )


def is_verified(check: Verification | None) -> bool:
    return check is not None and not check.unchecked


def _graphs(member: Member, check: Verification) -> list[SeedGraph]:
    """A seed that leads nowhere has the same graph after two hops as after one."""
    one_hop = member.crawl and member.crawl.settings.max_depth == 1
    if one_hop or any(graph.hops == 2 for graph in check.by_seed):
        return check.by_seed
    return [*check.by_seed, *(replace(graph, hops=2) for graph in check.by_seed)]
