"""What the engine needs from a method. A method knows no SQL, HTTP or scheduling."""

from collections.abc import Sequence
from typing import Protocol

from lmkb.core.exchange import Ask
from lmkb.core.records import Answer


class Method(Protocol):
    async def expand(self, subject: str, ask: Ask) -> Answer:
        """Learn about one subject. The claims' names are canonical, and none is empty."""

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        """Say which phrases are entities. One that is left out counts as failed."""
