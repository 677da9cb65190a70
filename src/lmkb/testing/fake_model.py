"""A model that answers from a list of triples."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.plugin_types import Completion
from lmkb.core.records import Fact, Triple
from lmkb.core.user_code import Instant
from lmkb.models.sizes import usual_tokens
from lmkb.testing import few_shot, questions, structured
from lmkb.testing.knowledge import Knowledge

_FACT_TO_JUDGE = re.compile(r'Text:\n.*\nFact: (\{"subject": [^\n]*\})', re.DOTALL)


class FakeModel(Instant):
    """Knows these triples and nothing else. Give it to any job as its `model`.

    An object is an entity if it is the subject of a triple, or is among `entities`.
    """

    requests: list[list[dict[str, str]]]
    """The messages of each call so far."""

    def __init__(
        self, triples: Iterable[Sequence[Any] | Fact], *, entities: Iterable[str] = ()
    ) -> None:
        self._knowledge = Knowledge(triples, [entities] if isinstance(entities, str) else entities)
        self.requests = []

    def __call__(
        self,
        messages: list[dict[str, str]],
        schema: Mapping[str, Any] | None = None,
        *,
        temperature: float | None = None,
        max_tokens: int | None = None,
    ) -> str | Completion:
        """The reply's text, which is the same at any temperature. `max_tokens` can cut it off."""
        self.requests.append(messages)
        *before, question = (message["content"] for message in messages)
        if schema:
            text = structured.reply(self._knowledge, schema, question)
        else:
            text = self._judgement(question)
            text = text or questions.reply(self._knowledge, [*before, question])
            text = text or few_shot.reply(self._knowledge, "".join(before), question)
        if text is None:
            raise InputError(
                f"FakeModel knows only lmkb's own prompts, and cannot answer {question!r:.80}: "
                "write a function that answers this, and hands the rest to a FakeModel."
            )
        if max_tokens and (tokens := usual_tokens(text)) > max_tokens:
            kept = text[: len(text) * max_tokens // tokens]
            return Completion(kept, output_tokens=max_tokens, finish="length")
        return text

    def _judgement(self, question: str) -> str | None:
        """It supports its own triples, merges no names, and puts no class above another."""
        if found := _FACT_TO_JUDGE.match(question):
            triple = Triple(**json.loads(found[1]))
            return "supported" if triple in self._knowledge.about(triple.subject) else "unknown"
        if question.startswith(('Name 1: "', 'Predicate 1: "')):
            return "different"
        return "0" if question.startswith('Class: "') else None
