"""The two policies for what is asked next, and for when a result takes effect."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from lmkb.core.records import Answer
from lmkb.crawler.screen import Screen
from lmkb.store.frontier import Frontier

GROUP = 20
_SUBJECTS_BETWEEN_RUNAWAY_CHECKS = 200
_ENTITIES_BETWEEN_BREATHS = 500
_SHORT_GROUPS_AT_ONCE = 2


@dataclass(eq=False)
class Subject:
    name: str
    answer: Answer | None = None


@dataclass(eq=False)
class Phrases:
    phrases: list[str]
    labels: dict[str, bool] = field(default_factory=dict)


Job = Subject | Phrases


class Schedule(ABC):
    def __init__(
        self, frontier: Frontier, screen: Screen, max_subjects: int | None, max_depth: int | None
    ) -> None:
        self._frontier, self._screen = frontier, screen
        self._below = max_depth or math.inf
        self._subjects_left = (max_subjects or math.inf) - frontier.count_asked()
        self.runaway: str | None = None

    @abstractmethod
    def take(self, room: int) -> list[Job]:
        """Up to this many jobs that may begin now."""

    @abstractmethod
    def finish(self, job: Job) -> None: ...

    @abstractmethod
    async def advance(self) -> bool:
        """Called when nothing runs or can be taken. Says whether there is more to do after all."""

    @abstractmethod
    def stop(self) -> None:
        """Store what has been finished, since the rest will not be."""

    def _store(self, job: Job) -> None:
        if isinstance(job, Phrases):
            self._frontier.label(job.phrases, job.labels)
        elif job.answer:
            self._screen.record(job.name, job.answer)


class FreeRunning(Schedule):
    """A subject is asked as soon as it is known and there is room, shallowest first."""

    def __init__(
        self, frontier: Frontier, screen: Screen, max_subjects: int | None, max_depth: int | None
    ) -> None:
        super().__init__(frontier, screen, max_subjects, max_depth)
        self._asking: set[str] = set()
        self._groups_out = self._last_position = self._answered = 0
        self._admit()

    def take(self, room: int) -> list[Job]:
        jobs: list[Job] = []
        while len(jobs) < room and (group := self._group(least=GROUP)):
            jobs.append(group)
        while len(jobs) < room and (subjects := self._subjects(room - len(jobs))) is not None:
            jobs += subjects
        # With room to spare, a short group is better than a wait, but not one for each reply.
        may_go_short = not self._asking or self._groups_out < _SHORT_GROUPS_AT_ONCE
        if len(jobs) < room and may_go_short and (group := self._group(least=1)):
            jobs.append(group)
        return jobs

    def finish(self, job: Job) -> None:
        self._store(job)
        self._admit()
        if isinstance(job, Phrases):
            self._groups_out -= 1
            return
        self._asking.remove(job.name)
        self._answered += 1
        if self._answered % _SUBJECTS_BETWEEN_RUNAWAY_CHECKS == 0 and not self.runaway:
            self.runaway = self._screen.runaway()

    async def advance(self) -> bool:
        return False

    def stop(self) -> None:
        """Every result was stored as it came."""

    def _admit(self) -> None:
        for entity in self._frontier.admit():
            self._screen.found(entity)

    def _group(self, least: int) -> Phrases | None:
        rows = self._frontier.unlabelled(self._last_position, GROUP)
        if len(rows) < least:
            return None
        self._last_position = rows[-1][0]
        self._groups_out += 1
        return Phrases([phrase for _, phrase in rows])

    def _subjects(self, room: int) -> list[Subject] | None:
        """None when nobody waits; an empty list when all who were looked at were held back."""
        room = 0 if self.runaway else int(min(room, self._subjects_left))
        waiting = (
            self._frontier.shallowest(self._below, len(self._asking) + room) if room > 0 else []
        )
        if not (fresh := [each for each in waiting if each.name not in self._asking][:room]):
            return None
        names = [entity.name for entity in fresh if self._screen.lets_ask(entity)]
        self._asking.update(names)
        self._subjects_left -= len(names)
        return [Subject(name) for name in names]


class Lockstep(Schedule):
    """A layer is asked, then labelled, then admitted, each in order of name.

    Results are stored in that order too. A kill therefore leaves a suffix of the work, which
    falls into the same groups again and finds its replies in the journal.
    """

    def __init__(
        self, frontier: Frontier, screen: Screen, max_subjects: int | None, max_depth: int | None
    ) -> None:
        super().__init__(frontier, screen, max_subjects, max_depth)
        self._taken: deque[Job] = deque()
        self._finished: set[Job] = set()
        self._jobs, self._labelling = self._open_layer(), False

    def take(self, room: int) -> list[Job]:
        jobs = list(islice(self._jobs, room))
        self._taken += jobs
        return jobs

    def finish(self, job: Job) -> None:
        self._finished.add(job)
        while self._taken and self._taken[0] in self._finished:
            self._finished.remove(self._taken[0])
            self._store(self._taken.popleft())

    def stop(self) -> None:
        for job in self._taken:
            if job in self._finished:
                self._store(job)

    async def advance(self) -> bool:
        if not self._labelling:
            self._jobs, self._labelling = self._groups(), True
            return True
        for count, entity in enumerate(self._frontier.admit(), 1):
            self._screen.found(entity)
            await _breathe(count)
        if self._subjects_left <= 0 or not (first := self._frontier.shallowest(self._below, 1)):
            return False
        if evidence := self._screen.runaway():
            self.runaway = evidence
            return False
        below = (first[0].depth or 0) + 1
        for count, entity in enumerate(self._frontier.waiting_by_name(below), 1):
            self._screen.lets_ask(entity)
            await _breathe(count)
        self._frontier.run.meta = replace(self._frontier.run.meta, open_layers=below)
        self._jobs, self._labelling = self._open_layer(), False
        return True

    def _open_layer(self) -> Iterator[Job]:
        below = min(self._frontier.run.meta.open_layers, self._below)
        for entity in self._frontier.waiting_by_name(below):
            if self._subjects_left <= 0:
                return
            if self._screen.is_in_scope(entity):
                self._subjects_left -= 1
                yield Subject(entity.name)

    def _groups(self) -> Iterator[Job]:
        phrases = self._frontier.unlabelled_by_name()
        while group := list(islice(phrases, GROUP)):
            yield Phrases(group)


async def _breathe(count: int) -> None:
    """Let Ctrl-C and other runs in, during a long layer."""
    if count % _ENTITIES_BETWEEN_BREATHS == 0:
        await asyncio.sleep(0)
