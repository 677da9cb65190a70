"""Crawling from seeds into a new run file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, restorable
from lmkb.core.tasks import run_sync
from lmkb.crawler.plan import chosen_settings, plan_crawl
from lmkb.crawler.running import run_crawl, seeded_frontier
from lmkb.crawler.seeds import gather_seeds
from lmkb.formats.open import check_run_output
from lmkb.jobs.keywords import CrawlKeywords
from lmkb.store.batches import count_open_batches
from lmkb.store.files import create_run, read_run
from lmkb.store.journal import Journal
from lmkb.store.lock import refuse_if_being_written
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise


def crawl(
    seeds: str | Iterable[str],
    output: PathLike,
    *,
    seeds_file: PathLike | None = None,
    config: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[CrawlKeywords],
) -> Info:
    """Crawl a model's knowledge into a run file, and return the run's figures.

    `settings` are the flags of `lmkb crawl`, with underscores. Look at the result's `ending`:
    a crawl that met a limit or had to pause returns like any other, and `resume` goes on.
    """
    if not (names := gather_seeds(seeds, seeds_file)):
        raise InputError('There is no seed: give the name of an entity, such as "Marie Curie".')
    refuse_if_being_written(Path(output).expanduser())
    target = check_run_output(output, force=force, sources=filter(None, (seeds_file, config)))
    plan = plan_crawl(names, chosen_settings(config, settings))
    plan.check()
    with _provisional_run(target, plan.metadata(), force=force) as run:
        run_sync(run_crawl(seeded_frontier(run, plan), plan))
        return summarise(run)


@contextmanager
def _provisional_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """A new run that is undone if its first request shows a wrong key or model."""
    real, is_ours = target.resolve(), False
    with restorable(real, Path(f"{real}-wal")) as restore:
        try:
            with create_run(target, meta, force=force) as run:
                is_ours = True
                yield run
        except InputError:
            if is_ours and _is_unpaid(real):
                restore()
            raise


def _is_unpaid(path: Path) -> bool:
    with read_run(path) as run:
        return not Journal(run).spending() and not count_open_batches(run)
