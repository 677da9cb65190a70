"""What a measurement starts from: runs under short names, and the embedder that suits them."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lmkb.alignment.runs import align
from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike, paths_of
from lmkb.core.names import printable
from lmkb.formats.open import open_run
from lmkb.measure.settings import SimilaritySettings
from lmkb.models.embeddings.embedder import Embedder, default_model
from lmkb.store.run import Run

log = logging.getLogger(__name__)
MAX_RUNS = 200


def two_or_more(runs: Iterable[PathLike], job: str) -> list[Path]:
    """The paths of two or more runs. `job` is named in the message if there are not."""
    if not 2 <= len(paths := paths_of(runs)) <= MAX_RUNS:
        raise InputError(f"{job} takes from 2 to {MAX_RUNS} runs, not {len(paths)}.")
    return paths


@contextmanager
def open_runs(paths: Sequence[Path]) -> Iterator[dict[str, Run]]:
    """Open runs as they are now, under distinct names and with their namesakes aligned.

    It warns of what would distort a figure.
    """
    with ExitStack() as opened:
        runs = {
            name: opened.enter_context(open_run(path))
            for name, path in zip(short_names(paths), paths, strict=True)
        }
        for name, run in runs.items():
            opened.enter_context(run.snapshot())
            if (ending := run.ending) != "finished":
                log.warning(
                    f"{name} did not finish (ending: {ending}), so its figures are partial."
                )
        for path, count in Counter(path.resolve() for path in paths).items():
            if count > 1:
                log.warning(f"{path} is given {count} times, and counts as {count} runs.")
        align(runs.values())
        yield runs


def short_names(paths: Sequence[Path]) -> list[str]:
    """The stems, or else as much of each path's end as tells them apart."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100  (links keep their names)
    spellings = [[path.name if path.is_dir() else path.stem for path in whole]]
    for length in range(1, max(len(path.parts) for path in whole) + 1):
        spellings.append([Path(*path.parts[-length:]).as_posix() for path in whole])
    names = list(map(printable, next(x for x in spellings if len(set(x)) == len(set(whole)))))
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]


@contextmanager
def embedder_for(
    runs: Mapping[str, Run], settings: SimilaritySettings
) -> Iterator[Embedder | None]:
    """The embedder for these runs' languages, or None under --lexical."""
    if settings.lexical:
        yield None
        return
    name = settings.embedding_model or default_model(run.meta.language for run in runs.values())
    if not settings.cluster:
        with needs_extra("embeddings", "Comparing without --lexical"):
            import tokenizers  # noqa: F401  (before the model is downloaded for nothing)
        yield Embedder(name)
        return
    from lmkb.models.cluster.connection import connect

    with connect(settings.cluster) as map_blocks:
        yield Embedder(name, map_blocks)
