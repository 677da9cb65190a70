"""A whole study in one call."""

from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import split
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.settings import ModelSettings
from lmkb.studies.reading import read_design
from lmkb.studies.result import Study
from lmkb.studies.study import plan_study, run_study


def study(
    file: PathLike,
    output: PathLike | None = None,
    *,
    plan: bool = False,
    crawl: bool = True,
    retry_failed: bool = False,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Study:
    """Carry out the study that a TOML file describes, or go on with it, in the folder `output`.

    `settings` are model settings, which override the file's [base] and [budget]. With `plan`,
    nothing is asked or written. Look at the result's `ending` and `missing`: a study that met its
    budget or had to pause returns like any other, and the same call goes on.
    """
    checked, (given,) = ModelSettings.of(settings), split(settings, ModelSettings)
    if "model" in given:
        given["model"] = checked.model  # A design compares and prints names, not functions.
    design = read_design(Path(file).expanduser(), given)
    folder = None if output is None else Path(output).expanduser()
    if plan:
        return plan_study(design, folder, force=force)
    if not folder:
        raise InputError("A study needs a folder: add -o DIR, or --plan to see it first.")
    return run_study(design, folder, crawl=crawl, retry_failed=retry_failed, force=force)
