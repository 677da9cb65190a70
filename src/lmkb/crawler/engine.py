"""The loop of a crawl: begin what the schedule allows, and hand it what comes back."""

import asyncio
from dataclasses import dataclass

from lmkb.core.errors import LimitReached, Paused, RequestFailed
from lmkb.core.records import Answer, Ending
from lmkb.crawler.schedules import FreeRunning, Job, Lockstep, Subject
from lmkb.crawler.screen import Screen
from lmkb.methods.method import Method
from lmkb.methods.settings import CrawlSettings
from lmkb.models.asker import Asker
from lmkb.store.frontier import Frontier


@dataclass(frozen=True)
class Stop:
    ending: Ending
    detail: str | None = None


class Engine:
    def __init__(
        self,
        frontier: Frontier,
        settings: CrawlSettings,
        method: Method,
        ask: Asker,
        ask_labels: Asker,
    ) -> None:
        self._frontier, self._method = frontier, method
        self._ask, self._ask_labels = ask, ask_labels
        limits = settings.with_default_limits()
        self._max_subjects, self._max_depth = limits.max_subjects, limits.max_depth
        policy = Lockstep if settings.lockstep or settings.batch else FreeRunning
        screen = Screen(frontier, settings)
        self._schedule = policy(frontier, screen, self._max_subjects, self._max_depth)
        self._running: set[asyncio.Task[Job]] = set()
        self._ended: asyncio.Queue[asyncio.Task[Job]] = asyncio.Queue()
        self._stop: Stop | None = None

    async def crawl(self) -> Stop:
        try:
            while self._begin() or (not self._stop and await self._schedule.advance()):
                self._frontier.run.commit()
                if self._running:
                    self._settle(await self._ended.get())
                while not self._ended.empty():
                    self._settle(self._ended.get_nowait())
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
        self._schedule.stop()
        return self._stop or self._why_idle()

    def _begin(self) -> bool:
        """Fill the free slots, and say whether anything runs."""
        room = 0 if self._stop else self._ask.concurrency - len(self._running)
        for job in self._schedule.take(room) if room > 0 else ():
            task = asyncio.create_task(self._work(job))
            task.add_done_callback(self._ended.put_nowait)
            self._running.add(task)
        return bool(self._running)

    async def _work(self, job: Job) -> Job:
        try:
            if isinstance(job, Subject):
                job.answer = await self._method.expand(job.name, self._ask)
            else:
                job.labels = await self._method.classify(job.phrases, self._ask_labels)
        except RequestFailed as failure:
            if isinstance(job, Subject):
                job.answer = Answer("failed", detail=str(failure))
        return job

    def _settle(self, task: asyncio.Task[Job]) -> None:
        """After a limit or a pause, the requests under way are still awaited: they are paid for."""
        self._running.remove(task)
        try:
            self._schedule.finish(task.result())
        except LimitReached as limit:
            self._stop = self._stop or Stop("limit", str(limit))
        except Paused as pause:
            self._stop = Stop("paused", str(pause))

    def _why_idle(self) -> Stop:
        if not (waiting := self._frontier.shallowest(float("inf"), 1)):
            return Stop("finished")
        if self._schedule.runaway:
            return Stop("runaway", self._schedule.runaway)
        if self._max_depth and (waiting[0].depth or 0) >= self._max_depth:
            return Stop("limit", f"--max-depth {self._max_depth}")
        return Stop("limit", f"--max-subjects {self._max_subjects}")
