"""Write a run in another format."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.filters import FactFilter
from lmkb.core.options import flag
from lmkb.core.progress import step
from lmkb.formats import exporting
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.open import files_of, open_run
from lmkb.formats.options import ExportSettings, warn_of_unused
from lmkb.formats.registry import DEFAULT_FORMAT, EXPORTERS, SUFFIXES
from lmkb.jobs.keywords import ExportKeywords
from lmkb.scoring.labels.promise import Promise, promise_for
from lmkb.store.finding import with_class_found
from lmkb.store.run import Run
from lmkb.store.scores import warn_if_stale

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exported:
    """What `export` wrote."""

    output: Path | None
    """None for standard output."""
    format: str
    triples: int
    promise: Promise | None = None
    """Only with `precision`."""


def export(
    run: PathLike, output: PathLike, *, force: bool = False, **settings: Unpack[ExportKeywords]
) -> Exported:
    """Write a run's facts to `output`, or to standard output if that is "-".

    The settings are the command's flags: `format`, `provenance`, `reply_text`, `raw`, `base_iri`,
    `around`, `hops`, and the filters `max_depth`, `class_`, `min_support`, `min_confidence`,
    `min_score` and `verdict`. `precision` keeps the largest set that the run's labels show to have
    that share of true facts, and raises `CannotPromise` if there is none.
    """
    chosen = ExportSettings.of(settings)
    if chosen.precision is not None and settings.get("min_score") is not None:
        raise InputError("--precision chooses the lowest score itself: leave out --min-score.")
    piped = os.fspath(output) == "-"
    name = chosen.format or (DEFAULT_FORMAT if piped else _format_by_extension(Path(output)))
    # On standard output, every format heeds --raw.
    warn_of_unused(replace(chosen, raw=False) if piped else chosen, name, EXPORTERS)
    if piped and EXPORTERS[name].output != "text":
        raise InputError(f"{name} cannot go to standard output: give a path with -o.")
    target = None if piped else check_output(output, force=force, sources=files_of(run))
    with open_run(run) as source, source.snapshot():
        chosen = with_class_found(source, chosen)
        promise = None
        if chosen.precision is not None:
            promise = promise_for(source, chosen.precision, chosen)
            chosen = ExportSettings.of(vars(chosen) | {"min_score": promise.min_score})
        warn_if_stale(source)
        with step("Exporting", source.count("triples"), "triples") as advance:
            selection = Selection(source, chosen, advance if target else lambda count: None)
            exporting.write(selection, EXPORTERS[name], target)
        if not selection.count:
            _explain_emptiness(source, chosen)
        elif promise and selection.count < promise.kept:
            log.warning(f"As {name}, only a part is shown, which the promise does not cover.")
    return Exported(target, name, selection.count, promise)


def _format_by_extension(output: Path) -> str:
    name = SUFFIXES.get(output.suffix.lower(), "")
    if name not in EXPORTERS:
        raise InputError(
            f"Cannot tell a format from the name {output}: "
            f"add --format with one of {', '.join(EXPORTERS)}."
        )
    return name


def _explain_emptiness(run: Run, settings: FactFilter) -> None:
    given = [flag(name) for name in FactFilter.options() if getattr(settings, name) is not None]
    if given and run.count("triples"):
        log.warning(
            "No fact passes %s. A fact that has no such figure does not pass a filter on it.",
            " and ".join(given),
        )
    else:
        log.warning("There were no facts to write.")
