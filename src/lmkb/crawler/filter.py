"""Who may be asked: the user's scope first, and then the guards."""

from collections.abc import Callable

from lmkb.core.records import Answer, Entity
from lmkb.crawler.floor import Floor
from lmkb.crawler.guards import Guards
from lmkb.crawler.scope import OTHER_CLASS, OUTSIDE_SCHEMA, Scope
from lmkb.methods.settings import CrawlSettings
from lmkb.store.frontier import Frontier


class SubjectFilter:
    """Applies the scope and the guards, and holds back the entities that fail them."""

    def __init__(self, frontier: Frontier, settings: CrawlSettings) -> None:
        run = frontier.run
        self._frontier = frontier
        self._scope = Scope(run, settings)
        self._floor = Floor(run, settings)
        self._guards = Guards(run, settings) if settings.guards else None
        self._has_topic = bool(settings.topic)
        self._watches_growth = self._has_topic and not run.meta.runaway_overruled

    def record(self, subject: str, answer: Answer) -> None:
        """Store what the scope and the floor keep of an answer."""
        answer = self._floor.applied(self._scope.narrowed(answer))
        if self._scope.links and self._has_topic:
            answer = self._scope.links.open_to_classification(answer)
        self._frontier.record(subject, answer)
        if self._scope.links:
            self._frontier.reconsider_objects(subject, OUTSIDE_SCHEMA)
        if self._scope.limits_classes and self._scope.leads_on(subject):
            self._frontier.reconsider_objects(subject, OTHER_CLASS)

    def take_in_what_now_passes(self) -> None:
        """Store the claims that lay under an earlier floor, and reach the present one."""
        for subject, answer in self._floor.lowered():
            self.record(subject, answer)

    def check_new(self, entity: Entity) -> None:
        """Hold back a new entity if its name or the scope rules it out."""
        self._passes(entity, self._guards.on_found if self._guards else None)

    def may_ask(self, entity: Entity) -> bool:
        """Whether an entity passes the scope and all guards. If not, it is held back."""
        guard = self._guards.before_asking if self._guards else None
        return self._frontier.is_released(entity.name) or self._passes(entity, guard)

    def is_in_scope(self, entity: Entity) -> bool:
        """Whether an entity passes the scope. If not, it is held back."""
        return self._frontier.is_released(entity.name) or self._passes(entity, None)

    def runaway(self) -> str | None:
        """The evidence, if the crawl grows with no sign of closing."""
        return self._guards.runaway() if self._guards and self._watches_growth else None

    def _passes(self, entity: Entity, guard: Callable[[Entity], str | None] | None) -> bool:
        reason = self._scope.reason_to_hold(entity) or (guard(entity) if guard else None)
        if reason:
            self._frontier.hold_back(entity.name, reason)
        return not reason
