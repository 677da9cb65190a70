"""All that asks a model or a service: crawling, translating and verifying, under one budget."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterator, Mapping
from contextlib import AsyncExitStack, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from lmkb.core.errors import LimitReached, LmkbError, Paused
from lmkb.core.languages import base_language
from lmkb.core.settings import ModelSettings
from lmkb.core.tasks import for_each, heed_ctrl_c, run_sync
from lmkb.crawler.plan import CrawlPlan
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.jobs.translate import translate_with, unfinished_work
from lmkb.models.asker import Asker
from lmkb.models.checks import checked_endpoint
from lmkb.models.pool import Pool
from lmkb.models.providers import provider_for
from lmkb.models.registry import provider_of
from lmkb.store.files import create_run, write_run
from lmkb.store.journal import Journal, Spending
from lmkb.studies.design import Check, Group, Member, Translator
from lmkb.studies.holdings import Holdings
from lmkb.studies.standing import is_complete
from lmkb.verification.checking import Checker
from lmkb.verification.judge import Judge
from lmkb.verification.report import Verification
from lmkb.verification.source import Prepared, Source
from lmkb.verification.sources.registry import prepare_source

log = logging.getLogger(__name__)

# Side by side, a run that never ends cannot starve the others. Each holds four open files.
RUNS_AT_ONCE = 40
_SECONDS_BETWEEN_LINES = 30
_REPETITIVE = ("lmkb.crawler.running", "lmkb.models.asker", "lmkb.verification.checking")


@dataclass
class Outcome:
    stops: list[LmkbError] = field(default_factory=list)
    """What kept work from being done."""
    verified: dict[str, Verification] = field(default_factory=dict)


class Work:
    """Without `crawl`, runs are translated and verified as they stand."""

    def __init__(self, holdings: Holdings, *, crawl: bool, retry_failed: bool) -> None:
        self._holdings, self._folder, self._design = holdings, holdings.folder, holdings.design
        self._may_crawl, self._retry_failed = crawl, retry_failed
        self._due = {x.name for x in self._design.members if crawl and self._is_due(x)}
        self._stops: dict[Hashable, LmkbError] = {}
        self._verified: dict[str, Verification] = {}
        self._sources: dict[str, Source] = {}
        self._afterwork = asyncio.Lock()

    def check_keys(self) -> None:
        """Only a model that has work to do needs its key."""
        models = [self._design.check.judge] if self._design.check else []
        for group in self._design.groups:
            for member in group.members:
                if member.crawl and member.name in self._due:
                    member.crawl.check()
                if group.translator and not self._holdings.in_translation(group, member):
                    models.append(group.translator.settings)
        for settings in models:
            if settings and not settings.cluster:
                provider_for(checked_endpoint(settings))

    def carry_out(self) -> Outcome:
        """What reads many files or a large one comes before the event loop, for Ctrl-C's sake."""
        with ExitStack() as stack:
            sources = {}
            if check := self._design.check:
                for language in self._languages_of_graphs():
                    source = prepare_source(check.against, check.settings, language)
                    sources[language] = stack.enter_context(source)
            return run_sync(self._see_all_through(self._holdings.bills(), sources))

    async def _see_all_through(
        self, bills: list[Spending], sources: Mapping[str, Prepared]
    ) -> Outcome:
        design = self._design
        runs = [(group, member) for group in design.groups for member in group.members]
        # The embedded model answers one request at a time, and fastest when prompts recur.
        embedded = all(provider_of(each.model).slow for each in design.models)
        async with AsyncExitStack() as stack:
            stack.enter_context(_each_warning_once())
            for language, source in sources.items():
                self._sources[language] = await stack.enter_async_context(source)
            self._pool = await stack.enter_async_context(Pool(design.budget))
            self._pool.budget.charge(bills)
            stack.callback(asyncio.create_task(self._show_progress()).cancel)
            await for_each(runs, self._see_through, 1 if embedded else RUNS_AT_ONCE)
        return Outcome(list(self._stops.values()), self._verified)

    def _is_due(self, member: Member) -> bool:
        info = self._holdings.info(member)
        retry = self._retry_failed and info and (info.failed or info.unlabelled)
        return bool(member.crawl and (retry or not is_complete(member, info)))

    def _languages_of_graphs(self) -> set[str]:
        """All graphs of a language have one source, so that they share its rate limit."""
        graphs = [group for group in self._design.groups if group.kind == "graphs"]
        return {base_language(member.language) for group in graphs for member in group.members}

    async def _see_through(self, run: tuple[Group, Member]) -> None:
        group, member = run
        await heed_ctrl_c()
        if member.crawl and member.name in self._due:
            crawl = partial(self._crawl, member, member.crawl)
            await self._attempt(_server(member.crawl.settings), crawl)
        info = self._holdings.info(member)
        if not info or (self._may_crawl and not is_complete(member, info)):
            return
        async with self._afterwork:
            if group.translator and not self._holdings.in_translation(group, member):
                translate = partial(self._translate, group, member, group.translator)
                await self._attempt("translation", translate)
            if group.kind == "graphs" and self._design.check and is_complete(member, info):
                await self._attempt(
                    "verification", partial(self._verify, member, self._design.check)
                )

    async def _attempt(self, resource: Hashable, step: Callable[[], Awaitable[None]]) -> None:
        """Once a resource has stopped one run, no other begins on it. The rest go on."""
        await heed_ctrl_c()
        try:
            if resource not in self._stops:
                await step()
        except LmkbError as stop:
            self._stops.setdefault(resource, stop)

    async def _crawl(self, member: Member, crawl: CrawlPlan) -> None:
        file = self._folder.made_room_for(self._folder.run(member))
        meta = replace(crawl.metadata(), study_run=member.name)
        with write_run(file) if file.exists() else create_run(file, meta, force=False) as run:
            frontier = seeded_frontier(run, crawl)
            if self._retry_failed:
                frontier.retry_failed()
            stop = await run_crawl(frontier, crawl, self._pool)
        if not is_complete(member, self._holdings.info(member)):
            raise LimitReached(stop.limit) if stop.limit else Paused(stop.detail)
        self._due.remove(member.name)
        log.info(f"Crawled {member.name}. Runs to go: {len(self._due):,}.")

    async def _translate(self, group: Group, member: Member, translator: Translator) -> None:
        target = self._folder.made_room_for(self._folder.translation(member))
        if target.exists():
            log.info(f"{target} is out of date, and was moved to {self._folder.set_aside(target)}.")
        self._holdings.stamp(group, member)
        with self._holdings.open(self._folder.run(member)) as run, unfinished_work(target) as kept:
            async with Asker(translator.settings, kept, self._pool) as ask:
                await translate_with(ask, run, target, translator.language)
        log.info(f"Translated {member.name}.")

    async def _verify(self, member: Member, check: Check) -> None:
        self._pool.budget.check_time()
        with write_run(self._folder.run(member)) as run:
            async with AsyncExitStack() as stack:
                judge = None
                if check.judge:
                    asker = Asker(check.judge, Journal(run), self._pool)
                    ask = await stack.enter_async_context(asker)
                    judge = Judge(ask, check.judge.model, ask.concurrency)
                source = self._sources[base_language(member.language)]
                checker = Checker(run, source, check.settings, judge, keep=True)
                self._verified[member.name] = checked = await checker.check()
        # Not raised, since the verdicts that later graphs have on record must still be counted.
        if checked.ending == "limit":
            self._stops.setdefault("judging", LimitReached(checked.detail))

    async def _show_progress(self) -> None:
        budget = self._pool.budget
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LINES)
            cost = f" and ${budget.cost:,.2f}" * bool(budget.cost)
            log.info(
                f"Spent {budget.tokens:,} tokens{cost} in all. Runs to go: {len(self._due):,}."
            )


def _server(settings: ModelSettings) -> Hashable:
    return settings.model, settings.base_url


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
