"""Taking a run's facts through a source, and perhaps a judge, and keeping the verdicts."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lmkb.core import progress
from lmkb.core.errors import Limit, LimitReached, Paused, RequestFailed
from lmkb.core.iterables import batched, grouped
from lmkb.core.records import Fact, Verdict
from lmkb.core.tasks import for_each, heed_ctrl_c
from lmkb.store.corrections.reading import count_models_facts
from lmkb.store.descriptions import description_of, has_namesakes
from lmkb.store.evidence import EvidenceWriter, subjects_of
from lmkb.store.notes import aliases_of, link_of
from lmkb.store.run import Run
from lmkb.store.writer import Writer
from lmkb.text import words
from lmkb.verification.judge import FactJudge
from lmkb.verification.report import VerdictCounter, Verification
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Assertion, Finding, Source, Subject

log = logging.getLogger(__name__)

_SUBJECTS_AT_ONCE = 25
_SECONDS_BETWEEN_COMMITS = 1
_MOST_FACTS_TO_IDENTIFY = 200
_REMEMBERED_OBJECTS = 10_000
_FAILURES_TO_PAUSE = 25


class Checker:
    """With `keep`, the run is open for writing, and what it holds of this source is not redone."""

    def __init__(
        self,
        run: Run,
        source: Source,
        settings: VerifySettings,
        judge: FactJudge | None,
        *,
        keep: bool,
    ) -> None:
        self._run, self._source, self._judge = run, source, judge
        self._refresh = settings.refresh
        method = {**source.method, "matching": settings.matching, "judge": judge and judge.model}
        self._evidence = EvidenceWriter(run, source.name, method) if keep else None
        self._writer = Writer(run) if keep else None
        self._counter = VerdictCounter(run)
        self._to_judge: list[tuple[Fact, Finding]] = []
        self._committed = time.monotonic()
        self._spellings = lru_cache(_REMEMBERED_OBJECTS)(self._look_up_spellings)
        self._advance: progress.Advance = lambda count: None
        self._judge_failures = 0
        self.limit: Limit | None = None

    async def check(self, sample: Sequence[Fact] | None = None) -> Verification:
        """Of all facts but the user's own, unless a sample is given."""
        triples = count_models_facts(self._run)
        due = triples if sample is None else len(sample)
        groups, detail = self._groups(sample), None
        with progress.step(f"Checking against {self._source.name}", due, "facts") as advance:
            self._advance = advance
            try:
                await self._work_through(groups)
            except LimitReached as reached:
                self.limit, detail = reached.limit, str(reached)
                log.warning("Stopped at %s, so the model is asked no further.", detail)
                for _ in groups:  # Counts the verdicts that are on record for the rest.
                    await heed_ctrl_c()
            finally:
                if self._evidence:
                    self._run.commit()
        return self._counter.result(self._source.name, triples, due, limit=detail)

    async def _work_through(self, groups: Iterator[list[Subject]]) -> None:
        for subjects in groups:
            await self._source.check(subjects, self._on_finding)
            if self._judge and len(self._to_judge) >= self._judge.ask.concurrency:
                await self._have_judged(self._judge)
            await heed_ctrl_c()
        if self._judge:
            await self._have_judged(self._judge)

    def _groups(self, sample: Sequence[Fact] | None) -> Iterator[list[Subject]]:
        """The subjects with facts to check, some at a time."""
        sampled = grouped(sample or (), lambda fact: fact.subject)
        names = subjects_of(self._run) if sample is None else sampled
        for some in batched(names, _SUBJECTS_AT_ONCE):
            due = {name: sampled.get(name) or list(self._run.facts(subject=name)) for name in some}
            unchecked = {name: self._unchecked(facts) for name, facts in due.items()}
            yield [self._subject(name, facts) for name, facts in unchecked.items() if facts]

    def _unchecked(self, facts: Iterable[Fact]) -> list[Fact]:
        """The verdicts that are on record for the others are counted."""
        unchecked = []
        for fact in facts:
            if fact.correction:
                continue
            if self._evidence and not self._refresh and (found := self._evidence.find(fact.id)):
                self._counter.add(fact, *found)
                self._advance(1)
            else:
                unchecked.append(fact)
        return unchecked

    def _subject(self, name: str, unchecked: Iterable[Fact]) -> Subject:
        known = self._run.facts(subject=name, limit=_MOST_FACTS_TO_IDENTIFY)
        return Subject(
            name,
            self._spellings(name)[1:],
            None if self._refresh else link_of(self._run, name),
            list(map(self._assertion, known)),
            list(map(self._assertion, unchecked)),
            description := description_of(self._run, name),
            has_namesakes=bool(description) and has_namesakes(self._run, name),
        )

    def _assertion(self, fact: Fact) -> Assertion:
        return Assertion(fact, self._spellings(fact.object))

    def _look_up_spellings(self, name: str) -> tuple[str, ...]:
        """A model calls Paris Hilton "Paris" too, so a mere part of a name is no alias here."""
        aliases = aliases_of(self._run, name)
        return name, *(each for each in aliases if not set(words(each)) < set(words(name)))

    def _on_finding(self, fact: Fact, finding: Finding) -> None:
        if self._judge and finding.passage:
            self._to_judge.append((fact, finding))
        else:
            self._keep(fact, finding, finding.verdict, finding.text)

    async def _have_judged(self, judge: FactJudge) -> None:
        async def one(waiting: tuple[Fact, Finding]) -> None:
            fact, finding = waiting
            passage = finding.passage or ""
            try:
                verdict, reply = await judge(fact.triple, passage)
            except RequestFailed as failure:
                self._judge_failures += 1
                if self._judge_failures == 1:
                    log.warning("%s could not judge a fact: %s.", judge.model, failure)
                if self._judge_failures >= _FAILURES_TO_PAUSE and not self._counter.model_labelled:
                    raise Paused(f"{judge.model} judges no fact: try another --model.") from None
            else:
                self._keep(fact, finding, verdict, passage, judge.model, reply)

        waiting, self._to_judge = self._to_judge, []
        await for_each(waiting, one, min(judge.ask.concurrency, len(waiting)))

    def _keep(
        self,
        fact: Fact,
        finding: Finding,
        verdict: Verdict,
        text: str,
        judge: str | None = None,
        reply: int | None = None,
    ) -> None:
        self._counter.add(fact, verdict, judge is not None)
        self._advance(1)
        if not (self._evidence and self._writer):
            return
        self._evidence.record(fact.id, verdict, text, finding.url, judge, reply)
        if finding.item:
            self._writer.add_link(fact.subject, finding.item)
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self._run.commit()
            self._committed = time.monotonic()
