"""Asking a model again about every subject and predicate of a run."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from lmkb.core import progress
from lmkb.core.errors import LimitReached, Paused, RequestFailed
from lmkb.core.records import Ending
from lmkb.core.tasks import for_each, run_sync
from lmkb.core.wording import counted
from lmkb.methods.reasking import Reasker
from lmkb.models.asker import Asker
from lmkb.models.checks import check_model
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from lmkb.scoring.second_answers import WORDINGS, SecondAnswers
from lmkb.store import scores
from lmkb.store.evidence import subjects_of
from lmkb.store.run import Run

log = logging.getLogger(__name__)

T = TypeVar("T")

# What it takes to reach the run's model. Its limits, cluster and temperature were for the crawl.
_INHERITED = (
    *("model", "base_url", "reasoning_effort", "logprobs", "completion", "extra", "price"),
    *("concurrency", "requests_per_minute", "tokens_per_minute", "timeout"),
)


class ChosenModel(NamedTuple):
    """The model to ask."""

    settings: ModelSettings
    trusted: bool
    """Whether its address came from the user. One that only a run file names gets no key."""


@dataclass(frozen=True)
class Reasked:
    """How the asking ended, and what it cost this time."""

    ending: Ending = "finished"
    detail: str | None = None
    requests: int = 0
    cost_usd: float | None = 0.0


def choose_model(run: Run, given: Mapping[str, Any]) -> ChosenModel:
    """The run's own model, unless another is given."""
    own = {name: run.meta.settings.get(name) for name in _INHERITED}
    if "model" in given and ModelSettings.of(given).model != own["model"]:
        own = {}
    settings = ModelSettings.of({**own, **given})
    chosen = ChosenModel(settings, "base_url" in given or not own.get("base_url"))
    check_model(settings, run, trusted=chosen.trusted)
    return chosen


def ask_again(
    run: Run, model: ChosenModel, answers: SecondAnswers, *, journal_in_run: bool
) -> Reasked:
    """Fill `answers`, as far as the budget goes. Replies are kept in the run, or else the cache."""
    go_on = f"score {run.path} again to go on, without paying twice."

    async def work() -> Reasked:
        journal, detail = run if journal_in_run else None, None
        async with open_model(model.settings, journal, cache="score", trusted=model.trusted) as ask:
            questions = _Questions(run, ask, answers)
            try:
                await questions.put_all()
            except LimitReached as reached:
                detail = str(reached)
                log.warning(f"Stopped at {reached}, so not every fact was asked again: {go_on}")
        if questions.failures:
            failed = counted(questions.failures, "question")
            log.warning(f"{failed} got no answer ({questions.last_failure}): {go_on}")
        return Reasked(
            "limit" if detail else "finished", detail, ask.spent.requests, ask.spent.cost
        )

    try:
        return run_sync(work())
    except (Paused, KeyboardInterrupt):
        if answers.count:
            log.info(f"The replies so far are kept: {go_on}")
        raise


class _Questions:
    """One wording after the other, so that a budget which ends early has covered most facts."""

    def __init__(self, run: Run, ask: Asker, answers: SecondAnswers) -> None:
        self._run, self._ask, self._answers = run, ask, answers
        self._reasker = Reasker(ask.settings, run.meta.language, ask)
        self._examples = scores.first_objects(run)
        self._reworded: dict[str, str] = {}
        self.failures, self.last_failure = 0, ""

    async def put_all(self) -> None:
        """Put each pair as a table, reword each predicate, and put each pair as a question."""
        total = WORDINGS * scores.count_pairs(self._run) + len(self._examples)
        log.info(f"Asking {self._ask.settings.model} {counted(total, 'short question')}.")
        with progress.step("Asking again", total, "questions") as advance:
            await self._for_each(self._pairs(), self._as_table, advance)
            await self._for_each(self._examples, self._reword, advance)
            await self._for_each(self._pairs(), self._as_question, advance)

    def _pairs(self) -> Iterator[tuple[str, str]]:
        for subject in subjects_of(self._run):
            predicates = (each for each, _ in scores.statements_about(self._run, subject))
            yield from ((subject, predicate) for predicate in dict.fromkeys(predicates))

    async def _as_table(self, pair: tuple[str, str]) -> None:
        if (found := await self._reasker.as_table(*pair)) is not None:
            self._answers.add(*pair, found)

    async def _reword(self, predicate: str) -> None:
        self._reworded[predicate] = await self._reasker.reword(predicate, self._examples[predicate])

    async def _as_question(self, pair: tuple[str, str]) -> None:
        subject, predicate = pair
        question = self._reworded.get(predicate)
        if question and (found := await self._reasker.as_question(subject, question)) is not None:
            self._answers.add(*pair, found)

    async def _for_each(
        self, items: Iterable[T], put: Callable[[T], Awaitable[None]], advance: progress.Advance
    ) -> None:
        async def attempt(item: T) -> None:
            try:
                await put(item)
            except RequestFailed as failure:
                self.failures, self.last_failure = self.failures + 1, str(failure)
            advance(1)

        await for_each(items, attempt, self._ask.concurrency)
