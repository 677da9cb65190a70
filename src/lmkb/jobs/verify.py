"""Check a run's facts against a source of evidence."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from lmkb.core.errors import InputError, Paused
from lmkb.core.files import PathLike
from lmkb.core.languages import base_language
from lmkb.core.options import flag, split
from lmkb.core.records import Fact
from lmkb.core.settings import ModelSettings
from lmkb.core.tasks import run_sync
from lmkb.core.wording import counted
from lmkb.formats.open import check_run_output, open_run
from lmkb.jobs.keywords import VerifyKeywords
from lmkb.models.asker import Asker
from lmkb.models.checks import checked_endpoint
from lmkb.store.files import copy_run, is_run_file, write_run
from lmkb.store.journal import Journal
from lmkb.store.lookups import cached_journal
from lmkb.store.run import Run
from lmkb.verification.checking import Checker
from lmkb.verification.judge import Judge
from lmkb.verification.report import Verification
from lmkb.verification.sample import sample_of
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Prepared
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
        prepared = stack.enter_context(prepare_source(source, own, language))
        sample = None
        if own.sample and own.sample < triples:
            sample = sample_of(opened, own.sample, own.random_seed)
        if target:
            opened = stack.enter_context(copy_run(opened, target, force=force))
        try:
            result = run_sync(_check(opened, sample, prepared, own, model, keep=bool(kept_in)))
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


def _read_settings(given: Mapping[str, Any]) -> tuple[VerifySettings, ModelSettings]:
    given, for_model = split(given, VerifySettings, ModelSettings)
    own = VerifySettings.of({"judge": "model" in for_model, **given})
    if for_model and not own.judge:
        name = flag(next(iter(for_model)))
        raise InputError(f"{name} is for a model, and none is asked: add --judge.")
    model = ModelSettings.of(for_model)
    if own.judge:
        checked_endpoint(model)
    return own, model


async def _check(
    run: Run,
    sample: Sequence[Fact] | None,
    prepared: Prepared,
    settings: VerifySettings,
    model: ModelSettings,
    *,
    keep: bool,
) -> Verification:
    async with prepared as source:
        if not settings.judge:
            return await Checker(run, source, settings, None, keep=keep).check(sample)
        with nullcontext(Journal(run)) if keep else cached_journal("verify", model) as journal:
            async with Asker(model, journal) as ask:
                judge = Judge(ask, model.model, ask.concurrency)
                result = await Checker(run, source, settings, judge, keep=keep).check(sample)
    return replace(result, requests=ask.spent.requests, cost_usd=ask.spent.cost)
