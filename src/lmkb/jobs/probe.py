"""Ask a model for the objects of gold pairs, and score what it gives."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from lmkb.core import progress
from lmkb.core.errors import InputError, LimitReached, Paused, RequestFailed
from lmkb.core.files import PathLike, check_output
from lmkb.core.options import flag, read, whole
from lmkb.core.records import Answer, Ending
from lmkb.core.tasks import for_each, gather, run_sync
from lmkb.jobs.keywords import ProbeKeywords
from lmkb.measure.probing.gold import Pair, decoys_for, not_shown, read_gold, shuffled
from lmkb.measure.probing.scoring import VariantScore, score_variant
from lmkb.measure.probing.settings import NOT_FOR_PROBING
from lmkb.measure.probing.teaching import learn
from lmkb.methods.choice import prompts_for, resolved
from lmkb.methods.lmcrawl import LMCrawl
from lmkb.methods.lmcrawl.examples import EXAMPLES_PROMPT, as_prompt, pairs_in, save
from lmkb.methods.lmcrawl.variants import SWITCHES, Variant
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import VARIANTS, CrawlSettings
from lmkb.models.asker import Asker
from lmkb.store.lookups import cached_journal

log = logging.getLogger(__name__)

_MOST_DECOYS = 100_000
_GO_ON = "run the command again to go on from the cached replies."


@dataclass(frozen=True, kw_only=True)
class Probe(VariantScore):
    """The score of the chosen variant, which is `lmcrawl` in an ablation."""

    model: str
    ending: Ending
    """`limit` where a budget ran out, so that only the first pairs are scored."""
    detail: str | None
    ablation: list[VariantScore]
    failed: int
    """Pairs that are left out of every score, because a request for them failed."""
    requests: int
    """Sent this time. Earlier replies come from the cache."""
    cost_usd: float | None
    output: Path | None = None
    """The examples that `teach` saved."""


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
    random_seed, decoys = (
        read("random_seed", whole(0), random_seed),
        read("decoys", whole(0, _MOST_DECOYS), decoys),
    )
    target = None if teach is None else check_output(teach, force=force, sources=[gold])
    prompts = prompts_for(chosen)
    pairs = shuffled(read_gold(gold), random_seed)

    async def work() -> Probe:
        with cached_journal("probe", chosen) as journal:
            async with Asker(chosen, journal) as ask:
                prober = _Prober(chosen, prompts, ask)
                if target:
                    # From the far end, so that a sample stays the same with and without teaching.
                    await prober.teach(pairs[::-1], target)
                sample = prober.unseen(pairs)[:limit]
                return await prober.score(sample, decoys_for(sample, decoys, random_seed), ablation)

    try:
        return replace(run_sync(work()), output=target)
    except LimitReached as reached:
        raise Paused(f"Stopped at {reached} before any pair was scored: {_GO_ON}") from None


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


class _Prober:
    def __init__(self, settings: CrawlSettings, prompts: Prompts, ask: Asker) -> None:
        self._settings, self._prompts, self._ask = settings, prompts, ask
        self._answers: dict[Pair, dict[str, Answer]] = {}
        self._failures: list[str] = []

    async def teach(self, pairs: Sequence[Pair], target: Path) -> None:
        all_off: dict[str, Any] = dict.fromkeys(SWITCHES, False)
        method = LMCrawl(replace(self._settings, **all_off), self._prompts)

        async def look_up(pair: Pair) -> Answer:
            try:
                return await method.look_up(pair.subject, pair.wording, self._ask)
            except RequestFailed:
                return Answer("failed")

        examples = await learn(self.unseen(pairs), look_up)
        save(examples, self._settings.model, target)
        log.info(f"Saved the examples: from now on, give --examples {target} in place of --teach.")
        self._prompts = Prompts({**self._prompts, EXAMPLES_PROMPT: as_prompt(examples)})

    def unseen(self, pairs: Sequence[Pair]) -> list[Pair]:
        examples = [pair for text in self._prompts.values() for pair in pairs_in(text)]
        if not (left := not_shown(pairs, examples)):
            raise InputError("Every gold pair serves as an example: give more pairs to score.")
        return left

    async def score(self, pairs: list[Pair], decoys: list[Pair], ablation: bool) -> Probe:
        names = VARIANTS if ablation else [self._settings.variant]
        variants = [replace(self._settings, variant=name) for name in names]
        methods = {Variant.of(each).name: LMCrawl(each, self._prompts) for each in variants}
        detail = None
        try:
            await self._look_up_all([*pairs, *decoys], methods)
        except LimitReached as reached:
            if not self._answers.keys() & pairs:
                raise
            detail = str(reached)
            log.warning(f"Stopped at {reached}, so only some pairs are scored: {_GO_ON}")
        pairs, decoys = ([x for x in each if x in self._answers] for each in (pairs, decoys))
        if self._failures and not pairs:
            raise Paused(f"No pair could be scored. {self._failures[0]}")
        if self._failures:
            log.warning(f"Left out {len(self._failures):,} of the pairs. {self._failures[0]}")
        scores = [
            score_variant(
                name,
                [(pair, self._answers[pair][name]) for pair in pairs],
                [self._answers[decoy][name] for decoy in decoys],
            )
            for name in methods
        ]
        return Probe(
            **vars(scores[-1]),
            model=self._settings.model,
            ending="limit" if detail else "finished",
            detail=detail,
            ablation=scores if ablation else [],
            failed=len(self._failures),
            requests=self._ask.spent.requests,
            cost_usd=self._ask.spent.cost,
        )

    async def _look_up_all(self, pairs: list[Pair], methods: dict[str, LMCrawl]) -> None:
        with progress.step("Probing", len(pairs), "pairs") as advance:

            async def look_up(pair: Pair) -> None:
                try:
                    answers = await gather(
                        method.look_up(pair.subject, pair.wording, self._ask)
                        for method in methods.values()
                    )
                    if cut := next((x for x in answers if x.outcome == "failed"), None):
                        raise RequestFailed(cut.detail)
                    self._answers[pair] = dict(zip(methods, answers, strict=True))
                except RequestFailed as failure:
                    self._failures.append(str(failure))
                advance(1)

            await for_each(pairs, look_up, min(self._ask.concurrency, len(pairs)))
