"""Who may be asked: the user's scope first, and then the guards."""

from collections.abc import Callable, Sequence

from lmkb.core.mentions import Match
from lmkb.core.names import canonical
from lmkb.core.records import Answer, Entity
from lmkb.crawler.callbacks import HoldBack
from lmkb.crawler.floor import Floor
from lmkb.crawler.guards import Guards
from lmkb.crawler.resolving.resolver import Resolver
from lmkb.crawler.scope import BY_CALLBACK, OTHER_CLASS, OUTSIDE_SCHEMA, Scope
from lmkb.methods.choice import resolves_names
from lmkb.methods.settings import CrawlSettings
from lmkb.store.frontier import Frontier
from lmkb.store.unmatched import Unmatched


class SubjectFilter:
    """Applies the scope and the guards, and holds back the entities that fail them."""

    def __init__(
        self, frontier: Frontier, settings: CrawlSettings, hold_back: HoldBack | None
    ) -> None:
        run = frontier.run
        self.frontier, self._hold_back = frontier, hold_back
        self._scope = Scope(run, settings)
        self._floor = Floor(run, settings)
        self._guards = Guards(run, settings) if settings.guards else None
        self._resolver = (
            Resolver(frontier.writer, settings.language) if resolves_names(settings) else None
        )
        self._has_topic = bool(settings.topic)
        self._watches_growth = self._has_topic and not run.meta.runaway_overruled

    def record(self, subject: str, answer: Answer) -> None:
        """Store what the scope and the floor keep of an answer."""
        answer = self._floor.applied(self._scope.narrowed(answer))
        self._store(subject, self._resolver.settled(subject, answer) if self._resolver else answer)

    def record_matches(self, group: Sequence[Unmatched], matches: Sequence[Match]) -> None:
        """Store what the model said of some mentions, and the facts that waited for it."""
        for subject, answer in self._resolver.decide(group, matches) if self._resolver else ():
            self._store(subject, answer)

    def _store(self, subject: str, answer: Answer) -> None:
        if self._scope.links and self._has_topic:
            answer = self._scope.links.open_to_classification(answer)
        self.frontier.record(subject, answer)
        if self._scope.links:
            self.frontier.reconsider_objects(subject, OUTSIDE_SCHEMA)
        if self._scope.limits_classes and self._scope.leads_on(subject):
            self.frontier.reconsider_objects(subject, OTHER_CLASS)

    def take_in_what_now_passes(self) -> None:
        """Store the claims that lay under an earlier floor, and reach the present one.

        So too those that were matched while a correction kept their subject out.
        """
        for subject, answer in self._floor.lowered():
            self.record(subject, answer)
        for subject, answer in self._resolver.late_answers() if self._resolver else ():
            self._store(subject, answer)

    def check_new(self, entity: Entity) -> None:
        """Hold back a new entity if its name or the scope rules it out."""
        self._passes(entity, self._guards.on_found if self._guards else None)

    def may_ask(self, entity: Entity) -> bool:
        """Whether an entity passes the scope and all guards. If not, it is held back."""
        guard = self._guards.before_asking if self._guards else None
        return self.frontier.is_released(entity.name) or self._passes(entity, guard)

    def is_in_scope(self, entity: Entity) -> bool:
        """Whether an entity passes the scope. If not, it is held back."""
        return self.frontier.is_released(entity.name) or self._passes(entity, None)

    def is_wanted(self, entity: Entity) -> bool:
        """Whether the caller's own function lets an entity be asked. If not, it is held back."""
        if not self._hold_back or self.frontier.is_released(entity.name):
            return True
        if objection := self._hold_back(self.frontier.run.entity(entity.name) or entity):
            reason = canonical(objection) if isinstance(objection, str) else None
            self.frontier.hold_back(entity.name, reason or BY_CALLBACK)
        return not objection

    def runaway(self) -> str | None:
        """The evidence, if the crawl grows with no sign of closing."""
        return self._guards.runaway() if self._guards and self._watches_growth else None

    def _passes(self, entity: Entity, guard: Callable[[Entity], str | None] | None) -> bool:
        reason = self._scope.reason_to_hold(entity) or (guard(entity) if guard else None)
        if reason:
            self.frontier.hold_back(entity.name, reason)
        return not reason
