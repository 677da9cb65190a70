"""Running a crawl, from its start or resumption to an ending that is written down."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

from lmkb.core.errors import InputError, Paused
from lmkb.core.exchange import CRAWL_PURPOSES
from lmkb.crawler.callbacks import NO_CALLBACKS, Callbacks, OnProgress
from lmkb.crawler.engine import CrawlEngine, Stop
from lmkb.crawler.filter import SubjectFilter
from lmkb.crawler.plan import CrawlPlan
from lmkb.crawler.resolving.resolver import entity_of_seed
from lmkb.methods.choice import method_for, resolves_names, warn_of_idle_settings
from lmkb.methods.settings import CrawlSettings
from lmkb.models.pool import Pool
from lmkb.models.session import open_model
from lmkb.models.settings import EMBEDDED_MODEL
from lmkb.store.corrections.reading import is_banned
from lmkb.store.descriptions import description_of
from lmkb.store.files import pause_for
from lmkb.store.frontier import Frontier
from lmkb.store.run import Run
from lmkb.store.summary import progress_of

log = logging.getLogger(__name__)

watcher: ContextVar[OnProgress | None] = ContextVar("watcher", default=None)
"""The command line puts a function here, to show the progress of any crawl that a job runs."""

_SHORTEST_GAP = 0.25
_GAP_PER_SECOND_SPENT = 50


def seeded_frontier(run: Run, plan: CrawlPlan) -> Frontier:
    """The run's frontier with the plan's seeds, and any that a kill kept from being stored."""
    seeds = plan.seeds
    if resolves_names(plan.settings):
        seeds = [entity_of_seed(run, seed) for seed in seeds]
    for seed in seeds:
        if is_banned(run, seed):
            log.warning(f"The seed {seed!r} is banned: lmkb correct --undo takes that back.")
    frontier = Frontier(run)
    frontier.add_seeds([*(seed for seed in run.meta.seeds if not run.entity(seed)), *seeds])
    return frontier


async def run_crawl(
    frontier: Frontier,
    plan: CrawlPlan,
    pool: Pool | None = None,
    callbacks: Callbacks = NO_CALLBACKS,
) -> Stop:
    """Crawl until there is an ending. Past costs count against a `pool` only if its owner says."""
    run, continues = frontier.run, () if pool else CRAWL_PURPOSES
    run.meta = plan.metadata(run.meta)
    async with AsyncExitStack() as stack:
        stack.enter_context(_timed_with_ending(run))
        askers = []
        for settings, trusted in plan.models():
            model = open_model(settings, run, continues=continues, pool=pool, trusted=trusted)
            askers.append(await stack.enter_async_context(model))
            pool = askers[0].pool
        _warn_about(plan.settings)
        method = method_for(
            plan.settings,
            plan.prompts,
            run.meta.seeds,
            plan.schema,
            partial(description_of, run),
            lambda name: entity.parent if (entity := run.entity(name)) else None,
        )
        subjects = SubjectFilter(frontier, plan.settings, callbacks.hold_back)
        engine = CrawlEngine(subjects, plan.settings, method, plan.matcher(), askers[0], askers[-1])
        stop = await _watched(engine, run, callbacks.on_progress)
        _record(run, stop)
    if callbacks.on_progress:
        callbacks.on_progress(progress_of(run))
    return stop


@contextmanager
def _timed_with_ending(run: Run) -> Iterator[None]:
    """Keep the run's time up to date, and record an error in the block as its ending."""
    began, earlier = time.monotonic(), run.meta.seconds or 0

    def note_time() -> None:
        run.meta = replace(run.meta, seconds=earlier + time.monotonic() - began)

    run.before_commit.append(note_time)
    run.commit()
    try:
        yield
        run.commit()
    except BaseException as error:
        cause = pause_for(error, run.path) or error
        explained = isinstance(cause, Paused | InputError)
        with suppress(sqlite3.Error):  # The disk may be full.
            run.rollback()
            note_time()
            _record(run, Stop("paused", str(cause)) if explained else Stop("interrupted"))
            run.commit()
        raise
    run.before_commit.remove(note_time)


def _record(run: Run, stop: Stop) -> None:
    limit = stop.limit.setting if stop.limit else None
    run.meta = replace(run.meta, ending=stop.ending, detail=stop.detail, limit=limit)


async def _watched(engine: CrawlEngine, run: Run, on_progress: OnProgress | None) -> Stop:
    """Crawl, and report progress meanwhile. The larger the run, the less often it is counted."""
    if not (watchers := [each for each in (watcher.get(), on_progress) if each]):
        return await engine.crawl()
    crawling = asyncio.create_task(engine.crawl())
    try:
        while not crawling.done():
            began = time.thread_time()
            progress = progress_of(run)
            gap = (time.thread_time() - began) * _GAP_PER_SECOND_SPENT
            for show in watchers:
                show(progress)
            await asyncio.wait([crawling], timeout=max(gap, _SHORTEST_GAP))
        return crawling.result()
    finally:
        crawling.cancel()
        await asyncio.gather(crawling, return_exceptions=True)


def _warn_about(settings: CrawlSettings) -> None:
    if settings.model == EMBEDDED_MODEL or "/SmolLM" in settings.model:
        if settings.min_confidence:
            log.info(
                "A model this small often guesses, so facts under a confidence of "
                f"{settings.min_confidence:g} are rejected. Choose a stronger one with --model."
            )
        else:
            log.warning(
                "A model this small is often wrong, and invents facts about names that it does "
                "not know. Choose a stronger one with --model."
            )
    warn_of_idle_settings(settings)
    if settings.samples > 1 and not settings.temperature and not settings.sampling:
        log.warning("At temperature 0 the samples will mostly agree: consider --temperature 1.")
