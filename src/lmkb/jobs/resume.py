"""Going on with a crawl."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import TEXTS, flag, read
from lmkb.core.tasks import run_sync
from lmkb.crawler.sitting import Sitting
from lmkb.jobs.keywords import CrawlKeywords
from lmkb.jobs.planning import chosen_settings, gather_seeds, meta_of
from lmkb.methods.choice import resolved
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import CrawlSettings
from lmkb.store import batches
from lmkb.store.files import write_run
from lmkb.store.frontier import Frontier
from lmkb.store.journal import Journal
from lmkb.store.run import Run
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
        sitting = plan_resumption(opened, chosen_settings(config, settings))
        frontier = Frontier(opened)
        # A crawl may have been killed before its first commit.
        frontier.add_seeds(
            [*(seed for seed in opened.meta.seeds if not opened.entity(seed)), *names]
        )
        for which in read("release", TEXTS, release):
            if not (count := frontier.release(which)) and which != "all":
                raise InputError(f"Nothing is held back as {which!r}: lmkb info lists the reasons.")
            log.info(f"Released {count:,} ({which}).")
        if retry_failed:
            frontier.retry_failed()
        if abandon_batches:
            batches.abandon_batches(opened)
        if overrule_runaway:
            opened.meta = replace(opened.meta, runaway_overruled=True)
        elif opened.ending == "runaway" and sitting.settings.guards:
            return summarise(opened)
        opened.meta = meta_of(sitting, opened.meta)
        run_sync(sitting.work(frontier))
        return summarise(opened)


def plan_resumption(run: Run, chosen: Mapping[str, Any]) -> Sitting:
    if run.meta.kind != "crawl" or not run.meta.prompts:
        raise InputError(f"{run.path} was not made by a crawl, so there is nothing to resume.")
    stored = run.meta.settings
    # Talking to a scheduler can run its code here, so only the user may name one.
    cluster = stored.get("cluster")
    if cluster and not cluster.startswith("local:") and "cluster" not in chosen:
        raise InputError(
            f"{run.path} was crawled on the cluster {cluster}: pass --cluster again, "
            "or --cluster off to go on without one."
        )
    before, settings = (resolved(CrawlSettings.of(each)) for each in (stored, {**stored, **chosen}))
    has_answered = {bill.model for bill in Journal(run).spending()}
    if before.classifier_model and before.classifier_model not in has_answered:
        before = replace(before, classifier_model=settings.classifier_model)  # It may be a typo.
    for name, spec in CrawlSettings.options().items():
        if spec.fixed and getattr(before, name) != getattr(settings, name):
            raise InputError(
                f"{flag(name)} shapes the result, so it cannot change within a run "
                f"(it was {getattr(before, name)!r}): leave it out, or start a new crawl."
            )
    sitting = Sitting(settings, Prompts(run.meta.prompts), frozenset(chosen))
    sitting.check()
    return sitting
