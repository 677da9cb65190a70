"""A plug-in's function as a method. It gives the facts, and GPTKB's classifier labels them."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.exchange import Ask, Message, Reply, Request
from lmkb.core.names import canonical
from lmkb.core.plugin_types import Completion
from lmkb.core.records import Answer, Claim
from lmkb.core.user_code import UserFunction, described
from lmkb.methods.confidence import confidences
from lmkb.methods.gptkb import Gptkb
from lmkb.methods.method import cut_off, refused
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading import without_reasoning
from lmkb.methods.registry import METHODS
from lmkb.methods.settings import CrawlSettings


class PluginMethod:
    """An error in the function fails only the subject, since one odd reply may have caused it."""

    def __init__(
        self, settings: CrawlSettings, prompts: Prompts, outline: Outline | None = None
    ) -> None:
        self._classifier = Gptkb(settings, prompts, outline)
        predicates = [x.name for x in outline.predicates] if outline else list(settings.predicate)
        self._options = {
            "topic": settings.topic,
            "language": settings.language,
            "class_predicate": settings.class_predicate,
            "predicates": predicates or None,
        }
        self._plugin = plugin = METHODS.plugin(settings.method)
        self._function = UserFunction(plugin.load(), str(plugin), ("subject", "ask"), self._options)
        if not inspect.iscoroutinefunction(self._function.function):
            raise InputError(f"{plugin} must await its replies: make it an async function.")
        if settings.topic and "topic" not in self._function.options:
            raise InputError(f"{plugin} takes no topic: leave out --topic.")

    async def expand(self, subject: str, ask: Ask) -> Answer:
        conversation = _Conversation(ask)
        try:
            facts = await self._function(subject, conversation.ask, **self._options)
            return conversation.answer(subject, facts)
        except Exception as error:
            detail = f"{self._plugin} failed ({described(error)})"
            return conversation.silence() or Answer(
                "failed", reply=conversation.last, detail=detail
            )
        finally:
            if conversation.error:  # The function may have caught it, but a limit is a limit.
                raise conversation.error

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        return await self._classifier.classify(phrases, ask)


class _Conversation:
    """The requests that a plug-in makes about one subject."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._replies: list[Reply] = []
        self.error: Exception | None = None

    @property
    def last(self) -> int | None:
        """The number of the latest reply in the journal."""
        return self._replies[-1].id if self._replies else None

    async def ask(
        self, messages: Iterable[Mapping[str, Any]], schema: Mapping[str, Any] | None = None
    ) -> Completion:
        """What the plug-in calls. The text comes without any reasoning that the model put first."""
        turns = tuple(Message(each["role"], each["content"]) for each in messages)
        if not turns or not all(isinstance(part, str) for turn in turns for part in turn):
            raise TypeError("ask takes a list of messages, each with text as its role and content")
        try:
            reply = await self._ask(Request("elicit", turns, schema))
        except Exception as error:
            self.error = error
            raise
        self._replies.append(reply)
        assert reply.finish != "broken"
        return Completion(without_reasoning(reply.text), finish=reply.finish)

    def answer(self, subject: str, facts: Iterable[Sequence[Any]]) -> Answer:
        """The facts as claims. One without a predicate or an object is left out."""
        claims = [self._claim(subject, fact) for fact in facts]
        if whole := tuple(claim for claim in claims if claim.predicate and claim.object):
            return Answer("answered", whole, reply=self.last)
        return self.silence() or Answer("empty", reply=self.last)

    def silence(self) -> Answer | None:
        """The answer for a subject without facts, if a reply's ending is the cause."""
        for reply in self._replies:
            if reply.finish != "stop":
                return refused(reply) if reply.finish == "refused" else cut_off(reply)
        return None

    def _claim(self, subject: str, fact: Sequence[Any]) -> Claim:
        """It is traced to the last reply that has its object."""
        match fact:
            case [predicate, value, *label] if label in ([], [True], [False], [None]):
                predicate, name = (
                    canonical("" if x is None else str(x)) for x in (predicate, value)
                )
            case _:
                raise TypeError(f"a fact is (predicate, object[, is_entity]), not {fact!r:.80}")
        source = next((each for each in reversed(self._replies) if name in each.text), None)
        return Claim(
            subject,
            predicate,
            name,
            is_entity=next(iter(label), None),
            reply=source.id if source else self.last,
            confidence=confidences(source, [name])[0] if source else None,
        )
