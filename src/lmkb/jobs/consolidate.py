"""`consolidate`: one name for one thing, across runs."""

from collections.abc import Iterable
from typing import Unpack

from lmkb.consolidation.decisions import read_decisions
from lmkb.consolidation.outputs import Outputs
from lmkb.consolidation.pipeline import Consolidation, consolidate_runs
from lmkb.core.files import PathLike, paths_of
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.checks import judge_settings


def consolidate(
    runs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    decisions: PathLike | None = None,
    doubtful: PathLike | None = None,
    lexical: bool = False,
    taxonomy: bool = False,
    judge: bool = False,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Consolidation:
    """Find one mapping of names for all the runs, and write each anew into the folder `output`.

    A model decides the doubtful pairs if `judge` is set or a `model` is given.
    """
    model = judge_settings(
        settings, wanted=judge or settings.get("model") is not None, remedy="--model"
    )
    inputs = paths_of(runs)
    decided = [] if decisions is None else read_decisions(decisions)
    outputs = Outputs.checked(inputs, output, doubtful, force=force, also_read=decisions)
    return consolidate_runs(
        inputs, outputs, decided, model, lexical=lexical, taxonomy=taxonomy, force=force
    )
