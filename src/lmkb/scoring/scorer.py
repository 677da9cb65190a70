"""Scoring a run: choose the signals that are at hand, blend them, and record what was used."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from lmkb.core import progress
from lmkb.core.corrections import CERTAIN
from lmkb.core.errors import InputError
from lmkb.scoring import own
from lmkb.scoring.blend import blend, facts_by_subject, observe
from lmkb.scoring.peers import Peer, PeerAgreement
from lmkb.scoring.signal import SIGNALS, WEAK_SIGNALS, Signal
from lmkb.store import marks, scores
from lmkb.store.corrections.reading import users_facts
from lmkb.store.metadata import ScoreBasis, ScoredPeer
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_REMEDY = (
    "give another model's run on the same subjects with --peer, have the model asked again "
    "with --reask, or run lmkb verify first"
)
_BANDS = 10


def histogram_of(counts: Iterable[tuple[float, int]]) -> list[int]:
    """The facts in each tenth of the scale, from scores with their numbers of facts."""
    histogram = [0] * _BANDS
    for score, facts in counts:
        histogram[min(int(score * _BANDS), _BANDS - 1)] += facts
    return histogram


class Scorer:
    """Scores one run. A signal that needs a model is added to `signals` once it has its answers."""

    def __init__(self, run: Run, peers: Sequence[Peer]) -> None:
        self._run, self._peers = run, peers
        use = scores.predicate_use(run)
        self.signals: list[Signal] = [
            PeerAgreement(peers, use, run.class_predicate),
            own.confidence,
            partial(own.support, scores.most_support(run)),
            own.verdict,
            partial(own.conflicts, own.conflict_reasons(run)),
            partial(own.place, run),
            partial(own.wording, use),
        ]

    def check_usable(self) -> None:
        """Refuse a run of which only the wording is known."""
        subjects = facts_by_subject(self._run)
        observed = (x for facts in subjects for signal in self.signals for x in signal(facts))
        if all(each.signal == "wording" for each in observed):
            raise InputError(f"There is no signal to score {self._run.path} by: {_REMEDY}.")

    def write_to(self, run: Run) -> list[int]:
        """Replace all scores of the run or a copy of it, or none. Returns their histogram."""
        coverage, counts = Counter[str](), Counter[float]()
        partly_verified, certain = marks.is_partly_verified(run), users_facts(run)
        with progress.step("Scoring", run.count("triples"), "facts") as advance:
            for fact, observations in observe(run, self.signals):
                assessment = blend(fact, observations)
                score = assessment.raw_score
                if fact in certain:
                    score, assessment = CERTAIN, replace(assessment, raw_score=CERTAIN)
                elif partly_verified:
                    # `verify --sample` draws the facts that `audit` draws for labelling.
                    rest = [each for each in observations if each.signal != "verdict"]
                    assessment = replace(assessment, raw_score=blend(fact, rest).raw_score)
                scores.save_assessment(run, assessment, score)
                coverage.update({each.signal for each in observations})
                counts[score] += 1
                advance(1)
        used = {name: coverage[name] for name in SIGNALS if coverage[name]}
        marks.save_marks(run, {})
        run.meta = replace(run.meta, scoring=self._basis(used, counts.total()), labels=None)
        self._warn_of_silence(used)
        return histogram_of(counts.items())

    def _basis(self, signals: dict[str, int], facts: int) -> ScoreBasis:
        peers = [
            ScoredPeer(name=peer.name, path=str(peer.run.path.absolute()), digest=peer.digest)
            for peer in self._peers
        ]
        return ScoreBasis(
            signals=signals,
            facts=facts,
            digest=scores.digest_of_facts(self._run),
            verdicts=marks.digest_of_verdicts(self._run),
            peers=peers,
        )

    def _warn_of_silence(self, used: Collection[str]) -> None:
        for peer in self._peers:
            if not peer.has_spoken:
                log.warning(f"The peer {peer.run.path} has none of the run's subjects.")
        if WEAK_SIGNALS.issuperset(used):
            log.warning(
                "No signal says whether these facts are true, so the scores are only a rough "
                f"guess from each fact's place and wording: {_REMEDY}."
            )
