"""The signals that a run holds itself."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from lmkb.conflicts.search import find_conflicts
from lmkb.core.records import Fact
from lmkb.core.wording import counted
from lmkb.scoring.closeness import content_words, has_digits
from lmkb.scoring.signal import Observation, log_odds
from lmkb.store.run import Run
from lmkb.store.scores import PredicateUse

_SORTED_FROM = 6
"""So many predicates stand in alphabetical order by chance in one reply of 720."""
_UNSEEN_SUBJECTS = 5
"""Added to a run's own, so that no predicate seems common in a run of one subject."""
_COMMON_FROM = 0.2
"""The share of subjects with a predicate that counts neither way."""
_LARGEST_TELLING_CONFLICT = 10
"""One wrong fact can close a long circle, which says little about each of the others."""
_LONG_LIST = 5
"""The 40th member of an index is no less likely than the fifth."""


def confidence(facts: Sequence[Fact]) -> Iterator[Observation]:
    """The probability that the model gave to the object's tokens."""
    for fact in facts:
        if fact.confidence is not None:
            features = {"confidence": log_odds(fact.confidence), "has_confidence": 1}
            text = f"The model's confidence was {fact.confidence:.2f}"
            yield Observation(fact.id, "confidence", features, text)


def verdict(facts: Sequence[Fact]) -> Iterator[Observation]:
    """What `verify` found. A source that does not know has no say."""
    texts = {"supported": "A source supports it", "contradicted": "A source contradicts it"}
    for fact in facts:
        if fact.verdict in texts:
            yield Observation(fact.id, "verdict", {fact.verdict: 1}, texts[fact.verdict])


def support(most: int, facts: Sequence[Fact]) -> Iterator[Observation]:
    """The votes for a fact, between one and the `most` that any fact of the run has."""
    for fact in facts:
        if fact.support is not None and most > 1:
            features = {"support": (fact.support - 1) / (most - 1) - 0.5}
            text = f"{fact.support:,} of {most:,} samples, wordings or runs gave it"
            yield Observation(fact.id, "support", features, text)


def conflict_reasons(run: Run) -> dict[int, str]:
    """For each fact in a conflict, why it is."""
    return {
        fact.id: conflict.reason.removesuffix(".")
        for conflict in find_conflicts(run)
        if len(conflict.facts) <= _LARGEST_TELLING_CONFLICT
        for fact in conflict.facts
    }


def conflicts(explanations: Mapping[int, str], facts: Sequence[Fact]) -> Iterator[Observation]:
    """Whether the fact is among some that cannot all be true."""
    for fact in facts:
        if fact.id in explanations:
            yield Observation(fact.id, "conflicts", {"conflict": 1}, explanations[fact.id])


def place(run: Run, facts: Sequence[Fact]) -> Iterator[Observation]:
    """A model says first what it knows best, in the whole reply and for each predicate."""
    if len(facts) == 1 or not is_in_models_order(run, [fact.predicate for fact in facts]):
        return
    # The user chose the order of a crawl's given predicates.
    chose_predicates = not run.meta.settings.get("predicate")
    values = Counter[str]()
    for index, fact in enumerate(facts):
        values[fact.predicate] += 1
        features = {"later_value": math.log(min(values[fact.predicate], _LONG_LIST))}
        if chose_predicates:
            features["later_fact"] = (index + 0.5) / len(facts) - 0.5
        text = f"It is fact {index + 1:,} of {len(facts):,} about the subject"
        if values[fact.predicate] > 1:
            text += f", and value {values[fact.predicate]:,} of its predicate"
        yield Observation(fact.id, "place", features, text)


def is_in_models_order(run: Run, predicates: Sequence[str]) -> bool:
    """False for a subject's facts that were pooled from several runs, or sorted since."""
    distinct = list(dict.fromkeys(predicates))
    orders = (sorted(distinct), sorted(distinct, key=str.lower))
    was_sorted = len(distinct) >= _SORTED_FROM and distinct in orders
    return run.meta.kind != "ensemble" and not was_sorted


def wording(use: PredicateUse, facts: Sequence[Fact]) -> Iterator[Observation]:
    """The kind of statement: ordinary ones are safer than rare ones, and names than figures."""
    name = content_words(facts[0].subject)
    for fact in facts:
        others = use.subjects_with[fact.predicate] - 1
        share = others / (use.subjects + _UNSEEN_SUBJECTS)
        features = {"common_predicate": math.sqrt(share) - math.sqrt(_COMMON_FROM)}
        text = f"The run has this predicate for {counted(others, 'other subject')}"
        if content_words(fact.object) <= name:
            features["in_subjects_name"] = 1
            text += ", and the object is in the subject's name"
        elif has_digits(fact.object):
            features["digits"] = 1
            text += ", and the object is a figure"
        yield Observation(fact.id, "wording", features, text)
