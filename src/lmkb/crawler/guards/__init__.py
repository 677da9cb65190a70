"""Guards: rules that hold an entity back from the frontier, so that a crawl ends."""

from lmkb.core.records import Entity
from lmkb.crawler.guards import branches, rules
from lmkb.crawler.guards.growth import sign_of_runaway
from lmkb.crawler.guards.guard import Context, Guard
from lmkb.methods.settings import CrawlSettings
from lmkb.store.graph_queries import GraphQueries
from lmkb.store.run import Run
from lmkb.store.summary import layers_of

GUARDS = {
    "loop": Guard(rules.loop, "a name in which a syllable or a word loops"),
    "identifier": Guard(
        rules.identifier, "an id, a URL or a name with a namespace prefix or underscores"
    ),
    "quantity": Guard(rules.quantity, "a date or a quantity"),
    "counting": Guard(rules.counting, "one more number in a series that says nothing new"),
    "description": Guard(rules.description, "a plain description or a sentence, not a name"),
    "rewording": Guard(rules.rewording, "one more rewording of a known entity", needs_answers=True),
    "barren": Guard(
        branches.barren, "on a branch that brings new names but no new facts", needs_answers=True
    ),
    "drift": Guard(
        branches.drift,
        "on a branch that has long stopped mentioning the topic's core",
        needs_answers=True,
    ),
}
"""By the reason that is recorded. The first guard that objects decides."""
REASONS = {reason: guard.meaning for reason, guard in GUARDS.items()}


class Guards:
    """The guards, applied to one run."""

    def __init__(self, run: Run, settings: CrawlSettings) -> None:
        self._context = Context(run, settings, GraphQueries(run))
        self._by_name = [guard for guard in GUARDS.values() if not guard.needs_answers]
        self._by_answers = [guard for guard in GUARDS.values() if guard.needs_answers]

    def on_found(self, entity: Entity) -> str | None:
        """The reason, if any, to hold an entity back by its name, as it joins the frontier."""
        return self._first_reason(self._by_name, entity)

    def before_asking(self, entity: Entity) -> str | None:
        """The reason, if any, of all guards. It may have been found while they were off."""
        return self.on_found(entity) or self._first_reason(self._by_answers, entity)

    def runaway(self) -> str | None:
        """A sentence of evidence, if the crawl still grows with no sign of closing."""
        graph, last_layer = self._context.graph, self._context.settings.max_depth
        if last_layer is not None and graph.layers_asked() >= last_layer:
            return None  # what it finds now will not be asked
        return sign_of_runaway(layers_of(self._context.run), graph.waiting())

    def _first_reason(self, guards: list[Guard], entity: Entity) -> str | None:
        for guard in guards:
            if reason := guard.rule(entity, self._context):
                return reason
        return None
