"""Write a run in another format."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.filters import FactFilter
from lmkb.core.options import flag
from lmkb.core.progress import step
from lmkb.formats import exporting
from lmkb.formats.detect import RDF_FORMATS, SUFFIXES
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.open import files_of, open_run
from lmkb.formats.options import EXPORT_FORMATS, ExportSettings, warn_of_unused
from lmkb.jobs.keywords import ExportKeywords
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_WITH_COLUMNS = tuple(name for name in EXPORT_FORMATS if name not in ("svg", "html"))
_APPLIES_TO = {
    "provenance": _WITH_COLUMNS,
    "reply_text": _WITH_COLUMNS,
    "raw": ("csv", "tsv"),
    "base_iri": RDF_FORMATS,
    "around": ("svg",),
    "hops": ("svg",),
}


@dataclass(frozen=True)
class Exported:
    output: Path | None
    """None for standard output."""
    format: str
    triples: int


def export(
    run: PathLike, output: PathLike, *, force: bool = False, **settings: Unpack[ExportKeywords]
) -> Exported:
    """Write a run's facts to `output`, or to standard output if that is "-".

    The settings are the command's flags: `format`, `provenance`, `reply_text`, `raw`, `base_iri`,
    `around`, `hops`, and the filters `max_depth`, `min_support`, `min_confidence` and `verdict`.
    """
    chosen = ExportSettings.of(settings)
    piped = os.fspath(output) == "-"
    name = chosen.format or ("csv" if piped else _format_by_extension(Path(output)))
    warn_of_unused(chosen, name, _APPLIES_TO)
    if piped and name not in exporting.TEXT_WRITERS:
        raise InputError(f"{name} cannot go to standard output: give a path with -o.")
    target = None if piped else check_output(output, force=force, sources=files_of(run))
    filters = {option: getattr(chosen, option) for option in FactFilter.options()}
    with open_run(run) as source, source.snapshot():
        if name == "html" and target:
            from lmkb.web.site import write_site

            count = write_site(source, target, FactFilter(**filters), force=force)
        else:
            count = _write(source, chosen, name, target)
        if not count:
            _explain_emptiness(source, filters)
    return Exported(target, name, count)


def _format_by_extension(output: Path) -> str:
    suffix = output.suffix.lower()
    name = SUFFIXES.get(suffix, suffix.removeprefix("."))
    if name not in EXPORT_FORMATS:
        raise InputError(
            f"Cannot tell a format from the name {output}: "
            f"add --format with one of {', '.join(EXPORT_FORMATS)}."
        )
    return name


def _write(run: Run, settings: ExportSettings, name: str, target: Path | None) -> int:
    with step("Exporting", run.count("triples"), "triples") as advance:
        selection = Selection(run, settings, advance if target else lambda count: None)
        exporting.write(selection, name, target)
    return selection.count


def _explain_emptiness(run: Run, filters: dict[str, Any]) -> None:
    given = [flag(name) for name, bound in filters.items() if bound is not None]
    if given and run.count("triples"):
        log.warning(
            "No fact passes %s. A fact that has no such figure does not pass a filter on it.",
            " and ".join(given),
        )
    else:
        log.warning("There were no facts to write.")
