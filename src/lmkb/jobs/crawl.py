"""Crawling from seeds into a new run file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.tasks import run_sync
from lmkb.corrections.applying import apply_to_crawl, for_crawl, warn_of_unused
from lmkb.crawler.callbacks import Callbacks, HoldBack, OnProgress
from lmkb.crawler.plan import chosen_settings, plan_crawl
from lmkb.crawler.provisional import provisional_run
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.crawler.seeds import gather_seeds
from lmkb.formats.open import check_run_output
from lmkb.jobs.keywords import CrawlKeywords
from lmkb.store.replacing import is_paid_for
from lmkb.store.summary import Info, summarise


def crawl(
    seeds: str | Iterable[str],
    output: PathLike,
    *,
    seeds_file: PathLike | None = None,
    config: PathLike | None = None,
    corrections: PathLike | None = None,
    force: bool = False,
    on_progress: OnProgress | None = None,
    hold_back: HoldBack | None = None,
    **settings: Unpack[CrawlKeywords],
) -> Info:
    """Crawl a model's knowledge into a run file, and return the run's figures.

    `settings` are the flags of `lmkb crawl`, with underscores. Look at the result's `ending`:
    a crawl that met a limit or had to pause returns like any other, and `resume` goes on.
    `force` replaces a file at the first paid reply. If none came, the result's `output` is None.

    `on_progress` is given the crawl's figures from time to time, and at its end. `hold_back` is
    given each entity just before it is asked about, and holds it back with True or a reason.
    """
    callbacks = Callbacks(on_progress, hold_back)
    if not (names := gather_seeds(seeds, seeds_file)):
        raise InputError('There is no seed: give the name of an entity, such as "Marie Curie".')
    target = check_run_output(
        output, force=force, sources=filter(None, (seeds_file, config, corrections))
    )
    plan = plan_crawl(names, chosen_settings(config, settings))
    given = for_crawl(corrections, names)
    plan.check()
    replaces = target.exists()
    with provisional_run(target, plan.metadata(), force=force) as run:
        frontier = seeded_frontier(run, plan)
        apply_to_crawl(run, given)
        run_sync(run_crawl(frontier, plan, callbacks=callbacks))
        warn_of_unused(run, given)
        return replace(summarise(run), output=target if is_paid_for(run) or not replaces else None)
