"""What the methods with replies in JSON share: their instructions, and asking for facts."""

from collections.abc import Callable
from dataclasses import replace

from lmkb.core.errors import InputError
from lmkb.core.exchange import Ask, Message, Reply, Request
from lmkb.core.records import Answer
from lmkb.methods.method import cut_off, refused
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import CrawlSettings

TRIES = 2


def scope_of(settings: CrawlSettings, outline: Outline | None = None) -> dict[str, str | None]:
    """The values of the placeholders that say what a crawl is after."""
    scope = {
        "topic": settings.topic,
        "class_predicate": settings.class_predicate,
        "predicates": ", ".join(settings.predicate) or None,
        "classes": ", ".join(settings.expand_class) or None,
    }
    if outline:
        scope["predicates"] = "".join(f"\n- {x}" for x in outline.described_predicates())
        scope["classes"] = outline.described_classes()
    return scope


def instructions(prompts: Prompts, name: str, **values: str | None) -> Message:
    """A prompt as the system's message."""
    text, topic = prompts.render(name, **values).strip(), values.get("topic")
    if not text or (topic and topic not in text):
        raise InputError(
            f"{name}.txt would {'never mention the topic' if text else 'be empty'}, since a line "
            "is left out when one of its placeholders has no value: give each a line of its own."
        )
    return Message("system", text)


async def elicit(request: Request, ask: Ask, read: Callable[[Reply], Answer | None]) -> Answer:
    """Ask for a subject's facts, and once more if `read` can make nothing of the reply."""
    for sample in range(TRIES):
        reply = await ask(replace(request, sample=sample) if sample else request)
        if reply.finish == "refused":
            return refused(reply)
        if answer := read(reply):
            return answer
    if reply.finish == "length":
        return cut_off(reply)
    return Answer("failed", reply=reply.id, detail="the reply could not be read")
