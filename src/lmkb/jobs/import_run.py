"""Make a run file from triples in another format."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.records import Ending
from lmkb.formats.importing import fill
from lmkb.formats.open import check_run_output
from lmkb.formats.options import ImportSettings
from lmkb.jobs.keywords import ImportKeywords
from lmkb.store.files import build_run, is_run_file
from lmkb.store.metadata import Metadata
from lmkb.store.summary import summarise


@dataclass(frozen=True)
class Imported:
    """The run that `import_run` made, with its counts."""

    output: Path
    entities: int
    literals: int
    predicates: int
    classes: int
    triples: int
    ending: Ending
    language: str | None
    notes: list[str]
    """What was assumed or left out."""


def import_run(
    source: PathLike, output: PathLike, *, force: bool = False, **settings: Unpack[ImportKeywords]
) -> Imported:
    """Read a table, RDF, GraphML, or a published database or folder into a new run file.

    The settings are the command's flags: `format`, `columns`, `predicate`, `header`, `separator`,
    `encoding`, `sheet`, `table`, `raw`, `seed`, `language` and `class_predicate`.
    """
    chosen = ImportSettings.of(settings)
    file = Path(source).expanduser()
    target = check_run_output(output, force=force, sources=[file])
    if file.is_file() and is_run_file(file):
        raise InputError(f"{file} is a run file already: use it as it is, or copy it.")
    with build_run(target, Metadata(), force=force) as run:
        fill(run, file, chosen)
        summary = summarise(run)
    return Imported(target, *(getattr(summary, field.name) for field in fields(Imported)[1:]))
