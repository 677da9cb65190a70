"""All that asks a model or a service: crawling, translating and verifying, under one budget."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterator, Mapping
from contextlib import AsyncExitStack, ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from lmkb.core.errors import LimitReached, LmkbError, Paused
from lmkb.core.languages import base_language
from lmkb.core.tasks import for_each, heed_ctrl_c, run_sync
from lmkb.crawler.plan import CrawlPlan
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.models.checks import check_model
from lmkb.models.pool import Pool
from lmkb.models.registry import provider_of
from lmkb.store.files import create_run, write_run
from lmkb.store.journal import Spending
from lmkb.studies.design import PlannedRun, TranslationPlan, VerificationPlan
from lmkb.studies.inventory import Inventory
from lmkb.translation.pipeline import translate_run
from lmkb.verification.checking import Checker
from lmkb.verification.judge import open_judge
from lmkb.verification.report import Verification
from lmkb.verification.source import Prepared, Source
from lmkb.verification.sources.registry import prepare_source

log = logging.getLogger(__name__)

# Side by side, a run that never ends cannot starve the others. Each holds four open files.
RUNS_AT_ONCE = 40
_SECONDS_BETWEEN_LINES = 30
_REPETITIVE = ("lmkb.crawler.running", "lmkb.models.fallbacks", "lmkb.verification.checking")


class StudyRunner:
    """Does the work that a study's runs still need. Without `crawl`, they are taken as they are."""

    def __init__(self, inventory: Inventory, *, crawl: bool, retry_failed: bool) -> None:
        self._inventory, self._folder, self._design = inventory, inventory.folder, inventory.design
        self._may_crawl, self._retry_failed = crawl, retry_failed
        self._due = {x.name for x in self._design.runs if crawl and self._is_due(x)}
        self._graphs = {x.name: x for group in self._design.graphs for x in group.runs}
        self._sources: dict[str, Source] = {}
        self._one_at_a_time = asyncio.Lock()
        self.stops: dict[Hashable, LmkbError] = {}
        """What kept work from being done, by the model or step that it stopped."""
        self.verified: dict[str, Verification] = {}

    def check_keys(self) -> None:
        """Refuse a missing key, but only of a model that has work to do."""
        for planned in self._design.runs:
            if planned.crawl and planned.name in self._due:
                planned.crawl.check()
            if planned.translation and not self._inventory.translated(planned):
                check_model(planned.translation.settings)
        if self._design.verification and self._design.verification.judge:
            check_model(self._design.verification.judge)

    def run(self) -> None:
        """Do all that can be done. Long reading comes before the event loop, for Ctrl-C's sake."""
        with ExitStack() as stack:
            sources = {}
            if plan := self._design.verification:
                # All graphs of a language have one source, so that they share its rate limit.
                for language in {base_language(x.language) for x in self._graphs.values()}:
                    source = prepare_source(plan.against, plan.settings, language)
                    sources[language] = stack.enter_context(source)
            run_sync(self._work_on_all(self._inventory.bills(), sources))

    async def _work_on_all(self, bills: list[Spending], sources: Mapping[str, Prepared]) -> None:
        # The embedded model answers one request at a time, and fastest when prompts recur.
        take_turns = all(provider_of(each.model).slow for each in self._design.models)
        async with AsyncExitStack() as stack:
            stack.enter_context(_each_warning_once())
            for language, source in sources.items():
                self._sources[language] = await stack.enter_async_context(source)
            self._pool = await stack.enter_async_context(Pool(self._design.budget))
            self._pool.budget.start_from(bills)
            stack.callback(asyncio.create_task(self._show_progress()).cancel)
            await for_each(self._design.runs, self._work_on, 1 if take_turns else RUNS_AT_ONCE)

    def _is_due(self, planned: PlannedRun) -> bool:
        info = self._inventory.info(planned)
        retry = self._retry_failed and info and (info.failed or info.unlabelled)
        return bool(planned.crawl and (retry or not planned.is_complete(info)))

    async def _work_on(self, planned: PlannedRun) -> None:
        await heed_ctrl_c()
        if (crawl := planned.crawl) and planned.name in self._due:
            server = crawl.settings.model, crawl.settings.base_url
            await self._attempt(server, partial(self._crawl, planned, crawl))
        info, verification = self._inventory.info(planned), self._design.verification
        if not info or (self._may_crawl and not planned.is_complete(info)):
            return
        async with self._one_at_a_time:
            if (translation := planned.translation) and not self._inventory.translated(planned):
                await self._attempt("translation", partial(self._translate, planned, translation))
            if verification and planned.name in self._graphs and planned.is_complete(info):
                await self._attempt("verification", partial(self._verify, planned, verification))

    async def _attempt(self, resource: Hashable, step: Callable[[], Awaitable[None]]) -> None:
        """Once a resource has stopped one run, no other begins on it. The rest go on."""
        await heed_ctrl_c()
        try:
            if resource not in self.stops:
                await step()
        except LmkbError as stop:
            self.stops.setdefault(resource, stop)

    async def _crawl(self, planned: PlannedRun, crawl: CrawlPlan) -> None:
        file = self._folder.with_parent_made(self._folder.run(planned))
        meta = replace(crawl.metadata(), study_run=planned.name)
        with write_run(file) if file.exists() else create_run(file, meta, force=False) as run:
            frontier = seeded_frontier(run, crawl)
            if self._retry_failed:
                frontier.retry_failed()
            stop = await run_crawl(frontier, crawl, self._pool)
        if not planned.is_complete(self._inventory.info(planned)):
            raise LimitReached(stop.limit) if stop.limit else Paused(stop.detail)
        self._due.remove(planned.name)
        log.info(f"Crawled {planned.name}. Runs to go: {len(self._due):,}.")

    async def _translate(self, planned: PlannedRun, translation: TranslationPlan) -> None:
        target = self._folder.with_parent_made(self._folder.translation(planned))
        if target.exists():
            log.info(f"{target} is out of date, and was moved to {self._folder.set_aside(target)}.")
        self._inventory.note_translation(planned, translation)
        with self._inventory.open(self._folder.run(planned)) as run:
            await translate_run(run, target, translation.language, translation.settings, self._pool)
        log.info(f"Translated {planned.name}.")

    async def _verify(self, planned: PlannedRun, plan: VerificationPlan) -> None:
        self._pool.budget.check_time()
        source = self._sources[base_language(planned.language)]
        with write_run(self._folder.run(planned)) as run:
            async with open_judge(plan.judge, run, self._pool) as judge:
                checker = Checker(run, source, plan.settings, judge, keep=True)
                self.verified[planned.name] = await checker.check()
        # Not raised, since the verdicts that later graphs have on record must still be counted.
        if checker.limit:
            self.stops.setdefault("judging", LimitReached(checker.limit))

    async def _show_progress(self) -> None:
        budget = self._pool.budget
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LINES)
            cost = f" and ${budget.cost:,.2f}" if budget.cost else ""
            log.info(
                f"Spent {budget.tokens:,} tokens{cost} in all. Runs to go: {len(self._due):,}."
            )


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """What is true of a model need not be said for each of its runs."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        new = record.getMessage() not in seen
        seen.add(record.getMessage())
        return new

    loggers = list(map(logging.getLogger, _REPETITIVE))
    for logger in loggers:
        logger.addFilter(is_new)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(is_new)
