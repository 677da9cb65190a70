"""Going on with a crawl."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import TEXTS, read
from lmkb.core.tasks import run_sync
from lmkb.crawler.plan import chosen_settings, plan_resumption
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.crawler.seeds import gather_seeds
from lmkb.jobs.keywords import CrawlKeywords
from lmkb.store import batches
from lmkb.store.files import write_run
from lmkb.store.summary import Info, summarise

log = logging.getLogger(__name__)


def resume(
    run: PathLike,
    seeds: str | Iterable[str] = (),
    *,
    seeds_file: PathLike | None = None,
    config: PathLike | None = None,
    retry_failed: bool = False,
    release: str | Iterable[str] = (),
    overrule_runaway: bool = False,
    abandon_batches: bool = False,
    **settings: Unpack[CrawlKeywords],
) -> Info:
    """Go on with a crawl, perhaps with more seeds or other limits, and return the run's figures.

    The run's own settings hold where `settings` are silent. Those that shape the result, such as
    the model and the topic, cannot change.
    """
    names = gather_seeds(seeds, seeds_file)
    with write_run(run) as opened:
        plan = plan_resumption(opened, names, chosen_settings(config, settings))
        if abandon_batches:
            batches.abandon_batches(opened)
        plan.check(opened)
        frontier = seeded_frontier(opened, plan)
        for which in read("release", TEXTS, release):
            if not (count := frontier.release(which)) and which != "all":
                raise InputError(f"Nothing is held back as {which!r}: lmkb info lists the reasons.")
            log.info(f"Released {count:,} ({which}).")
        if retry_failed:
            frontier.retry_failed()
        if overrule_runaway:
            opened.meta = replace(opened.meta, runaway_overruled=True)
        elif opened.ending == "runaway" and plan.settings.guards:
            return replace(summarise(opened), output=opened.path)
        run_sync(run_crawl(frontier, plan))
        return replace(summarise(opened), output=opened.path)
