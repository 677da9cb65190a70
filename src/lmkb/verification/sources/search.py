"""The LMCrawl paper's check: the object within the first words found for subject and relation."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from lmkb.core.errors import InputError, RequestFailed
from lmkb.core.tasks import for_each
from lmkb.text import predicate_words
from lmkb.verification.passages import Passage, PassageMatcher
from lmkb.verification.services.client import AT_ONCE, Client
from lmkb.verification.services.engines import ENGINES, SearchEngine, Searcher, search_service
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Assertion, Finding, OnFinding, Prepared, Subject, connected


def prepare(settings: VerifySettings, language: str) -> Prepared:
    """Check the settings for a search engine."""
    if not settings.engine:
        raise InputError("--against search needs an --engine: give searxng, brave or serper.")
    engine, matcher = ENGINES[settings.engine], PassageMatcher(language, settings.is_plain)
    may_store = settings.store_results or not engine.sells_storage_rights
    if settings.judge and not may_store:
        raise InputError(
            f"--judge keeps the text that the model read, which {engine.name} allows only on a "
            "plan with storage rights: add --store-results if yours has them."
        )
    source = partial(SearchSource, engine=engine, matcher=matcher, may_store=may_store)
    return connected(search_service(engine, settings), settings, source)


class SearchSource:
    """Looks for each object in the first words of a web search."""

    name = "search"

    def __init__(
        self, client: Client, engine: SearchEngine, matcher: PassageMatcher, *, may_store: bool
    ) -> None:
        self.method = {"url": client.service.address, "quoted": may_store}
        self._searcher = Searcher(client, engine, matcher.language, may_store=may_store)
        self._matcher = matcher

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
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
