"""Turn a run's names into another language."""

import logging
from typing import Unpack

from lmkb.core.files import PathLike
from lmkb.core.languages import LANGUAGE
from lmkb.core.options import read
from lmkb.core.tasks import run_sync
from lmkb.formats.open import check_run_output, open_run
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.settings import ModelSettings
from lmkb.translation.pipeline import Translation, TranslationStopped, translate_run

log = logging.getLogger(__name__)


def translate(
    run: PathLike,
    output: PathLike,
    *,
    to: str,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Translation:
    """Write a copy of a run in the language `to`. `settings` choose the model and the budget.

    Replies are kept beside the output until it is complete, so the same call goes on after a stop.
    """
    language, chosen = read("to", LANGUAGE, to), ModelSettings.of(settings)
    target = check_run_output(output, force=force, sources=[run])
    try:
        with open_run(run) as source:
            return run_sync(translate_run(source, target, language, chosen, force=force))
    except TranslationStopped as stop:
        log.warning(
            f"Stopped at {stop}, so {target} is not written: "
            "give the same command with a higher limit to go on."
        )
        return stop.result
