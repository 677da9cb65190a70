"""The promise and the interval hold as often as they say, over seeded draws of labels."""

import math
import random
from collections import Counter
from statistics import fmean

import pytest

from lmkb.core.statistics import hypergeometric_tail, prediction_powered, wilson
from lmkb.scoring.labels.ranking import Labelled, Ranking
from lmkb.scoring.labels.threshold import largest_top
from tests.support.labels import logistic

DRAWS = 300


def population(chance_at, digits=3, facts=2000):
    """Evenly spread scores. The true facts are spread evenly too, so that no set is lucky."""
    found, owed = [], 0.0
    for score in (1 - (rank + 0.5) / facts for rank in range(facts)):
        owed += chance_at(score)
        found.append(Labelled(round(score, digits), owed >= 1))
        owed -= found[-1].true
    return found


def promised(facts, precision, labels=300):
    """What each draw exports, with all its facts' truth. None for a refusal."""
    counts, chance = Counter(fact.score for fact in facts), random.Random(0)
    whole = Ranking(counts, facts)
    for _ in range(DRAWS):
        top = largest_top(Ranking(counts, chance.sample(facts, labels)), precision)
        yield top and whole.top(top.facts)


@pytest.mark.parametrize(
    "facts",
    [
        pytest.param(population(lambda score: 0.799), id="all just short"),
        pytest.param(population(lambda score: 0.7 + 0.15 * score), id="a weak score"),
        pytest.param(population(lambda score: 0.89 - 0.2 * score), id="the wrong way round"),
        pytest.param(population(lambda score: logistic(8 * score - 3), digits=1), id="ties"),
    ],
)
def test_the_promise_is_rarely_broken(facts):
    broken = [top for top in promised(facts, 0.8) if top and top.true < 0.8 * top.facts]
    assert len(broken) <= 0.05 * DRAWS


def test_an_impure_top_does_not_stop_the_search():
    facts = population(lambda score: 0.7 if score > 0.85 else 0.98 if score > 0.3 else 0.1)
    kept = [top.true if top else 0 for top in promised(facts, 0.8)]
    assert fmean(kept) > 0.7 * sum(fact.true for fact in facts)


def test_with_every_fact_labelled_the_set_is_exact():
    facts = [Labelled(1 - rank / 100, rank < 11) for rank in range(30)]
    ranking = Ranking(Counter(fact.score for fact in facts), facts)
    assert [largest_top(ranking, precision).facts for precision in (1, 0.55, 0.3)] == [11, 20, 30]


@pytest.mark.parametrize("hits", range(9))
def test_the_tail_is_exact(hits):
    ways = sum(math.comb(30, x) * math.comb(4, 7 - x) for x in range(hits, 8))
    assert hypergeometric_tail(hits, 7, 30, 34) == pytest.approx(ways / math.comb(34, 7))


@pytest.mark.parametrize("labels", [15, 50, 200])
@pytest.mark.parametrize(
    "chance_at",
    [
        pytest.param(lambda score: 0.6, id="useless"),
        pytest.param(lambda score: logistic(12 * score - 6), id="good"),
        pytest.param(lambda score: logistic(12 * score), id="nearly all true"),
        pytest.param(lambda score: logistic(12 * score - 12), id="nearly all false"),
    ],
)
def test_the_interval_covers_and_is_hardly_ever_wider(chance_at, labels):
    facts, chance = population(chance_at), random.Random(0)
    share, covered, plainly_covered = fmean(fact.true for fact in facts), 0, 0
    for _ in range(DRAWS):
        sample = chance.choices(facts, k=labels)
        _, (low, high) = prediction_powered(sample, 0.5)
        plain = wilson(sum(fact.true for fact in sample), labels)
        covered += low <= share <= high
        plainly_covered += plain.low <= share <= plain.high
        assert high - low < 1.25 * (plain.high - plain.low)
    assert covered >= min(plainly_covered, 0.95 * DRAWS) - 0.02 * DRAWS
