"""Having a small model choose the lookup that answers a question.

It first says in its own words which relation is meant. Then it sees a fact from each of the
lookups that fit, and picks the answer among them. Both prompts are short, since a processor reads
slowly.
"""

import asyncio
import re
from collections.abc import Iterable
from itertools import chain

from lmkb.answering.coverage import Coverage
from lmkb.answering.grounding import find
from lmkb.answering.lookups import Lookup, LookupFinder
from lmkb.answering.mentions import Question, find_mentions
from lmkb.answering.outcome import Declined, Finding
from lmkb.answering.prompts import PROMPTS
from lmkb.answering.tracing import Tracer
from lmkb.core.exchange import Ask
from lmkb.core.records import Fact
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.reading import without_reasoning
from lmkb.methods.wording import as_json
from lmkb.models.settings import ModelSettings
from lmkb.text import name_key, predicate_words, words
from lmkb.text.values import readings

UNKNOWN = "unknown"

_OFFERED = 4
_LONGEST_NAME = 80
_RELATION_TOKENS, _CHOICE_TOKENS = 12, 100
_RELATIONS = r"""root ::= relation "," relation "\n"
relation ::= (" " [^ ,_(\n]+){1,3}"""
_HOW_MANY = re.compile(r"\bhow many\b", re.IGNORECASE)
_TOO_HARD = (
    "A lookup cannot negate, compare or follow two names at once: "
    "ask a simpler question, or use --method sparql with a larger model."
)


async def answer_by_lookup(
    question: Question, tracer: Tracer, ask: Ask, settings: ModelSettings
) -> Finding | Declined:
    """The model chooses among facts of the run, and never words the answer."""
    if not (mentions := find_mentions(tracer.run, question)):
        return Declined()
    model = _Chooser(ask, settings)
    relations = await model.relations(question.text)
    finder = LookupFinder(tracer.run, tracer.spelling, question, relations)
    find_lookups = finder.between if question.is_yes_or_no else finder.around
    coverage = Coverage(question, mentions)
    fitting = filter(coverage.is_met_by, find_lookups(mentions))
    if not (best := next(fitting, None)):
        return Declined(failure=_TOO_HARD if coverage.is_too_hard else None)
    if not question.is_yes_or_no:
        chosen = await _chosen_query(model, question, chain([best], fitting))
    elif await model.confirms(question.text, best):
        chosen = f"ASK {{ {' '.join(best.patterns)} }}"
    else:
        chosen = Declined()
    if isinstance(chosen, Declined):
        return chosen
    return await asyncio.to_thread(find, tracer, chosen, question.text)


async def _chosen_query(
    model: "_Chooser", question: Question, lookups: Iterable[Lookup]
) -> str | Declined:
    offered: dict[str, Lookup] = {}
    for lookup in lookups:
        offered.setdefault(name_key(_short(lookup.example)), lookup)
        if len(offered) == _OFFERED:
            break
    # Where the run states no number, the things themselves are looked for, and then counted.
    counting = bool(_HOW_MANY.search(question.text)) and not any(map(_is_figure, offered.values()))
    asked = _HOW_MANY.sub("Which", question.text) if counting else question.text
    choice = name_key(reply := await model.choice(asked, list(offered.values())))
    if choice == UNKNOWN:
        return Declined()
    if choice not in offered:
        return Declined(
            failure=f"The model chose {_short(reply)!r}, which is in none of the facts."
        )
    return offered[choice].sparql(counting=counting)


class _Chooser:
    """The questions that the model is asked."""

    def __init__(self, ask: Ask, settings: ModelSettings) -> None:
        self._ask, self._shots = ask, FewShot(settings, PROMPTS)

    async def relations(self, question: str) -> list[list[str]]:
        """Other words for what a question asks."""
        reply = await self._line("relations", {"question": question}, _RELATION_TOKENS, _RELATIONS)
        return [words(predicate_words(each)) for each in _short(reply).split(",")]

    async def choice(self, question: str, lookups: list[Lookup]) -> str:
        """The example of one of the lookups, or that it is unknown."""
        examples = [_short(lookup.example) for lookup in lookups]
        return await self._one_of(examples, "choice", question, lookups)

    async def confirms(self, question: str, lookup: Lookup) -> bool:
        """Whether a lookup's fact answers the question with yes."""
        return words(await self._one_of(["yes"], "confirm", question, [lookup]))[:1] == ["yes"]

    async def _one_of(
        self, answers: list[str], prompt: str, question: str, lookups: list[Lookup]
    ) -> str:
        lines = dict.fromkeys(_in_words(fact) for each in lookups for fact in each.example_facts)
        grammar = f'root ::= " " ({" | ".join(map(as_json, [*answers, UNKNOWN]))}) "\\n"'
        asked = {"facts": "\n".join(lines), "question": question}
        return await self._line(prompt, asked, _CHOICE_TOKENS, grammar)

    async def _line(self, prompt: str, asked: dict[str, str], tokens: int, grammar: str) -> str:
        request = self._shots.request("answer", prompt, asked, tokens=tokens, grammar=grammar)
        line = without_reasoning((await self._ask(request)).text).strip().partition("\n")[0]
        return line.removeprefix("A:").removeprefix("Properties:").strip()


def _is_figure(lookup: Lookup) -> bool:
    return lookup.example[:1].isdigit() or bool(readings(lookup.example).numbers)


def _in_words(fact: Fact) -> str:
    relation = _short(predicate_words(fact.predicate))
    return f"{_short(fact.subject)}, {relation}: {_short(fact.object)}"


def _short(name: str) -> str:
    return one_line(name)[:_LONGEST_NAME].strip()
