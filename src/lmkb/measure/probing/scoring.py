"""Precision, recall and F1 of answers against gold facts, and how well figures rank them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmkb.core.records import Answer, Claim
from lmkb.core.statistics import Interval, auroc, wilson
from lmkb.measure.probing.gold import Pair
from lmkb.text import supports
from lmkb.text.searchable import Objects

_RESAMPLES = 2000


@dataclass(frozen=True, kw_only=True)
class Score:
    """Over all facts, not averaged by pair. The intervals cover 95%."""

    precision: float
    recall: float
    f1: float
    facts: int
    correct: int
    gold_facts: int
    pairs: int
    abstained: int
    precision_interval: Interval
    recall_interval: Interval
    f1_interval: Interval


@dataclass(frozen=True)
class Inventions:
    """How often the model gave facts about made-up subjects."""

    asked: int
    invented: int
    rate: float
    rate_interval: Interval


@dataclass(frozen=True, kw_only=True)
class VariantScore(Score):
    """The score of one variant of a method, in all and by relation."""

    variant: str
    confidence_auroc: float | None
    support_auroc: float | None
    decoys: Inventions | None
    by_relation: dict[str, Score]


class _Counts(NamedTuple):
    """What the answer for one pair adds to a score."""

    facts: int
    correct: int
    gold: int
    abstained: bool


class GoldObjects:
    """A pair's true objects, arranged so that an answer need not be compared with each."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        numbered = ((name, place) for place, names in enumerate(pair.objects) for name in names)
        self._index = Objects(numbered, "en", pair.relation)

    def matching(self, given: str) -> list[int]:
        """The places of those that this name is, or follows from. Without any, it is false."""
        objects, relation = self._pair.objects, self._pair.relation
        return [
            place
            for place in sorted(self._index.near(given))
            if any(supports(name, given, predicate=relation) for name in objects[place])
        ]


def score_variant(
    variant: str, answers: Sequence[tuple[Pair, Answer]], decoys: Sequence[Answer]
) -> VariantScore:
    """Score a variant's answers to the pairs and to the made-up subjects."""
    by_relation, given = defaultdict(list), list[tuple[Claim, bool]]()
    for pair, answer in answers:
        gold = GoldObjects(pair)
        by_relation[pair.relation].append(_count(pair, gold, answer))
        # A figure is there to filter by, so it is judged before the vote has filtered.
        claims = (*answer.claims, *(claim for claim, _ in answer.rejected))
        given += [(claim, bool(gold.matching(claim.object))) for claim in claims]
    return VariantScore(
        **vars(_score([counts for each in by_relation.values() for counts in each])),
        variant=variant,
        confidence_auroc=auroc((claim.confidence, true) for claim, true in given),
        support_auroc=auroc((claim.support, true) for claim, true in given),
        decoys=_inventions(decoys) if decoys else None,
        by_relation={relation: _score(by_relation[relation]) for relation in sorted(by_relation)},
    )


def _count(pair: Pair, gold: GoldObjects, answer: Answer) -> _Counts:
    """Each gold object makes one fact correct at most, however many spellings of it are given."""
    matched: set[int] = set()
    spelt = {name for names in pair.objects for name in names}
    for given in sorted((claim.object for claim in answer.claims), key=lambda x: x not in spelt):
        if fits := [place for place in gold.matching(given) if place not in matched]:
            matched.add(next((place for place in fits if given in pair.objects[place]), fits[0]))
    return _Counts(len(answer.claims), len(matched), len(pair.objects), bool(answer.abstentions))


def _score(counts: list[_Counts]) -> Score:
    table = np.array(counts, dtype=np.int64)
    facts, correct, gold, abstained = map(int, table.sum(axis=0))
    precision, recall, f1 = map(float, _shares(table.sum(axis=0)))
    resampled = _shares(_resampled_totals(table).T)
    # Resampling sees no doubt where all is right or wrong. Wilson's interval does.
    floors = (wilson(correct, facts), wilson(correct, gold), wilson(2 * correct, facts + gold))
    intervals = [
        Interval(min(float(low), floor.low), max(float(high), floor.high))
        for (low, high), floor in zip(
            np.percentile(resampled, [2.5, 97.5], axis=1).T, floors, strict=True
        )
    ]
    return Score(
        precision=precision,
        recall=recall,
        f1=f1,
        facts=facts,
        correct=correct,
        gold_facts=gold,
        pairs=len(counts),
        abstained=abstained,
        precision_interval=intervals[0],
        recall_interval=intervals[1],
        f1_interval=intervals[2],
    )


def _resampled_totals(table: NDArray[np.int64]) -> NDArray[np.int64]:
    """A bootstrap over pairs, since the facts of one pair stand or fall together."""
    kinds, sizes = np.unique(table, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(table), sizes / len(table), _RESAMPLES)
    return draws @ kinds


def _shares(totals: NDArray[Any]) -> NDArray[np.float64]:
    facts, correct, gold, _ = totals
    wholes = np.maximum([facts, gold, facts + gold], 1)
    return np.asarray(np.array([correct, correct, 2 * correct]) / wholes, dtype=np.float64)


def _inventions(answers: Sequence[Answer]) -> Inventions:
    asked, invented = len(answers), sum(bool(answer.claims) for answer in answers)
    return Inventions(asked, invented, invented / asked, wilson(invented, asked))
