"""The LMCrawl paper's check: the object within the first words found for subject and relation."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from lmkb.core.errors import RequestFailed
from lmkb.core.tasks import for_each
from lmkb.text import predicate_words
from lmkb.verification.passages import Passage, PassageMatcher
from lmkb.verification.services.client import AT_ONCE, Client
from lmkb.verification.services.engines import Engine, Searcher
from lmkb.verification.source import Assertion, Finding, Report, Subject


class Search:
    name = "search"

    def __init__(
        self, client: Client, engine: Engine, matcher: PassageMatcher, *, may_store: bool
    ) -> None:
        self.method = {"url": client.service.address, "quoted": may_store}
        self._searcher = Searcher(client, engine, matcher.language, may_store=may_store)
        self._matcher = matcher

    async def check(self, subjects: Sequence[Subject], report: Report) -> None:
        queries: defaultdict[str, list[Assertion]] = defaultdict(list)
        for subject in subjects:
            for each in subject.unchecked:
                queries[f"{subject.name} {predicate_words(each.fact.predicate)}"].append(each)

        async def check_one(query: str) -> None:
            with suppress(RequestFailed):
                passages = [Passage(*hit) for hit in await self._searcher.first_words(query)]
                for assertion in queries[query]:
                    report(assertion.fact, self._finding(assertion, query, passages))

        await for_each(queries, check_one, AT_ONCE)

    def _finding(self, assertion: Assertion, query: str, passages: list[Passage]) -> Finding:
        if not passages:
            return Finding("unknown", f'The search for "{query}" found nothing.')
        stating = [each for each in passages if self._matcher.mentions(assertion, each)]
        found = Finding("supported" if stating else "unknown", f'Searched for "{query}".')
        if not self._searcher.may_store:
            return found
        text = " | ".join(each.text for each in passages)
        return Finding(found.verdict, text, (stating or passages)[0].url, passage=text)
