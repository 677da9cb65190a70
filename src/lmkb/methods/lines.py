"""GPTKB with few-shot `predicate: object` lines, which small and base models can write."""

import re
from collections.abc import Iterator, Sequence

from lmkb.core.exchange import Ask, Reply
from lmkb.core.names import folded
from lmkb.core.records import Answer, Claim
from lmkb.methods.confidence import confidences
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.labelling import IS_NAME, ON_TOPIC, evident_literals
from lmkb.methods.method import cut_off, refused
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import WORDS_FOR_UNKNOWN, abstains, as_json, unquoted, whole_lines
from lmkb.schemas.schema import Predicate

_REPLY_TOKENS = 160
_TOKENS_A_PREDICATE = 32
_FACT = re.compile(r"(.{1,80}?)(?::\*\*|[:：])\s+(.+)|(\w{1,80})[:：]((?!//).+)")
_MOST_PREDICATE_WORDS = 6


class Lines:
    """The GPTKB method for models that cannot write JSON."""

    def __init__(
        self, settings: CrawlSettings, prompts: Prompts, outline: Outline | None = None
    ) -> None:
        self._shots = FewShot(settings, prompts)
        self._topic, self._outline = settings.topic, outline
        self._class_predicate = settings.class_predicate or "instanceOf"
        self._predicates = list(settings.predicate)
        if self._predicates and settings.expand_class:
            self._predicates = list(dict.fromkeys([self._class_predicate, *self._predicates]))
        wishes = {
            "topic": settings.topic,
            "predicates": ", ".join(self._predicates),
            "classes": ", ".join(settings.expand_class),
        }
        if outline:
            self._predicates = [self._class_predicate, *(each.name for each in outline.predicates)]
            wishes["predicates"] = ", ".join(
                [self._class_predicate, *outline.described_predicates()]
            )
            wishes["classes"] = outline.described_classes()
        self._scope = "".join(
            prompts.render(f"scope_{name}", **{name: wish}).strip() + "\n\n"
            for name, wish in wishes.items()
            if wish
        )

    async def expand(self, subject: str, ask: Ask) -> Answer:
        request = self._shots.request(
            "elicit",
            "elicit",
            {"subject": one_line(subject)},
            tokens=max(_REPLY_TOKENS, _TOKENS_A_PREDICATE * len(self._predicates)),
            stop="\n\n",
            grammar=self._grammar(),
            scope=self._scope,
            class_predicate=self._class_predicate,
        )
        reply = await ask(request)
        if reply.finish == "refused":
            return refused(reply)
        claims: dict[tuple[str, str], Claim] = {}
        unknown = []
        stated = list(_stated(reply))
        for (predicate, name), confidence in zip(
            stated, confidences(reply, [name for _, name in stated]), strict=True
        ):
            if abstains(name):
                unknown.append(predicate)
            elif folded(name) != folded(subject):
                claim = Claim(subject, predicate, name, reply=reply.id, confidence=confidence)
                claims.setdefault((predicate, name), claim)
        if not stated and reply.finish == "length":
            return cut_off(reply)
        answered = {predicate for predicate, _ in claims}
        return Answer(
            "answered" if claims else "empty",
            tuple(claims.values()),
            abstentions=tuple(each for each in dict.fromkeys(unknown) if each not in answered),
            reply=reply.id,
        )

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        labels = evident_literals(phrases)
        labels |= await IS_NAME.run([p for p in phrases if p not in labels], self._shots, ask)
        if self._topic:
            names = [phrase for phrase in phrases if labels.get(phrase)]
            labels = {phrase: False for phrase, is_name in labels.items() if not is_name}
            labels |= await ON_TOPIC.run(names, self._shots, ask, topic=one_line(self._topic))
        return labels

    def _grammar(self) -> str:
        """Left alone, a small model stops after three facts or never."""
        if self._outline:
            facts = _facts_of_schema(self._outline)
        elif self._predicates:
            facts = " ".join(f"({as_json(each)} object){{1,3}}" for each in self._predicates)
        else:
            facts = f"{as_json(self._class_predicate)} object (predicate object){{5,9}}"
        return "\n".join(
            [
                f'root ::= (unknown "\\n" | {facts}) "\\n"',
                f"unknown ::= {' | '.join(map(as_json, WORDS_FOR_UNKNOWN))}",
                r"predicate ::= [^:\n ] [^:\n]{0,39}",
                r'object ::= ": " [^\n ] [^\n]* "\n"',
            ]
        )


def _facts_of_schema(outline: Outline) -> str:
    """The part of a grammar in which the subject's class decides which predicates follow."""

    def lines(predicates: Sequence[Predicate]) -> str:
        return " ".join(
            f"({as_json(each.name)} object){{1,{3 if each.takes_several else 1}}}"
            for each in predicates
        )

    def branch(name: str) -> str:
        first = as_json(f"{outline.class_predicate}: {name}\n")
        return f"{first} {lines(outline.suiting([name]))}"

    if outline.classes:
        return " | ".join(map(branch, outline.classes))
    first = f"{as_json(outline.class_predicate)} object " if outline.needs_class else ""
    return first + lines(outline.predicates)


def _stated(reply: Reply) -> Iterator[tuple[str, str]]:
    for line in whole_lines(reply):
        if found := _FACT.fullmatch(line):
            predicate = unquoted((found[1] or found[3]).strip("* "))
            name = unquoted(found[2] or found[4])
            if name and 0 < len(predicate.split()) <= _MOST_PREDICATE_WORDS and not abstains(line):
                yield predicate, name
