"""Going on with a crawl."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import TEXTS, read
from lmkb.core.tasks import run_sync
from lmkb.corrections.applying import apply_to_crawl, for_crawl, warn_of_unused
from lmkb.crawler.callbacks import Callbacks, HoldBack, OnProgress
from lmkb.crawler.plan import chosen_settings, plan_resumption
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.crawler.seeds import gather_seeds
from lmkb.jobs.keywords import CrawlKeywords
from lmkb.models.settings import ModelSettings
from lmkb.store import batches
from lmkb.store.files import write_run
from lmkb.store.journal import Journal
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise

log = logging.getLogger(__name__)

_REFUSABLE = ("extra", "temperature", "reasoning_effort", "logprobs")


def resume(
    run: PathLike,
    seeds: str | Iterable[str] = (),
    *,
    seeds_file: PathLike | None = None,
    config: PathLike | None = None,
    corrections: PathLike | None = None,
    retry_failed: bool = False,
    release: str | Iterable[str] = (),
    overrule_runaway: bool = False,
    abandon_batches: bool = False,
    on_progress: OnProgress | None = None,
    hold_back: HoldBack | None = None,
    **settings: Unpack[CrawlKeywords],
) -> Info:
    """Go on with a crawl, perhaps with more seeds or other limits, and return the run's figures.

    The run's own settings hold where `settings` are silent. Those that shape the result, such as
    the model and the topic, cannot change. While the run holds no reply, those that a server may
    refuse still can, such as `extra` and `temperature`. `on_progress` and `hold_back` are as for
    `crawl`, and the run does not keep them.
    """
    callbacks = Callbacks(on_progress, hold_back)
    names = gather_seeds(seeds, seeds_file)
    given = for_crawl(corrections)
    with write_run(run) as opened:
        chosen = chosen_settings(config, settings)
        if abandon_batches:
            batches.abandon_batches(opened)
        is_mended = _mend_refused_settings(opened, chosen)
        plan = plan_resumption(opened, names, chosen)
        plan.check(opened)
        frontier = seeded_frontier(opened, plan)
        apply_to_crawl(opened, given)
        for which in read("release", TEXTS, release):
            if not (count := frontier.release(which)) and which != "all":
                raise InputError(f"Nothing is held back as {which!r}: lmkb info lists the reasons.")
            log.info(f"Released {count:,} ({which}).")
        if retry_failed or is_mended:
            frontier.retry_failed()
        if overrule_runaway:
            opened.meta = replace(opened.meta, runaway_overruled=True)
        elif opened.ending == "runaway" and plan.settings.guards:
            return replace(summarise(opened), output=opened.path)
        run_sync(run_crawl(frontier, plan, callbacks=callbacks))
        warn_of_unused(opened, given)
        return replace(summarise(opened), output=opened.path)


def _mend_refused_settings(run: Run, chosen: Mapping[str, Any]) -> bool:
    """Take other values for what a server may have refused, if no reply depends on the old."""
    given = {name: chosen[name] for name in _REFUSABLE if name in chosen}
    mended = {
        name: value
        for name, value in asdict(ModelSettings.of(given)).items()
        if name in given and value != run.meta.settings.get(name)
    }
    if not mended or Journal(run).has_answers() or batches.count_open_batches(run):
        return False
    # What the server refused under the old settings, it may take under the new.
    run.meta = replace(run.meta, settings=run.meta.settings | mended, refused={}, notes=[])
    return True
