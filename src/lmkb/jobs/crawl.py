"""Crawling from seeds into a new run file."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.tasks import run_sync
from lmkb.jobs.planning import chosen_settings, gather_seeds, meta_of, plan_crawl
from lmkb.store.batches import count_open_batches
from lmkb.store.files import create_run, read_run
from lmkb.store.frontier import Frontier
from lmkb.store.journal import Journal
from lmkb.store.lock import refuse_if_being_written
from lmkb.store.summary import Info, summarise


def crawl(
    seeds: str | Iterable[str],
    output: PathLike,
    *,
    seeds_file: PathLike | None = None,
    config: PathLike | None = None,
    force: bool = False,
    **settings: Any,
) -> Info:
    """Crawl a model's knowledge into a run file, and return the run's figures.

    `settings` are the flags of `lmkb crawl`, with underscores. Look at the result's `ending`:
    a crawl that met a limit or had to pause returns like any other, and `resume` goes on.
    """
    if not (names := gather_seeds(seeds, seeds_file)):
        raise InputError('There is no seed: give the name of an entity, such as "Marie Curie".')
    refuse_if_being_written(Path(output).expanduser())
    target = check_output(output, force=force, sources=filter(None, (seeds_file, config)))
    sitting = plan_crawl(chosen_settings(config, settings))
    meta = {**meta_of(sitting), "seeds": names, "ending": "running"}
    with _undone_if_refused(target) as started, create_run(target, meta, force=force) as run:
        started.append(target)
        frontier = Frontier(run)
        frontier.add_seeds(names)
        run_sync(sitting.work(frontier))
        return summarise(run)


@contextmanager
def _undone_if_refused(target: Path) -> Iterator[list[Path]]:
    """A wrong key or model shows only at the first request. Leave things as they were then."""
    real = target.resolve()
    started: list[Path] = []
    with ExitStack() as stack:
        earlier = {}
        for path in filter(Path.is_file, (real, Path(f"{real}-wal"))):
            earlier[path] = stack.enter_context(tempfile.TemporaryFile())
            with path.open("rb") as file:
                shutil.copyfileobj(file, earlier[path])
        try:
            yield started
        except InputError:
            if started and _is_unpaid(real):
                real.unlink()
                for path, copy in earlier.items():
                    copy.seek(0)
                    with path.open("wb") as file:
                        shutil.copyfileobj(copy, file)
            raise


def _is_unpaid(path: Path) -> bool:
    with read_run(path) as run:
        return not Journal(run).spending() and not count_open_batches(run)
