"""Asking a model for the objects of gold pairs, under one variant of LMCrawl or all."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError, LimitReached, Paused, RequestFailed
from lmkb.core.records import Answer, Ending
from lmkb.core.tasks import gather
from lmkb.measure.probing.gold import Pair, not_shown
from lmkb.measure.probing.scoring import VariantScore, score_variant
from lmkb.measure.probing.teaching import learn
from lmkb.methods.lmcrawl import LMCrawl
from lmkb.methods.lmcrawl.examples import EXAMPLES_PROMPT, as_prompt, pairs_in, save
from lmkb.methods.lmcrawl.variants import SWITCHES, Variant
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import VARIANTS, CrawlSettings
from lmkb.models.asker import Asker

log = logging.getLogger(__name__)

GO_ON = "run the command again to go on from the cached replies."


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


class Prober:
    """Puts gold pairs to a model, and keeps the answers that are to be scored."""

    def __init__(self, settings: CrawlSettings, prompts: Prompts, ask: Asker) -> None:
        self._settings, self._prompts, self._ask = settings, prompts, ask
        self._answers: dict[Pair, dict[str, Answer]] = {}
        self._failures: list[str] = []

    async def teach(self, pairs: Sequence[Pair], target: Path) -> None:
        """Learn "Don't know" examples from some pairs, save them, and use them from now on."""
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
        """The pairs that no prompt shows as an example."""
        examples = [pair for text in self._prompts.values() for pair in pairs_in(text)]
        if not (left := not_shown(pairs, examples)):
            raise InputError("Every gold pair serves as an example: give more pairs to score.")
        return left

    async def score(self, pairs: list[Pair], decoys: list[Pair], ablation: bool) -> Probe:
        """Ask about the pairs and decoys, and score those that were answered."""
        names = VARIANTS if ablation else [self._settings.variant]
        variants = [replace(self._settings, variant=name) for name in names]
        methods = {Variant.of(each).name: LMCrawl(each, self._prompts) for each in variants}
        detail = None
        try:
            look_up = partial(self._look_up, methods)
            await self._ask.for_each([*pairs, *decoys], look_up, "Probing", "pairs")
        except LimitReached as reached:
            if not self._answers.keys() & pairs:
                raise
            detail = str(reached)
            log.warning(f"Stopped at {reached}, so only some pairs are scored: {GO_ON}")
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

    async def _look_up(self, methods: dict[str, LMCrawl], pair: Pair) -> None:
        try:
            answers = await gather(
                method.look_up(pair.subject, pair.wording, self._ask) for method in methods.values()
            )
            if cut := next((answer for answer in answers if answer.outcome == "failed"), None):
                raise RequestFailed(cut.detail)
            self._answers[pair] = dict(zip(methods, answers, strict=True))
        except RequestFailed as failure:
            self._failures.append(str(failure))
