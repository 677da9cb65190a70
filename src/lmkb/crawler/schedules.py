"""The two policies for what is asked next, and for when a result takes effect."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from lmkb.core.errors import Limit
from lmkb.core.iterables import batched
from lmkb.core.mentions import Match
from lmkb.core.records import Answer
from lmkb.crawler.filter import SubjectFilter
from lmkb.methods.settings import CrawlSettings
from lmkb.store.unmatched import Unmatched, has_in_line, in_line

_GROUP = 20
_SUBJECTS_BETWEEN_RUNAWAY_CHECKS = 200
_ENTITIES_BETWEEN_YIELDS = 500
_SHORT_GROUPS_AT_ONCE = 2


@dataclass(eq=False)
class Expansion:
    """A subject to ask about, and then its answer."""

    name: str
    answer: Answer | None = None


@dataclass(eq=False)
class Classification:
    """Phrases to label as entities or literals, and then their labels."""

    phrases: list[str]
    labels: dict[str, bool] = field(default_factory=dict)


@dataclass(eq=False)
class Matching:
    """Mentions to match with known entities, and then their matches."""

    group: list[Unmatched]
    matches: list[Match] = field(default_factory=list)


WorkItem = Expansion | Classification | Matching


class Schedule(ABC):
    """Says which work may begin, and when its result takes effect."""

    def __init__(self, subjects: SubjectFilter, settings: CrawlSettings) -> None:
        self._frontier, self._filter = subjects.frontier, subjects
        self._filter.take_in_what_now_passes()
        limits = settings.with_default_limits()
        self._below = limits.max_depth or math.inf
        self._max_subjects = limits.max_subjects or math.inf
        self._subjects_left = self._max_subjects - self._frontier.count_asked()
        self.runaway: str | None = None

    @abstractmethod
    def take(self, room: int) -> list[WorkItem]:
        """Up to this many items that may begin now."""

    @abstractmethod
    def finish(self, item: WorkItem) -> None:
        """Take in an item that now has its result."""

    @abstractmethod
    async def advance(self) -> bool:
        """Called when nothing runs or can be taken. Says whether there is more to do after all."""

    @abstractmethod
    def stop(self) -> None:
        """Store what has been finished, since the rest will not be."""

    def limit_met(self) -> Limit | None:
        """With nothing left to take, the limit that keeps entities waiting, if any do."""
        if not (waiting := self._frontier.shallowest(math.inf, 1)):
            return None
        if (waiting[0].depth or 0) >= self._below:
            return Limit("max_depth", self._below)
        return Limit("max_subjects", self._max_subjects)

    def _store(self, item: WorkItem) -> None:
        if isinstance(item, Classification):
            self._frontier.label(item.phrases, item.labels)
        elif isinstance(item, Matching):
            self._filter.record_matches(item.group, item.matches)
        elif item.answer:
            self._filter.record(item.name, item.answer)


class FreeRunning(Schedule):
    """A subject is asked as soon as it is known and there is room, nearest to a seed first."""

    def __init__(self, subjects: SubjectFilter, settings: CrawlSettings) -> None:
        super().__init__(subjects, settings)
        self._asking: set[str] = set()
        self._groups_out = self._last_phrase = self._last_mention = self._answered = 0
        self._admit()

    def take(self, room: int) -> list[WorkItem]:
        items: list[WorkItem] = []
        while len(items) < room and (group := self._group(least=_GROUP)):
            items.append(group)
        while len(items) < room and (subjects := self._subjects(room - len(items))) is not None:
            items += subjects
        # With room to spare, a short group is better than a wait, but not one for each reply.
        may_go_short = not self._asking or self._groups_out < _SHORT_GROUPS_AT_ONCE
        if len(items) < room and may_go_short and (group := self._group(least=1)):
            items.append(group)
        return items

    def finish(self, item: WorkItem) -> None:
        self._store(item)
        self._admit()
        if not isinstance(item, Expansion):
            self._groups_out -= 1
            return
        self._asking.remove(item.name)
        self._answered += 1
        if self._answered % _SUBJECTS_BETWEEN_RUNAWAY_CHECKS == 0 and not self.runaway:
            self.runaway = self._filter.runaway()

    async def advance(self) -> bool:
        return False

    def stop(self) -> None:
        """Every result was stored as it came."""

    def _admit(self) -> None:
        for entity in self._frontier.admit():
            self._filter.check_new(entity)

    def _group(self, least: int) -> WorkItem | None:
        group = self._phrases(least) or self._mentions(least)
        self._groups_out += bool(group)
        return group

    def _phrases(self, least: int) -> Classification | None:
        rows = self._frontier.unlabelled(self._last_phrase, _GROUP)
        if len(rows) < least:
            return None
        self._last_phrase = rows[-1][0]
        return Classification([phrase for _, phrase in rows])

    def _mentions(self, least: int) -> Matching | None:
        if not has_in_line(self._frontier.run, self._last_mention, least):
            return None
        group = in_line(self._frontier.run, self._last_mention, _GROUP)
        self._last_mention = group[-1].position
        return Matching(group)

    def _subjects(self, room: int) -> list[Expansion] | None:
        """None when nobody waits; an empty list when all who were looked at were held back."""
        room = 0 if self.runaway else int(min(room, self._subjects_left))
        waiting = (
            self._frontier.shallowest(self._below, len(self._asking) + room) if room > 0 else []
        )
        if not (fresh := [each for each in waiting if each.name not in self._asking][:room]):
            return None
        names = [x.name for x in fresh if self._filter.may_ask(x) and self._filter.is_wanted(x)]
        self._asking.update(names)
        self._subjects_left -= len(names)
        return [Expansion(name) for name in names]


class Lockstep(Schedule):
    """A layer is asked, then labelled, then admitted, each in order of name.

    Its mentions are matched before the labelling, in rounds and in the order in which they came.
    Where facts have confidences, the subjects of a layer go by their closeness before their name.
    Results are stored in that order too. A kill therefore leaves a suffix of the work, which
    falls into the same groups again and finds its replies in the journal.
    """

    def __init__(self, subjects: SubjectFilter, settings: CrawlSettings) -> None:
        super().__init__(subjects, settings)
        self._taken: deque[WorkItem] = deque()
        self._finished: set[WorkItem] = set()
        self._items, self._labelling = self._open_layer(), False

    def take(self, room: int) -> list[WorkItem]:
        items = list(islice(self._items, room))
        self._taken += items
        return items

    def finish(self, item: WorkItem) -> None:
        self._finished.add(item)
        while self._taken and self._taken[0] in self._finished:
            self._finished.remove(self._taken[0])
            self._store(self._taken.popleft())

    def stop(self) -> None:
        for item in self._taken:
            if item in self._finished:
                self._store(item)

    async def advance(self) -> bool:
        if first_in_line := in_line(self._frontier.run, 0, 1):
            self._items = self._round(first_in_line[0].round)
            return True
        if not self._labelling:
            self._items, self._labelling = self._groups(), True
            return True
        for count, entity in enumerate(self._frontier.admit(), 1):
            self._filter.check_new(entity)
            await _yield_now_and_then(count)
        if self._subjects_left <= 0 or not (first := self._frontier.shallowest(self._below, 1)):
            return False
        if evidence := self._filter.runaway():
            self.runaway = evidence
            return False
        below = (first[0].depth or 0) + 1
        for count, entity in enumerate(self._frontier.waiting_in_order(below), 1):
            self._filter.may_ask(entity)
            await _yield_now_and_then(count)
        self._frontier.run.meta = replace(self._frontier.run.meta, open_layers=below)
        self._items, self._labelling = self._open_layer(), False
        return True

    def _open_layer(self) -> Iterator[WorkItem]:
        below = min(self._frontier.run.meta.open_layers, self._below)
        for entity in self._frontier.waiting_in_order(below):
            if self._subjects_left <= 0:
                return
            if self._filter.is_in_scope(entity) and self._filter.is_wanted(entity):
                self._subjects_left -= 1
                yield Expansion(entity.name)

    def _round(self, number: int) -> Iterator[WorkItem]:
        """A mention that goes back into the line waits until this round is over."""
        after = 0
        while group := [x for x in in_line(self._frontier.run, after, _GROUP) if x.round == number]:
            after = group[-1].position
            yield Matching(group)

    def _groups(self) -> Iterator[WorkItem]:
        for group in batched(self._frontier.unlabelled_by_name(), _GROUP):
            yield Classification(group)


async def _yield_now_and_then(count: int) -> None:
    """Let Ctrl-C and other runs in, during a long layer."""
    if count % _ENTITIES_BETWEEN_YIELDS == 0:
        await asyncio.sleep(0)
