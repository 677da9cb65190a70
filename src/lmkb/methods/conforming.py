"""Crawling with a schema: what a method finds is put into the schema's words, or rejected."""

from collections.abc import Sequence
from dataclasses import replace

from lmkb.core.exchange import Ask
from lmkb.core.records import Answer, Claim
from lmkb.methods.method import Method
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import abstains
from lmkb.schemas.conformer import Conformer, Sense
from lmkb.schemas.outcomes import Misfit
from lmkb.schemas.schema import Schema


class Conforming:
    """A method whose answers conform to a schema.

    Classes are checked against the same answer alone, so the order of answers has no say.
    """

    def __init__(self, method: Method, schema: Schema, settings: CrawlSettings) -> None:
        self._method, self._has_topic = method, bool(settings.topic)
        self._classes: dict[str, list[str]] = {}
        """Those that the answer in hand gives to each of its subjects."""
        self._conformer = Conformer(
            schema,
            settings.class_predicate or "instanceOf",
            settings.language,
            lambda name: self._classes.get(name, ()),
        )
        self._links = {name for name, each in schema.predicates.items() if each.object_class}

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        return await self._method.classify(phrases, ask)

    async def expand(self, subject: str, ask: Ask) -> Answer:
        return self._conformed(await self._method.expand(subject, ask))

    def _conformed(self, answer: Answer) -> Answer:
        conformer = self._conformer
        self._classes = {}
        for claim in answer.claims:
            if conformer.sense_of(claim.predicate) == Sense(conformer.class_predicate):
                self._classes.setdefault(claim.subject, []).append(claim.object)
        kept, rejected = [], list(answer.rejected)
        unknown = list(map(conformer.sense_of, answer.abstentions))
        for claim in answer.claims:
            outcome = self._conformed_claim(claim)
            if isinstance(outcome, Misfit):
                rejected.append((claim, outcome.reason))
            else:
                kept.append(outcome)
        return replace(
            answer,
            claims=tuple(kept),
            rejected=tuple(rejected),
            abstentions=tuple(each.name for each in unknown if each and not each.is_inverse),
        )

    def _conformed_claim(self, claim: Claim) -> Claim | Misfit:
        outcome = self._conformer.conform(claim.triple)
        if isinstance(outcome, Misfit):
            return outcome
        subject, predicate, name = outcome.triple
        is_turned = "turned" in outcome.notes
        if predicate not in self._links:
            label: bool | None = False
        elif abstains(claim.object):
            return Misfit("object", "the object names nothing")
        elif self._has_topic:
            label = None if is_turned else claim.is_entity  # It may yet lie outside the topic.
        else:
            label = True
        return replace(
            claim,
            subject=subject,
            predicate=predicate,
            object=name,
            stated_subject=subject if is_turned else claim.stated_subject,
            is_entity=label,
        )
