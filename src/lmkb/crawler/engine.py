"""The loop of a crawl: begin what the schedule allows, and hand it what comes back."""

import asyncio
from dataclasses import dataclass

from lmkb.core.errors import Limit, LimitReached, Paused, RequestFailed
from lmkb.core.records import Answer, Ending
from lmkb.crawler.filter import SubjectFilter
from lmkb.crawler.floor import Floor
from lmkb.crawler.schedules import Classification, Expansion, FreeRunning, Lockstep, WorkItem
from lmkb.methods.method import Matcher, Method
from lmkb.methods.settings import CrawlSettings
from lmkb.models.asker import Asker


@dataclass(frozen=True)
class Stop:
    """Why a crawl ended: in a word, in a message and, if it met a limit, as that limit."""

    ending: Ending
    detail: str | None = None
    limit: Limit | None = None


class CrawlEngine:
    """Keeps the model busy with the work that the schedule gives out."""

    def __init__(
        self,
        subjects: SubjectFilter,
        settings: CrawlSettings,
        method: Method,
        matcher: Matcher | None,
        ask: Asker,
        ask_labels: Asker,
    ) -> None:
        self._run, self._method, self._matcher = subjects.frontier.run, method, matcher
        self._ask, self._ask_labels = ask, ask_labels
        self._floor = Floor(self._run, settings)
        policy = Lockstep if settings.lockstep or settings.batch else FreeRunning
        self._schedule = policy(subjects, settings)
        self._running: set[asyncio.Task[WorkItem]] = set()
        self._ended: asyncio.Queue[asyncio.Task[WorkItem]] = asyncio.Queue()
        self._stop: Stop | None = None

    async def crawl(self) -> Stop:
        """Work until nothing may be asked any more."""
        try:
            while self._begin() or (not self._stop and await self._schedule.advance()):
                self._run.commit()
                if self._running:
                    self._collect(await self._ended.get())
                while not self._ended.empty():
                    self._collect(self._ended.get_nowait())
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
        self._schedule.stop()
        return self._stop or self._why_idle()

    def _begin(self) -> bool:
        """Fill the free slots, and say whether anything runs."""
        room = 0 if self._stop else self._ask.concurrency - len(self._running)
        for item in self._schedule.take(room) if room > 0 else ():
            task = asyncio.create_task(self._work(item))
            task.add_done_callback(self._ended.put_nowait)
            self._running.add(task)
        return bool(self._running)

    async def _work(self, item: WorkItem) -> WorkItem:
        try:
            if isinstance(item, Expansion):
                item.answer = await self._method.expand(item.name, self._ask)
                self._floor.check(item.answer)
            elif isinstance(item, Classification):
                item.labels = await self._method.classify(item.phrases, self._ask_labels)
            else:
                assert self._matcher, "only a method with a matcher leaves mentions in doubt"
                doubts = [waiting.doubt for waiting in item.group]
                item.matches = await self._matcher.match(doubts, self._ask_labels)
        except RequestFailed as failure:
            if isinstance(item, Expansion):
                item.answer = Answer("failed", detail=str(failure))
        return item

    def _collect(self, task: asyncio.Task[WorkItem]) -> None:
        """After a limit or a pause, the requests under way are still awaited: they are paid for."""
        self._running.remove(task)
        try:
            self._schedule.finish(task.result())
        except LimitReached as reached:
            self._stop = self._stop or Stop("limit", str(reached), reached.limit)
        except Paused as pause:
            self._stop = Stop("paused", str(pause))

    def _why_idle(self) -> Stop:
        if not (limit := self._schedule.limit_met()):
            return Stop("finished")
        if self._schedule.runaway:
            return Stop("runaway", self._schedule.runaway)
        return Stop("limit", str(limit), limit)
