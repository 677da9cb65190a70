"""Putting the question behind a fact again, in words that no crawl uses."""

import re
from typing import NamedTuple

from lmkb.core.exchange import Ask
from lmkb.methods.confidence import confidences
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.lmcrawl.questions import in_words, items
from lmkb.methods.prompts import load_prompts
from lmkb.methods.wording import abstains
from lmkb.models.settings import ModelSettings
from lmkb.text import words

_QUESTION_TOKENS, _ANSWER_TOKENS = 24, 20
_SEPARATOR = re.compile("[;|]")
_SUBJECT = re.compile(r"\bX\b")


class Reanswer(NamedTuple):
    """One object that the model gave when it was asked again."""

    object: str
    confidence: float | None


class Reasker:
    """Asks for the objects of a subject and a predicate, and never shows those of the run."""

    def __init__(self, settings: ModelSettings, language: str | None, ask: Ask) -> None:
        self._shots, self._ask = FewShot(settings, load_prompts("reask", "en")), ask
        self._language = None if language == "en" else language

    async def as_table(self, subject: str, predicate: str) -> list[Reanswer] | None:
        """The objects that complete a row of a table."""
        asked = {"subject": one_line(subject), "relation": in_words(predicate)}
        return await self._answers("table", asked)

    async def as_question(self, subject: str, question: str) -> list[Reanswer] | None:
        """The answers to a question that `reword` wrote."""
        asked = {"question": _SUBJECT.sub(lambda _: one_line(subject), question)}
        return await self._answers("question", asked)

    async def reword(self, predicate: str, example: str) -> str:
        """A question about X. An example of an object tells the model which way it runs."""
        asked = {"relation": in_words(predicate), "object": one_line(example)}
        request = self._shots.request(
            "reask", "reword", asked, tokens=_QUESTION_TOKENS, language=self._language
        )
        for question in items(await self._ask(request), request)[:1]:
            gives_away = set(words(example)) <= set(words(question)) - set(words(asked["relation"]))
            if _SUBJECT.search(question) and not gives_away:
                return question
        return f"What is the {asked['relation']} of X?"

    async def _answers(self, prompt: str, asked: dict[str, str]) -> list[Reanswer] | None:
        """Empty where the model does not know, and None where the reply says nothing either way."""
        request = self._shots.request(
            "reask", prompt, asked, tokens=_ANSWER_TOKENS, language=self._language
        )
        reply = await self._ask(request)
        objects = items(reply, request, _SEPARATOR)
        if not objects:
            return None
        answers = map(Reanswer, objects, confidences(reply, objects))
        return [answer for answer in answers if not abstains(answer.object)]
