"""One short question for each fact, so that a confidence is about that fact alone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from lmkb.core.exchange import Ask, Reply
from lmkb.core.names import folded
from lmkb.core.records import Answer, Claim
from lmkb.core.tasks import gather
from lmkb.methods.confidence import confidences, in_any_of
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.labelling import IS_NAME, ON_TOPIC, evident_literals
from lmkb.methods.lmcrawl.questions import COMMA_OR_SEMICOLON, SEMICOLON, in_words, items
from lmkb.methods.method import cut_off, refused
from lmkb.methods.outline import Outline, hint_for, with_hint
from lmkb.methods.prompts import Prompts
from lmkb.methods.questions.classes import ClassTable, Question
from lmkb.methods.questions.related import Related
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import abstains, as_json
from lmkb.models.registry import provider_of
from lmkb.text import is_value, relate

_CLASS = Question("type", is_entity=False, has_several_answers=True)
_OCCUPATION = "occupation"
_OBJECT_TOKENS, _LIST_TOKENS = 20, 32
_MOST_PROPOSED = 5
_TRIES = 3
"""For the confidence of an answer that shares its probability with other true ones."""


@dataclass(frozen=True)
class _Found:
    """The reply to one question, and the claims in it."""

    question: Question
    reply: Reply
    claims: list[Claim]
    abstained: bool


class Questions:
    """Asks for a subject's class, and then for each predicate that suits the class."""

    def __init__(
        self,
        settings: CrawlSettings,
        prompts: Prompts,
        seeds: Collection[str],
        parent_of: Callable[[str], str | None],
        outline: Outline | None = None,
    ) -> None:
        self._shots, self._table = FewShot(settings, prompts), ClassTable(prompts["classes"])
        self._settings, self._seeds, self._parent_of = settings, frozenset(seeds), parent_of
        self._topic = settings.topic and one_line(settings.topic)
        self._class_predicate = settings.class_predicate or "instanceOf"
        self._outline, self._class_question = outline, _CLASS
        self._classes = ", ".join(settings.expand_class) or None
        if outline:
            self._class_question = replace(
                _CLASS, choices=tuple(map(in_words, outline.classes)), has_several_answers=False
            )
            self._classes = ", ".join(self._class_question.choices) or None

    async def expand(self, subject: str, ask: Ask) -> Answer:
        if self._outline:
            return _answer(await self._ask_by_schema(subject, self._outline, ask))
        wanted = self._settings.predicate
        questions = [Question(x, takes_several=True) for x in wanted if x != self._class_predicate]
        if wanted and len(questions) == len(wanted) and not self._settings.expand_class:
            return _answer(await self._ask_each(subject, None, questions, ask))
        first = await self._ask(subject, None, _CLASS, ask)
        if not first.claims:
            return _answer([replace(first, abstained=False)])
        its_class = first.claims[0].object
        if wanted:
            return _answer([first, *await self._ask_each(subject, its_class, questions, ask)])
        found = [first, *await self._ask_what_suits(subject, its_class, ask)]
        if subject not in self._seeds:
            return _answer(found)
        return _answer(found, await self._ask_related(subject, its_class, found, ask))

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        labels = evident_literals(phrases)
        rest = [phrase for phrase in phrases if phrase not in labels]
        if self._topic:
            return labels | await ON_TOPIC.run(rest, self._shots, ask, topic=self._topic)
        return labels | await IS_NAME.run(rest, self._shots, ask)

    async def _ask_by_schema(self, subject: str, outline: Outline, ask: Ask) -> list[_Found]:
        found, classes = [], []
        if outline.needs_class:
            first = await self._ask(subject, None, self._class_question, ask)
            if not first.claims:
                return [replace(first, abstained=False)]
            found, classes = [first], [first.claims[0].object]
        questions = [
            Question(x.name, x.object_class is not None, x.takes_several, hint_for(x))
            for x in outline.suiting(classes)
        ]
        return found + await self._ask_each(subject, next(iter(classes), None), questions, ask)

    async def _ask_what_suits(self, subject: str, its_class: str, ask: Ask) -> list[_Found]:
        """A person's occupation is a second, narrower class."""
        for_seed = subject in self._seeds
        questions = self._table.questions(its_class, for_seed=for_seed)
        questions = questions or await self._proposed(its_class, ask)
        found = await self._ask_each(subject, its_class, questions, ask)
        asked = {question.predicate for question in questions}
        occupation = _occupation(found)
        narrower = self._table.questions(occupation or "", for_seed=for_seed)
        narrower = [question for question in narrower if question.predicate not in asked]
        return found + await self._ask_each(subject, occupation, narrower, ask)

    async def _ask_related(
        self, seed: str, its_class: str, found: list[_Found], ask: Ask
    ) -> list[Claim]:
        narrowest = _occupation(found) or its_class
        kinds = self._table.related_kinds(narrowest, its_class)
        known = [claim for each in found for claim in each.claims]

        async def ask_object(subject: str, relation: str) -> list[Claim]:
            return (await self._ask(subject, None, Question(relation), ask)).claims

        claims = await Related(self._shots, seed, narrowest, ask, ask_object).claims(kinds, known)
        return [replace(x, is_entity=self._label(x.object, is_entity=True)) for x in claims]

    async def _proposed(self, its_class: str, ask: Ask) -> list[Question]:
        """The model's own predicates for a class. The journal answers for its later members."""
        asked = {"phrase": its_class.lower()}
        request = self._shots.request("paraphrase", "predicates", asked, tokens=_LIST_TOKENS)
        phrases = [
            x for x in items(await ask(request), request, COMMA_OR_SEMICOLON) if not abstains(x)
        ]
        predicates = dict.fromkeys(map(_camel_case, phrases))
        return [Question(predicate) for predicate in list(predicates)[:_MOST_PROPOSED]]

    async def _ask_each(
        self, subject: str, its_class: str | None, questions: list[Question], ask: Ask
    ) -> list[_Found]:
        if provider_of(self._settings.model).slow and subject not in self._seeds:
            # In turn, they stay in the slot that has read the subject. Others fill the rest.
            return [await self._ask(subject, its_class, each, ask) for each in questions]
        return await gather(self._ask(subject, its_class, each, ask) for each in questions)

    async def _ask(
        self, subject: str, its_class: str | None, question: Question, ask: Ask
    ) -> _Found:
        is_class = question is self._class_question
        relation = with_hint(in_words(question.predicate), question.hint)
        parent = self._parent_of(subject)  # It tells the subject from its namesakes.
        request = self._shots.request(
            "elicit",
            "object",
            {
                "parent": parent and one_line(parent),
                "subject": one_line(subject),
                "relation": relation,
            },
            tokens=_LIST_TOKENS if question.takes_several else _OBJECT_TOKENS,
            grammar=_one_of(question.choices) if question.choices else None,
            topic=self._topic,
            classes=self._classes,
            subject_class=its_class,
        )
        if request.completion and not question.takes_several:
            # A comma may be part of a name, but it parts occupations.
            separators = (";", ",") if question.predicate == _OCCUPATION else (";",)
            request = replace(request, stop=(*request.stop, *separators))
        reply = await ask(request)
        objects = items(reply, request, SEMICOLON)
        predicate = self._class_predicate if is_class else question.predicate
        claims: dict[str, Claim] = {}
        tries = _TRIES if question.has_several_answers else 1
        for said, probability in zip(objects, confidences(reply, objects), strict=True):
            name = _spelt_like(parent, said) if question.is_entity else said
            if not abstains(name) and folded(name) != folded(subject):
                label = self._label(name, is_entity=question.is_entity)
                confidence = in_any_of(tries, probability)
                claim = Claim(
                    subject, predicate, name, is_entity=label, reply=reply.id, confidence=confidence
                )
                claims.setdefault(folded(name), claim)
        abstained = not claims and any(map(abstains, objects))
        return _Found(question, reply, list(claims.values()), abstained)

    def _label(self, name: str, *, is_entity: bool | None) -> bool | None:
        """With a topic, `classify` has the last word on names."""
        if is_value(name):
            return False
        return None if is_entity and self._topic else is_entity


def _spelt_like(parent: str | None, name: str) -> str:
    """Under another spelling, the parent would be asked about a second time."""
    return parent if parent and relate(name, parent) == "same" else name


def _occupation(found: list[_Found]) -> str | None:
    claims = (claim for each in found for claim in each.claims)
    return next((claim.object for claim in claims if claim.predicate == _OCCUPATION), None)


def _answer(found: list[_Found], related: Sequence[Claim] = ()) -> Answer:
    first = found[0].reply
    claims = (*(claim for each in found for claim in each.claims), *related)
    if not claims and first.finish == "refused":
        return refused(first)
    if not claims and first.finish == "length" and not first.text.strip():
        return cut_off(first)
    abstentions = tuple(each.question.predicate for each in found if each.abstained)
    return Answer(
        "answered" if claims else "empty", claims, abstentions=abstentions, reply=first.id
    )


def _one_of(choices: Sequence[str]) -> str:
    """A grammar for one of these answers, or for "other"."""
    answers = " | ".join(as_json(f" {each}") for each in (*choices, "other"))
    return f'root ::= ({answers}) "\\n"'


def _camel_case(phrase: str) -> str:
    first, *rest = phrase.split()
    return first.lower() + "".join(word.capitalize() for word in rest)
