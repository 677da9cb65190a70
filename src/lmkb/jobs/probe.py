"""Ask a model for the objects of gold pairs, and score what it gives."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from lmkb.core.errors import InputError, LimitReached, Paused
from lmkb.core.files import PathLike, check_output
from lmkb.core.options import flag, read, whole
from lmkb.core.tasks import run_sync
from lmkb.jobs.keywords import ProbeKeywords
from lmkb.measure.probing.gold import decoys_for, read_gold, shuffled
from lmkb.measure.probing.prober import GO_ON, Probe, Prober
from lmkb.measure.probing.settings import NOT_FOR_PROBING
from lmkb.methods.choice import prompts_for, resolved
from lmkb.methods.lmcrawl.variants import SWITCHES
from lmkb.methods.settings import CrawlSettings
from lmkb.models.session import open_model

_MOST_DECOYS = 100_000


def probe(
    gold: PathLike,
    *,
    limit: int | None = None,
    random_seed: int = 0,
    ablation: bool = False,
    decoys: int = 0,
    teach: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[ProbeKeywords],
) -> Probe:
    """Score a model on the subject and relation pairs of a gold file.

    With `teach`, first learn "Don't know" examples from other pairs and save them there.
    """
    chosen = _settings(settings, ablation=ablation, teaching=teach is not None)
    limit = None if limit is None else read("limit", whole(1), limit)
    random_seed = read("random_seed", whole(0), random_seed)
    decoys = read("decoys", whole(0, _MOST_DECOYS), decoys)
    target = None if teach is None else check_output(teach, force=force, sources=[gold])
    prompts = prompts_for(chosen)
    pairs = shuffled(read_gold(gold), random_seed)

    async def work() -> Probe:
        async with open_model(chosen, cache="probe") as ask:
            prober = Prober(chosen, prompts, ask)
            if target:
                # From the far end, so that a sample stays the same with and without teaching.
                await prober.teach(pairs[::-1], target)
            sample = prober.unseen(pairs)[:limit]
            return await prober.score(sample, decoys_for(sample, decoys, random_seed), ablation)

    try:
        return replace(run_sync(work()), output=target)
    except LimitReached as reached:
        raise Paused(f"Stopped at {reached} before any pair was scored: {GO_ON}") from None


def _settings(given: Mapping[str, Any], *, ablation: bool, teaching: bool) -> CrawlSettings:
    named = [name for name, value in given.items() if value is not None]
    for name in named:
        if name in NOT_FOR_PROBING:
            raise InputError(f"{flag(name)} belongs to crawl: leave it out.")
        if ablation and name in ("variant", *SWITCHES):
            raise InputError(f"--ablation runs every variant: leave out {flag(name)}.")
        if teaching and name == "examples":
            raise InputError("--teach makes new examples: leave out --examples.")
    return resolved(CrawlSettings.of({**given, "method": "lmcrawl"}))
