"""The method's four kinds of question, and the reading of their one-line replies."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace

from rapidfuzz import fuzz

from lmkb.core.exchange import Ask, Reply, Request
from lmkb.core.tasks import gather
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.lmcrawl.examples import EXAMPLES_PROMPT
from lmkb.methods.lmcrawl.variants import Variant
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading import without_reasoning
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import abstains, is_bulleted, unbulleted, unquoted
from lmkb.text import name_key, predicate_words, value_key

_SAMPLES = 3
_SAMPLING_TEMPERATURE = 0.8
_ALIAS_TEMPERATURE = 0.3  # any warmer, and a small model's other names are mostly misspellings
_REWORDINGS = ("reword_1", "reword_2", "reword_3")
_PHRASE_TOKENS, _OBJECTS_TOKENS, _RELATIONS_TOKENS = 20, 32, 80
_LONGEST_WORDING = 120
_MISSPELT_FROM = 90  # similarity in percent
SEMICOLON, COMMA_OR_SEMICOLON = re.compile(";"), re.compile("[,;]")
"""Other separators for `items`."""
_SEPARATOR = re.compile(r"\s#(?!\d)")  # "C#" and "Symphony #5" stay whole
_FULL_STOP = re.compile(r"(?<=\w{4})\.$")  # "Inc." and "D.C." keep theirs


class Questions:
    """Builds the requests for other names, relations, their wordings and their objects."""

    def __init__(self, settings: CrawlSettings, prompts: Prompts, variant: Variant) -> None:
        self.shots = FewShot(settings, prompts)
        self._variant = variant
        self._examples = prompts[EXAMPLES_PROMPT].strip()

    async def names(self, subject: str, ask: Ask) -> list[str]:
        """The subject, then its other names."""
        if not self._variant.subject_paraphrases:
            return [subject]
        asked = {"subject": one_line(subject)}
        request = self.shots.request("paraphrase", "alias", asked, tokens=_PHRASE_TOKENS)
        samples = _sampled(request, _ALIAS_TEMPERATURE)
        others = await _first_phrases(samples, ask)
        return distinct([subject, *(name for name in others if not _misspells(name, subject))])

    def relations(self, names: Iterable[str]) -> list[Request]:
        """The requests for a subject's relations, under each of its names."""
        requests = (
            self.shots.request(
                "elicit", "relations", {"subject": one_line(name)}, tokens=_RELATIONS_TOKENS
            )
            for name in names
        )
        return [each for one in requests for each in self._decoded(one)]

    async def wordings(self, relations: list[str], ask: Ask) -> list[list[str]]:
        """For each relation, its own words and then its paraphrases."""
        own = list(map(in_words, relations))
        # Prompt by prompt, so that a server reads each one's examples once.
        by_prompt = [
            [
                self.shots.request("paraphrase", prompt, {"relation": each}, tokens=_PHRASE_TOKENS)
                for each in own
            ]
            for prompt in (_REWORDINGS if self._variant.relation_paraphrases else ())
        ]
        found = await gather(_first_phrases([one], ask) for each in by_prompt for one in each)
        return [
            distinct([words, *(other for each in found[at :: len(own)] for other in each)])
            for at, words in enumerate(own)
        ]

    def objects(self, name: str, wording: str) -> list[Request]:
        """The requests for the objects of one pair of wordings, one for each sample."""
        request = self.shots.request(
            "elicit",
            "objects_dont_know" if self._variant.dont_know else "objects",
            {"subject": one_line(name), "relation": wording},
            tokens=_OBJECTS_TOKENS,
            examples=self._examples if self._variant.dont_know else None,
        )
        return self._decoded(request)

    def _decoded(self, request: Request) -> list[Request]:
        return _sampled(request, _SAMPLING_TEMPERATURE) if self._variant.sampling else [request]


def items(reply: Reply, request: Request, separator: re.Pattern[str] = _SEPARATOR) -> list[str]:
    """What a reply lists, abstentions included. An item that was cut off is left out."""
    if reply.finish == "refused":
        return []
    lines = without_reasoning(reply.text).split("\n")
    if reply.finish == "length":
        last_mark = max((mark.start() for mark in separator.finditer(lines[-1])), default=0)
        lines[-1] = lines[-1][:last_mark]
    # A chat model may repeat the question or its last line, introduce its answer, or use bullets.
    *question, cue = request.messages[-1].content.split("\n")
    said = [line.strip().removeprefix(cue).strip() for line in lines if line not in question]
    said = [line for line in said if line and not line.endswith(":") and line[:3] != "```"]
    listed = [unbulleted(line) for line in said if is_bulleted(line)] if said[1:] else []
    return [
        item
        for line in listed or said[:1]
        for part in separator.split(f" {line}")
        if (item := unquoted(_FULL_STOP.sub("", unquoted(part))))
    ]


def phrases_in(replies: list[Reply], requests: list[Request], most: int | None = None) -> list[str]:
    """The distinct names or wordings in these replies, `most` from each."""
    return distinct(
        item
        for reply, request in zip(replies, requests, strict=True)
        for item in items(reply, request)[:most]
        if not abstains(item) and len(item) <= _LONGEST_WORDING
    )


def in_words(relation: str) -> str:
    """A predicate as it is asked: `birthPlace` becomes "birth place", and a phrase stays."""
    return one_line(relation) if " " in relation else predicate_words(relation) or relation


def sameness(phrase: str) -> Hashable:
    """What spellings of one name, date or number share."""
    return value_key(phrase) or name_key(phrase)


def distinct(phrases: Iterable[str]) -> list[str]:
    """The first spelling of each name, date or number."""
    first: dict[Hashable, str] = {}
    for phrase in phrases:
        first.setdefault(sameness(phrase), phrase)
    return list(first.values())


def _misspells(name: str, subject: str) -> bool:
    """Asked about "Alan Turin", a model describes somebody else."""
    same_length = len(name.split()) == len(subject.split())
    return same_length and fuzz.ratio(name.lower(), subject.lower()) >= _MISSPELT_FROM


def _sampled(request: Request, temperature: float) -> list[Request]:
    return [replace(request, temperature=temperature, sample=n) for n in range(_SAMPLES)]


async def _first_phrases(requests: list[Request], ask: Ask) -> list[str]:
    return phrases_in(await gather(map(ask, requests)), requests, most=1)
