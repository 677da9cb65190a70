"""The GPTKB method with replies in JSON: elicit a subject's triples, then label their objects."""

import json
from collections.abc import Mapping, Sequence

from lmkb.core.exchange import Ask, Message, Reply, Request
from lmkb.core.records import Answer, Claim
from lmkb.methods.confidence import confidences
from lmkb.methods.instructions import TRIES, elicit, instructions, scope_of
from lmkb.methods.method import answered
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading import Reading, names_for, read_facts, read_labels
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import table_schema

_TRIPLE = {"subject": "string", "predicate": "string", "object": "string"}
_LEAN_FACT = {"predicate": "string", "object": "string", "is_ne": "boolean"}
_LABEL = {"phrase": "string", "is_ne": "boolean"}
_EXAMPLES = {"string": "...", "boolean": True}


class Gptkb:
    """The method of the GPTKB paper, with full or lean replies."""

    def __init__(
        self, settings: CrawlSettings, prompts: Prompts, outline: Outline | None = None
    ) -> None:
        self._lean = settings.replies == "lean"
        fact = _LEAN_FACT if self._lean else _TRIPLE
        is_ne = "is_ne" if self._lean else None
        self._classify = instructions(
            prompts, "classify", **scope_of(settings), is_ne=is_ne, shape=_shape("phrases", _LABEL)
        )
        self._elicit = instructions(
            prompts,
            "elicit",
            **scope_of(settings, outline),
            is_ne=is_ne,
            shape=_shape("facts", fact),
        )
        choices = {}
        if outline:
            choices["predicate"] = [outline.class_predicate, *(x.name for x in outline.predicates)]
        self._facts = table_schema("facts", fact, **choices)
        self._labels = table_schema("phrases", _LABEL)

    async def expand(self, subject: str, ask: Ask) -> Answer:
        request = Request("elicit", (self._elicit, Message("user", subject)), self._facts)
        return await elicit(request, ask, lambda reply: self._answer(subject, reply))

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        """Ask again for what a reply leaves out, until two replies in a row add nothing."""
        labels: dict[str, bool] = {}
        fruitless = 0
        while (rest := [p for p in phrases if p not in labels]) and fruitless < TRIES:
            lines = "\n".join(" ".join(phrase.splitlines()) for phrase in rest)
            messages = self._classify, Message("user", lines)
            reply = await ask(Request("classify", messages, self._labels, sample=fruitless))
            if reply.finish == "refused":
                return labels | await self._classify_halves(rest, ask)
            found = read_labels(reply.text, rest, cut_off=reply.finish == "length")
            labels |= found
            fruitless = 0 if found else fruitless + 1
        return labels

    async def _classify_halves(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        """A phrase that trips a filter must not take its neighbours with it."""
        if not (middle := len(phrases) // 2):
            return {}
        first = await self.classify(phrases[:middle], ask)
        return first | await self.classify(phrases[middle:], ask)

    def _answer(self, subject: str, reply: Reply) -> Answer | None:
        if not (reading := read_facts(reply.text, cut_off=reply.finish == "length", asked=subject)):
            return None
        return answered(reply, self._claims(subject, reading, reply), is_repaired=reading.repaired)

    def _claims(self, subject: str, reading: Reading, reply: Reply) -> tuple[Claim, ...]:
        facts = reading.facts
        own = names_for(subject, {fact.subject for fact in facts if fact.subject})
        sure = confidences(reply, [fact.object for fact in facts])
        return tuple(
            Claim(
                subject if fact.subject is None or fact.subject in own else fact.subject,
                fact.predicate,
                fact.object,
                stated_subject=fact.subject,
                is_entity=fact.is_entity if self._lean else None,
                reply=reply.id,
                confidence=confidence,
            )
            for fact, confidence in zip(facts, sure, strict=True)
        )


def _shape(name: str, fields: Mapping[str, str]) -> str:
    """An example for the prompt: some servers hide the schema from the model, or drop it."""
    return json.dumps({name: [{key: _EXAMPLES[kind] for key, kind in fields.items()}]})
