"""Wikipedia as a source: find the subject's article, and the object in it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lmkb.core.errors import RequestFailed
from lmkb.core.tasks import for_each, heed_ctrl_c
from lmkb.text import read_name, same_predicate, without_brackets
from lmkb.verification.namesakes import Fit, choose, search_names, why_none_fits, with_description
from lmkb.verification.passages import Passage, PassageMatcher, closeness, sentences
from lmkb.verification.services.client import AT_ONCE, Client
from lmkb.verification.services.wikipedia import Article, Wikipedia, wikipedia
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Assertion, Finding, OnFinding, Prepared, Subject, connected

_MOST_NAMESAKES = 4
_LEAD_SENTENCES = 2
_SHOWN_TO_JUDGE = 5
_LONGEST_QUOTE = 600
# An article names many places and years. For these predicates, the clause must say which it is.
_CUES = {
    "born": re.compile(r"(?i)\b(?:born|birth|native)"),
    "died": re.compile(r"(?i)\b(?:died|death|killed|assassinated|executed|murdered|passed away)"),
}
_LIFESPAN = re.compile(r"[(;]([^();–]*\d[^();–]*)–([^();–]*\d[^();–]*)\)")
_CLAUSE_END = re.compile(
    r";|\b(?=born\b|died\b)|, (?:and|then) | (?:but|before|where) | and (?!raised)(?=\w+ed\b)"
)


class _SplitArticle(NamedTuple):
    """An article with its sentences."""

    article: Article
    passages: list[Passage]


def prepare(settings: VerifySettings, language: str) -> Prepared:
    """Check the settings for Wikipedia."""
    source = partial(WikipediaSource, matcher=PassageMatcher(language, settings.is_plain))
    return connected(wikipedia(settings, language), settings, source)


class WikipediaSource:
    """Looks for each object in the subject's article."""

    name = "wikipedia"

    def __init__(self, client: Client, matcher: PassageMatcher) -> None:
        self.method = {"url": client.service.address}
        self._wikipedia = Wikipedia(client)
        self._matcher = matcher

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
        async def check_one(subject: Subject) -> None:
            with suppress(RequestFailed):
                found = await self._candidates(subject)
                chosen = choose(found, (self._fit(subject, each) for each in found))
                nothing = Finding("unknown", why_none_fits(found, "article"))
                for each in subject.unchecked:
                    report(each.fact, self._finding(each, chosen) if chosen else nothing)
            await heed_ctrl_c()

        await for_each(subjects, check_one, AT_ONCE)

    async def _candidates(self, subject: Subject) -> list[_SplitArticle]:
        """The article of that very title if the facts fit it, and else its namesakes too."""
        found: dict[str, _SplitArticle] = {}

        async def add(title: str) -> _SplitArticle | None:
            if article := await self._wikipedia.article(title):
                passages = sentences(article.text, article.url)
                return found.setdefault(article.title, _SplitArticle(article, passages))
            return None

        for name in search_names(subject.name, subject.aliases):
            if read := await add(name):
                if self._fit(subject, read).hits * 2 >= len(subject.known):
                    return [read]
                break
        wanted = self._bare(subject.name)
        titles = await self._wikipedia.titles(without_brackets(subject.name))
        for title in [each for each in titles if self._bare(each) & wanted][:_MOST_NAMESAKES]:
            await add(title)
        return list(found.values())

    def _bare(self, title: str) -> frozenset[str]:
        return read_name(title.partition(", ")[0], self._matcher.language).bare

    def _fit(self, subject: Subject, read: _SplitArticle) -> Fit:
        mentions = replace(self._matcher, plain=False).mentions
        hits = sum(any(mentions(each, one) for one in read.passages) for each in subject.known)
        fit, lead = Fit(hits, len(subject.known) - hits), read.passages[:_LEAD_SENTENCES]
        return with_description(fit, subject, read.article.title, (each.text for each in lead))

    def _finding(self, assertion: Assertion, read: _SplitArticle) -> Finding:
        ranked = sorted(read.passages, key=lambda each: -closeness(assertion, each))
        stating = [each for each in ranked if self._states(assertion, each)]
        shown = list(dict.fromkeys([*read.passages[:1], *stating[:2], *ranked]))[:_SHOWN_TO_JUDGE]
        passage = "\n".join(each.text[:_LONGEST_QUOTE] for each in shown) or None
        if stating:
            return Finding("supported", stating[0].text[:_LONGEST_QUOTE], read.article.url, passage)
        text = f"The article {read.article.title} does not state it."
        return Finding("unknown", text, read.article.url, passage)

    def _states(self, assertion: Assertion, passage: Passage) -> bool:
        if not self._matcher.mentions(assertion, passage):
            return False
        predicate = assertion.fact.predicate
        cue = next((cue for verb, cue in _CUES.items() if same_predicate(predicate, verb)), None)
        if not cue or self._matcher.plain or self._matcher.language != "en":
            return True
        clauses = _CLAUSE_END.split(_LIFESPAN.sub(r"; born \1; died \2;", passage.text))
        return any(
            cue.search(clause) and self._matcher.mentions(assertion, Passage(clause))
            for clause in clauses
        )
