"""Check a run's facts against a source of evidence."""

import logging
import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from lmkb.core.errors import InputError, Paused
from lmkb.core.files import PathLike
from lmkb.core.languages import base_language
from lmkb.core.options import split
from lmkb.core.tasks import run_sync
from lmkb.core.wording import counted
from lmkb.formats.open import check_run_output, open_run
from lmkb.jobs.keywords import VerifyKeywords
from lmkb.models.checks import judge_settings
from lmkb.models.meter import Spent
from lmkb.models.settings import ModelSettings
from lmkb.store.files import copy_run, is_run_file, write_run
from lmkb.verification.checking import Checker
from lmkb.verification.judge import open_judge
from lmkb.verification.report import Verification
from lmkb.verification.sample import sample_of
from lmkb.verification.settings import VerifySettings
from lmkb.verification.sources.registry import (
    prepare_source,
    service_or_file,
)

log = logging.getLogger(__name__)


def verify(
    run: PathLike,
    against: PathLike,
    output: PathLike | None = None,
    *,
    force: bool = False,
    **settings: Unpack[VerifyKeywords],
) -> Verification:
    """Mark each fact as supported, contradicted or unknown, and keep the evidence.

    `against` is "wikidata", "wikipedia", "search" or a file of trusted triples. A run file takes
    the verdicts itself, unless `output` names a copy. Any other file is only read.
    """
    own, model = _read_settings(settings)
    path, source = Path(run).expanduser(), service_or_file(against)
    inputs = [path, source] if isinstance(source, Path) else [path]
    target = None if output is None else check_run_output(output, force=force, sources=inputs)
    in_place = target is None and path.is_file() and is_run_file(path)
    if in_place and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only: save a verified copy with -o.")
    kept_in = path if in_place else target
    # Long steps that await nothing come first: inside the event loop, Ctrl-C would wait for them.
    with ExitStack() as stack:
        opened = stack.enter_context(write_run(path) if in_place else open_run(path))
        if not (triples := opened.count("triples")):
            raise InputError(f"{path} has no triples to verify: give a run that has some.")
        language = base_language(opened.meta.language)
        prepared = stack.enter_context(prepare_source(source, own, language, opened))
        sample = None
        if own.sample and own.sample < triples:
            sample = sample_of(opened, own.sample, own.random_seed)
        if target:
            opened = stack.enter_context(copy_run(opened, target, force=force))

        async def check() -> Verification:
            async with prepared as ready, open_judge(model, opened if kept_in else None) as judge:
                found = await Checker(opened, ready, own, judge, keep=bool(kept_in)).check(sample)
            spent = judge.ask.spent if judge else Spent()
            return replace(found, requests=spent.requests, cost_usd=spent.cost)

        try:
            result = run_sync(check())
        except (Paused, KeyboardInterrupt):
            if target:
                log.info(f"The verdicts so far are in {target}: verify that file to go on.")
            raise
    if result.unchecked:
        log.warning(
            f"The figures leave out {counted(result.unchecked, 'fact')} that could not be checked: "
            f"to go on, {f'verify {target}' if target else 'run the command again'}."
        )
    return replace(result, output=kept_in)


def _read_settings(given: Mapping[str, Any]) -> tuple[VerifySettings, ModelSettings | None]:
    given, for_model = split(given, VerifySettings, ModelSettings)
    own = VerifySettings.of({"judge": "model" in for_model, **given})
    return own, judge_settings(for_model, wanted=own.judge, remedy="--judge")
