"""Scoring a study's runs against each other, into copies."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from statistics import fmean

from lmkb.core.iterables import grouped
from lmkb.core.wording import listed
from lmkb.measure.compare import near_copies_among
from lmkb.scoring.peers import Peer
from lmkb.scoring.scorer import Scorer
from lmkb.store.files import copy_run
from lmkb.store.run import Run
from lmkb.store.scores import digest_of_facts
from lmkb.studies.design import Group
from lmkb.studies.inventory import Inventory
from lmkb.studies.result import RunScore, StudyRun

log = logging.getLogger(__name__)

MOST_PEERS = 5
"""The time grows with the peers, and a study may have hundreds of runs."""


class StudyScores:
    """The scores of a study's runs, with the files written and the gaps found."""

    def __init__(self, inventory: Inventory, runs: list[StudyRun]) -> None:
        self._inventory = inventory
        self._runs = {run.name: run for run in runs}
        self.by_run: list[RunScore] = []
        self.missing: list[str] = []

    def score(self) -> None:
        """Score each run against others of its topic, those of the variations included."""
        compared = (group for group in self._inventory.design.groups if group.kind != "graphs")
        for topic, groups in grouped(compared, lambda group: group.topic or group.name).items():
            log.info(f"Scoring the runs of {topic}.")
            self._score_topic(groups)

    def _score_topic(self, groups: list[Group]) -> None:
        # A run in another language takes part through its translation, once it has one.
        files = {
            planned.name: self._inventory.translated(planned) or self._runs[planned.name].file
            for group in groups
            for planned in group.runs
            if self._runs[planned.name].triples
        }
        alone = []
        with self._inventory.open_all(files) as runs:
            digests = {name: digest_of_facts(run) for name, run in runs.items()}
            copies = {frozenset(each.pair) for each in near_copies_among(runs)}
            candidates = [self._runs[name] for name in runs]
            for name, run in runs.items():
                chosen = choose_peers(self._runs[name], candidates, copies)
                with ExitStack() as stack:
                    opening = self._inventory.open_aligned({x: files[x] for x in chosen}, run)
                    others = stack.enter_context(opening)
                    peers = [
                        stack.enter_context(closing(Peer(each, others[each], digests[each], run)))
                        for each in chosen
                    ]
                    if peers:
                        self.by_run.append(self._score_run(name, run, peers))
                    else:
                        alone.append(name)
        if alone:
            self.missing.append(
                "Not scored, since their topic has no other run that is not a near copy: "
                f"{listed(alone)}."
            )

    def _score_run(self, name: str, run: Run, peers: Sequence[Peer]) -> RunScore:
        target = self._inventory.folder.output("scored", f"{name}.db")
        with copy_run(run, target, force=True) as copy:
            histogram = Scorer(run, peers).write_to(copy)
            basis = copy.meta.scoring
            mean = fmean(fact.score or 0 for fact in copy.facts())
        return RunScore(
            run=name,
            group=self._runs[name].group,
            output=target,
            peers=[peer.name for peer in peers],
            scored=sum(histogram),
            coverage=dict(basis["signals"]) if basis else {},
            mean_score=mean,
            histogram=histogram,
        )


def choose_peers(
    run: StudyRun, candidates: Sequence[StudyRun], copies: set[frozenset[str]]
) -> list[str]:
    """The runs that are most unlike it and each other: by model first, and then by setting.

    None is a near copy of it or of another peer. Runs that are complete come before the rest.
    """
    chosen, left = [run], list(candidates)

    def likeness(other: StudyRun) -> tuple[bool, int, int]:
        same_model = sum(each.model == other.model for each in chosen)
        same_group = sum(each.group == other.group for each in chosen)
        return not other.complete, same_model, same_group

    while len(chosen) <= MOST_PEERS:
        last = chosen[-1]
        left = [
            each
            for each in left
            if each.file != last.file and frozenset([each.name, last.name]) not in copies
        ]
        if not left:
            break
        chosen.append(min(left, key=likeness))
    return [each.name for each in chosen[1:]]
