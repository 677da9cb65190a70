"""One request for a subject's links and values, as rows without keys."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lmkb.core.exchange import Ask, Message, Reply, Request
from lmkb.core.names import qualifier_of
from lmkb.core.records import Answer, Claim
from lmkb.methods.confidence import confidences
from lmkb.methods.instructions import elicit, instructions, scope_of
from lmkb.methods.method import answered
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading.rows import read_rows
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import strict_object
from lmkb.models.registry import provider_of

_ROWS = {"type": "array", "items": {"type": "array", "items": {"type": "string"}}}
_SHAPE = {"links": [["...", "...", "..."]], "values": [["...", "..."]]}
# Strict schemas cannot fix the length of a row. A small model needs that, and an end to its lists.
_GRAMMAR = r"""
root ::= "{\"links\": [" links? "], \"values\": [" values? "]}"
links ::= link (", " link){0,7}
values ::= value (", " value){0,5}
link ::= "[" text ", " text ", " text "]"
value ::= "[" text ", " text "]"
text ::= "\"" [^"\\\x00-\x1f]{1,80} "\""
"""


class Resolve:
    """Asks about a subject with its description, and has each linked entity described in turn."""

    def __init__(
        self,
        settings: CrawlSettings,
        prompts: Prompts,
        description_of: Callable[[str], str | None],
        outline: Outline | None = None,
    ) -> None:
        self._description_of = description_of
        self._described = _request(settings, prompts, outline, wants_description=False)
        if provider_of(settings.model).takes_grammars:
            self._undescribed = self._described = _guided(self._described, settings, prompts)
        else:
            self._undescribed = _request(settings, prompts, outline, wants_description=True)

    async def expand(self, subject: str, ask: Ask) -> Answer:
        description = self._description_of(subject)
        request = self._described if description else self._undescribed
        lines = " ".join(subject.splitlines()), description or qualifier_of(subject)
        asked = Message("user", "\n".join(filter(None, lines)))
        request = replace(request, messages=(*request.messages, asked))
        return await elicit(request, ask, lambda reply: _answer(subject, reply))

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        """Only a link makes an entity, and it does so whatever is said here."""
        return dict.fromkeys(phrases, False)


def _request(
    settings: CrawlSettings, prompts: Prompts, outline: Outline | None, *, wants_description: bool
) -> Request:
    """All of a request but its subject."""
    shape: dict[str, Any] = _SHAPE
    properties: dict[str, Any] = {"links": _ROWS, "values": _ROWS}
    if wants_description:
        shape = {"description": "...", **shape}
        properties = {"description": {"type": "string"}, **properties}
    system = instructions(
        prompts,
        "elicit",
        **scope_of(settings, outline),
        description="description" if wants_description else None,
        shape=json.dumps(shape),
    )
    return Request("elicit", (system,), strict_object(properties))


def _guided(request: Request, settings: CrawlSettings, prompts: Prompts) -> Request:
    """Without examples, a small model gives classes for links and describes the subject in each."""
    [system] = request.messages
    examples = prompts.render("examples", class_predicate=settings.class_predicate).strip()
    system = Message("system", f"{system.content}\n\n{examples}")
    return replace(request, messages=(system,), grammar=_GRAMMAR)


def _answer(subject: str, reply: Reply) -> Answer | None:
    if not (table := read_rows(reply.text, cut_off=reply.finish == "length", asked=subject)):
        return None
    # Every cell is sought in turn, since a description may have the very words of a later object.
    cells = [cell for row in table.rows for cell in (row.predicate, row.object, row.description)]
    sure = confidences(reply, [cell or "" for cell in cells])[1::3]
    claims: dict[tuple[str | None, ...], Claim] = {}
    for row, confidence in zip(table.rows, sure, strict=True):
        claim = Claim(
            subject,
            row.predicate,
            row.object,
            is_entity=row.description is not None,
            reply=reply.id,
            confidence=confidence,
            description=row.description,
        )
        claims.setdefault(row, claim)
    is_repaired = table.repaired or len(claims) < len(table.rows)
    answer = answered(reply, tuple(claims.values()), is_repaired=is_repaired)
    return replace(answer, description=table.description)
