"""The floor on confidence: what the model only guessed is neither a fact nor followed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lmkb.core.errors import Paused
from lmkb.core.records import Answer, Claim, Triple
from lmkb.methods.settings import CrawlSettings
from lmkb.models.registry import provider_of
from lmkb.store import under_floor
from lmkb.store.run import Run


class Floor:
    """What --min-confidence lets into a run."""

    def __init__(self, run: Run, settings: CrawlSettings) -> None:
        self._run, self._model = run, settings.model
        self._least = settings.min_confidence or 0

    def check(self, answer: Answer) -> None:
        """Pause where the server gives no log-probabilities, since no fact could ever pass."""
        if not self._least or not answer.claims or provider_of(self._model).logprobs:
            return
        if any(claim.confidence is not None for claim in answer.claims):
            return
        was_refused = "logprobs" in self._run.meta.refused.get(self._model, ())
        if was_refused or not self._run.count("triples"):
            raise Paused(
                f"{self._model} gives no log-probabilities, so --min-confidence cannot hold: "
                "choose a server that gives them, or add --min-confidence 0 to keep every fact."
            )

    def applied(self, answer: Answer) -> Answer:
        """The answer with its guesses set apart."""
        if not self._least or not answer.claims:
            return answer
        claims = list(_without_repeats(answer.claims))
        kept = tuple(claim for claim in claims if self._passes(claim))
        guesses = tuple((claim, _reason(claim)) for claim in claims if not self._passes(claim))
        return replace(
            answer, outcome=answer.outcome if kept else "empty", claims=kept, under_floor=guesses
        )

    def lowered(self) -> Iterator[tuple[str, Answer]]:
        """For each subject, what an earlier floor rejected and this one lets in."""
        for subject, claims in under_floor.take_out(self._run, self._least):
            entity = self._run.entity(subject)
            yield subject, Answer("answered", tuple(claims), reply=entity.reply if entity else None)

    def _passes(self, claim: Claim) -> bool:
        return (claim.confidence or 0) >= self._least


def _without_repeats(claims: Iterable[Claim]) -> Iterator[Claim]:
    """A model that repeats itself is sure the second time, so only the first confidence counts.

    A repeat with another description stays, since it may mean a namesake.
    """
    first: dict[Triple, Claim] = {}
    for claim in claims:
        if (earlier := first.setdefault(claim.triple, claim)) is claim:
            yield claim
        elif claim.description != earlier.description:
            yield replace(claim, confidence=earlier.confidence)


def _reason(claim: Claim) -> str:
    if claim.confidence is None:
        return "it has no confidence to hold against --min-confidence"
    rounded_down = math.floor(claim.confidence * 100) / 100
    return f"its confidence of {rounded_down:.2f} is under --min-confidence"
