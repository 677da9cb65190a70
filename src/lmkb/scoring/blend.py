"""From observations to a score: a logistic blend, whose every term can be told to a reader."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files

from lmkb.core.records import Fact
from lmkb.core.statistics import logistic
from lmkb.scoring.signal import WEAK_SIGNALS, Observation, Signal
from lmkb.store.evidence import subjects_of
from lmkb.store.run import Run
from lmkb.store.scores import Assessment, Reason

_DIGITS = 5
_WORTH_TELLING = 0.25
"""The least effect, in log-odds, for which a weak signal is given as a reason."""


@cache
def built_in_weights() -> Mapping[str, float]:
    """Each feature's weight, and the `intercept`."""
    tables = tomllib.loads(files("lmkb.scoring").joinpath("weights.toml").read_text("utf-8"))
    return {name: weight for table in tables.values() for name, weight in table.items()}


def facts_by_subject(run: Run) -> Iterator[list[Fact]]:
    """The facts of one subject at a time, as a signal takes them."""
    return (list(run.facts(subject=subject)) for subject in subjects_of(run))


def observe(run: Run, signals: Sequence[Signal]) -> Iterator[tuple[int, list[Observation]]]:
    """Each fact's number with what the signals make of it. One subject is in memory at a time."""
    for facts in facts_by_subject(run):
        observed: dict[int, list[Observation]] = {fact.id: [] for fact in facts}
        for signal in signals:
            for observation in signal(facts):
                observed[observation.fact].append(observation)
        yield from observed.items()


def blend(fact: int, observations: Sequence[Observation]) -> Assessment:
    """One fact's score, with its reasons, the weightiest first."""
    weights = built_in_weights()
    log_odds, reasons = weights["intercept"], []
    for each in observations:
        effect = sum(weights[name] * value for name, value in each.features.items())
        log_odds += effect
        if each.signal not in WEAK_SIGNALS or abs(effect) >= _WORTH_TELLING:
            reasons.append(Reason(each.signal, round(effect, 2), each.text))
    return Assessment(
        fact=fact,
        raw_score=round(logistic(log_odds), _DIGITS),
        reasons=sorted(reasons, key=lambda reason: -abs(reason.effect)),
        rivals=[rival for each in observations for rival in each.rivals],
    )
