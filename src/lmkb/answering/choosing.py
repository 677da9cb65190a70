"""Having a small model choose the lookup that answers a question.

It first says in its own words which relation is meant. Then it sees a fact from each of the
lookups that fit, and picks the answer among them. Both prompts are short, since a processor reads
slowly.
"""

import asyncio
import re

from lmkb.answering.grounding import find, words_in
from lmkb.answering.lookups import Lookup, LookupFinder, has_figure
from lmkb.answering.mentions import Mention, Question, find_mentions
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
from lmkb.text.additions import TITLES
from lmkb.text.values import readings

UNKNOWN = "unknown"

_OFFERED = 4
_LONGEST_NAME = 80
_RELATION_TOKENS, _CHOICE_TOKENS = 12, 100
_RELATIONS = 'root ::= " " relation ", " relation "\\n"\nrelation ::= [^,\\n]+'
_HOW_MANY = re.compile(r"\bhow many\b", re.IGNORECASE)


async def answer_by_lookup(
    question: Question, tracer: Tracer, ask: Ask, settings: ModelSettings
) -> Finding | Declined:
    """The model chooses among facts of the run, and never words the answer."""
    if not (mentions := find_mentions(tracer.run, question)):
        return Declined()
    model = _Chooser(ask, settings)
    relations = await model.relations(question.text)
    lookups = LookupFinder(tracer.run, tracer.spelling, question, relations).around(mentions)
    offered: dict[str, Lookup] = {}
    for lookup in lookups:
        if len(offered) < _OFFERED and _covers(question, mentions, lookup):
            offered.setdefault(name_key(_short(lookup.example)), lookup)
    if not offered:
        return Declined()
    # Where the run states no number, the things themselves are looked for, and then counted.
    counting = bool(_HOW_MANY.search(question.text)) and not any(map(_is_figure, offered.values()))
    asked = _HOW_MANY.sub("Which", question.text) if counting else question.text
    choice = name_key(reply := await model.choice(asked, list(offered.values())))
    if choice == UNKNOWN:
        return Declined()
    if choice not in offered:
        return Declined(failure=f"It replied {_short(reply)!r}, which is in none of the facts.")
    sparql = offered[choice].sparql(counting=counting)
    return await asyncio.to_thread(find, tracer, sparql, question.text)


class _Chooser:
    """The two questions that the model is asked."""

    def __init__(self, ask: Ask, settings: ModelSettings) -> None:
        self._ask, self._shots = ask, FewShot(settings, PROMPTS)

    async def relations(self, question: str) -> list[list[str]]:
        """Other words for what a question asks."""
        reply = await self._line("relations", {"question": question}, _RELATION_TOKENS, _RELATIONS)
        return [words(predicate_words(each)) for each in _short(reply).split(",")]

    async def choice(self, question: str, lookups: list[Lookup]) -> str:
        """The example of one of the lookups, or that it is unknown."""
        lines = dict.fromkeys(_in_words(fact) for each in lookups for fact in each.example_facts)
        answers = [*(_short(lookup.example) for lookup in lookups), UNKNOWN]
        grammar = f'root ::= " " ({" | ".join(map(as_json, answers))}) "\\n"'
        asked = {"facts": "\n".join(lines), "question": question}
        return await self._line("choice", asked, _CHOICE_TOKENS, grammar)

    async def _line(self, prompt: str, asked: dict[str, str], tokens: int, grammar: str) -> str:
        request = self._shots.request("answer", prompt, asked, tokens=tokens, grammar=grammar)
        line = without_reasoning((await self._ask(request)).text).strip().partition("\n")[0]
        return line.removeprefix("A:").removeprefix("Properties:").strip()


def _covers(question: Question, mentions: list[Mention], lookup: Lookup) -> bool:
    """Whether a lookup speaks of the question's names and numbers, and not of something near.

    A name that only sets the scene may be missing from it, as long as the run knows that name.
    """
    held = words_in(lookup.example_facts) | TITLES
    used = {at for mention in lookup.mentions for at in range(*mention.span)}
    known = {at for mention in mentions for at in range(*mention.span)}
    needed = {at for at, word in enumerate(question.words) if has_figure(word)} - known
    names = [set(range(*span)) for span in question.proper_names()]
    uses_none = not any(name & used for name in names)
    for name in names:
        needed |= name if uses_none or name & used else name - known
    return all(question.words[at] in held for at in needed - used)


def _is_figure(lookup: Lookup) -> bool:
    return lookup.example[:1].isdigit() or bool(readings(lookup.example).numbers)


def _in_words(fact: Fact) -> str:
    relation = _short(predicate_words(fact.predicate))
    return f"{_short(fact.subject)}, {relation}: {_short(fact.object)}"


def _short(name: str) -> str:
    return one_line(name)[:_LONGEST_NAME].strip()
