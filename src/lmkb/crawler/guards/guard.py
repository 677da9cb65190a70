"""What a guard is, and what it decides from."""

from collections.abc import Callable
from dataclasses import dataclass

from lmkb.core.names import bare_name
from lmkb.core.records import Entity
from lmkb.methods.choice import resolves_names
from lmkb.methods.settings import CrawlSettings
from lmkb.store.graph_queries import GraphQueries
from lmkb.store.run import Run


@dataclass(frozen=True)
class Context:
    """All that a guard may look at, so that a resumed crawl decides as an unbroken one does."""

    run: Run
    settings: CrawlSettings
    graph: GraphQueries

    def spelling_of(self, name: str) -> str:
        """A name without the qualifier that the crawl itself may have given it."""
        return bare_name(name) if resolves_names(self.settings) else name


@dataclass(frozen=True)
class Guard:
    """A rule that holds entities back."""

    rule: Callable[[Entity, Context], str | None]
    """Gives the reason to hold an entity back, which is a key of `GUARDS`, or None."""
    meaning: str
    """What an entity is that was held back for this reason."""
    needs_answers: bool = False
    """It judges by what other subjects said, so it runs only just before an entity is asked."""
