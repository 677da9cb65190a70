"""Write a run in another format."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.filters import FactFilter
from lmkb.core.options import flag
from lmkb.core.progress import Advance, step
from lmkb.formats import exporting
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.open import files_of, open_run
from lmkb.formats.options import ExportSettings, warn_of_unused
from lmkb.formats.registry import DEFAULT_FORMAT, EXPORTERS, format_by_suffix
from lmkb.jobs.keywords import ExportKeywords
from lmkb.scoring.labels.promise import Promise, promise_for
from lmkb.store.finding import with_class_found
from lmkb.store.run import Run
from lmkb.store.scores import warn_if_stale

if TYPE_CHECKING:
    from lmkb.formats.exporting.wide import WideSelection

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WideTable:
    """The shape of a wide table, and the choices that it took."""

    rows: int
    columns: int
    rivals: int
    """The cells whose value was the best of several."""
    rivals_by_predicate: dict[str, int]
    """The same for each predicate that had any, the most first."""
    lists: list[str]
    """The columns that keep all of a subject's values."""


@dataclass(frozen=True)
class Exported:
    """What `export` wrote."""

    output: Path | None
    """None for standard output."""
    format: str
    triples: int
    promise: Promise | None = None
    """Only with `precision`."""
    wide: WideTable | None = None
    """Only with `wide`."""


def export(
    run: PathLike, output: PathLike, *, force: bool = False, **settings: Unpack[ExportKeywords]
) -> Exported:
    """Write a run's facts to `output`, or to standard output if that is "-".

    The settings are the command's flags: `format`, `wide`, `provenance`, `reply_text`, `raw`,
    `base_iri`, `around`, `hops`, and the filters `max_depth`, `class_`, `min_support`,
    `min_confidence`, `min_score` and `verdict`. `precision` keeps the largest set that the run's
    labels show to have that share of true facts, and raises `CannotPromise` if there is none.
    """
    chosen = ExportSettings.of(settings)
    if chosen.precision is not None and settings.get("min_score") is not None:
        raise InputError("--precision chooses the lowest score itself: leave out --min-score.")
    piped = os.fspath(output) == "-"
    name = chosen.format or (DEFAULT_FORMAT if piped else _format_by_extension(Path(output)))
    if chosen.wide:
        _check_wide(chosen, name)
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
            selection = _select(source, chosen, name, advance if target else lambda count: None)
            exporting.write(selection, EXPORTERS[name], target)
        if not selection.count:
            _explain_emptiness(source, chosen)
        elif promise and selection.count < promise.kept:
            log.warning(f"As {name}, only a part is shown, which the promise does not cover.")
    shape = _shape_of(cast("WideSelection", selection)) if chosen.wide else None
    return Exported(target, name, selection.count, promise, shape)


def _check_wide(settings: ExportSettings, name: str) -> None:
    tables = [each for each, exporter in EXPORTERS.items() if "wide" in exporter.settings]
    if "wide" not in EXPORTERS[name].settings:
        raise InputError(f"--wide makes a table, and {name} is none: write {', '.join(tables)}.")
    if settings.provenance or settings.reply_text:
        given = flag("provenance" if settings.provenance else "reply_text")
        raise InputError(f"{given} needs a row for each fact: leave out either it or --wide.")


def _select(run: Run, settings: ExportSettings, name: str, advance: Advance) -> Selection:
    if not settings.wide:
        return Selection(run, settings, advance, is_table="wide" in EXPORTERS[name].settings)
    from lmkb.conflicts.search import known_to_take_one  # It would add a fifth to start-up.
    from lmkb.formats.exporting.wide import WideSelection

    return WideSelection(run, settings, advance, known_to_take_one(run))


def _shape_of(selection: "WideSelection") -> WideTable:
    rivals = selection.properties.rivals
    return WideTable(
        rows=selection.subjects,
        columns=len(selection.columns),
        rivals=rivals.total(),
        rivals_by_predicate=dict(rivals.most_common()),
        lists=[column.name for column in selection.properties.columns if column.is_list],
    )


def _format_by_extension(output: Path) -> str:
    name = format_by_suffix(output.suffix)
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
