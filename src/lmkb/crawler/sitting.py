"""One stretch of work on a run, from its start or resumption to an ending that is written down."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass, replace

from lmkb.core.errors import InputError, Paused
from lmkb.core.options import flag
from lmkb.core.settings import EMBEDDED_MODEL
from lmkb.crawler.engine import Engine, Stop
from lmkb.crawler.watch import report
from lmkb.methods.choice import method_for
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import CrawlSettings
from lmkb.models.asker import Asker
from lmkb.models.checks import checked_endpoint
from lmkb.models.pool import Pool
from lmkb.models.providers import provider_for
from lmkb.store.files import pause_for
from lmkb.store.frontier import Frontier
from lmkb.store.journal import Journal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sitting:
    """`given` names the settings that the user has just chosen, as opposed to the run file."""

    settings: CrawlSettings
    prompts: Prompts
    given: frozenset[str]

    def check(self) -> None:
        """Refuse what cannot work before a file is touched. This also loads the SDK."""
        method_for(self.settings, self.prompts)
        for name in ("classifier_base_url", "classifier_price"):
            if getattr(self.settings, name) and not self.settings.classifier_model:
                raise InputError(f"{flag(name)} needs its model too: add --classifier-model.")
        for settings, trusted in self.models():
            endpoint = checked_endpoint(settings, trusted=trusted)
            if not settings.cluster:
                provider_for(endpoint)

    async def work(self, frontier: Frontier, shared: Pool | None = None) -> None:
        """Crawl until there is an ending. A shared pool's budget is its owner's to charge."""
        run, journal = frontier.run, Journal(frontier.run)
        async with AsyncExitStack() as stack:
            pool = shared or await stack.enter_async_context(Pool(self.settings))
            askers = [
                Asker(each, journal, pool, trusted=trusted) for each, trusted in self.models()
            ]
            stack.enter_context(self._ending_recorded(frontier))
            for asker in askers:
                await stack.enter_async_context(asker)
            if not shared:
                pool.budget.charge(journal.spending())
            self._warn()
            stack.callback(asyncio.create_task(report(run)).cancel)
            method = method_for(self.settings, self.prompts)
            stop = await Engine(frontier, self.settings, method, askers[0], askers[-1]).crawl()
            run.meta = replace(run.meta, ending=stop.ending, detail=stop.detail)

    @contextmanager
    def _ending_recorded(self, frontier: Frontier) -> Iterator[None]:
        run, began = frontier.run, time.monotonic()
        earlier = run.meta.seconds or 0

        def note_time() -> None:
            run.meta = replace(run.meta, seconds=earlier + time.monotonic() - began)

        run.meta = replace(run.meta, ending="running", detail=None)
        run.before_commit.append(note_time)
        run.commit()
        try:
            yield
            run.commit()
        except BaseException as error:
            cause = pause_for(error, run.path) or error
            explained = isinstance(cause, Paused | InputError)
            stop = Stop("paused", str(cause)) if explained else Stop("interrupted")
            with suppress(sqlite3.Error):  # The disk may be full.
                run.rollback()
                note_time()
                run.meta = replace(run.meta, ending=stop.ending, detail=stop.detail)
                run.commit()
            raise
        run.before_commit.remove(note_time)

    def models(self) -> list[tuple[CrawlSettings, bool]]:
        """The model that gives facts, then any other that labels, each with whether its address
        came from the user."""
        settings = self.settings
        models = [(settings, "base_url" in self.given)]
        if name := settings.classifier_model:
            same_provider = name.partition("/")[0] == settings.model.partition("/")[0]
            own_address = settings.classifier_base_url or not same_provider
            classifier = replace(
                settings,
                model=name,
                base_url=settings.classifier_base_url if own_address else settings.base_url,
                price=settings.classifier_price,
                reasoning_effort=None,
                extra=None,
            )
            address = "classifier_base_url" if own_address else "base_url"
            models.append((classifier, address in self.given))
        return models

    def _warn(self) -> None:
        settings = self.settings
        if settings.model == EMBEDDED_MODEL or "/SmolLM" in settings.model:
            log.warning(
                "A model this small is often wrong, and invents facts about names that it does "
                "not know. Choose a stronger one with --model."
            )
        if settings.completion and settings.replies != "lines":
            log.warning("--completion has no effect without --replies lines.")
        if settings.samples > 1 and not settings.temperature and not settings.sampling:
            log.warning("At temperature 0 the samples will mostly agree: consider --temperature 1.")
