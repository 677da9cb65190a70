"""What the engine needs from a method. A method knows no SQL, HTTP or scheduling."""

from collections.abc import Sequence
from typing import Protocol

from lmkb.core.exchange import Ask, Reply
from lmkb.core.mentions import Doubt, Match
from lmkb.core.records import Answer, Claim

_LONGEST_REFUSAL = 300


class Method(Protocol):
    """A way to turn a subject into triples, and to tell entities from literals."""

    async def expand(self, subject: str, ask: Ask) -> Answer:
        """Learn about one subject. The claims' names are canonical, and none is empty."""

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        """Say which phrases are entities. One that is left out counts as failed."""


class Matcher(Protocol):
    """A way to tell which known entity a mention means, for a method that describes its links."""

    async def match(self, doubts: Sequence[Doubt], ask: Ask) -> list[Match]:
        """One match for each doubt. A request that fails leaves its mentions apart."""


def answered(reply: Reply, claims: tuple[Claim, ...], *, is_repaired: bool) -> Answer:
    """The answer for a reply that could be read."""
    repaired = (reply.id,) if is_repaired and reply.id else ()
    return Answer("answered" if claims else "empty", claims, reply=reply.id, repaired=repaired)


def refused(reply: Reply) -> Answer:
    """The answer for a subject that the model or a filter refused."""
    return Answer("refused", reply=reply.id, detail=reply.text[:_LONGEST_REFUSAL] or None)


def cut_off(reply: Reply) -> Answer:
    """The answer for a reply that ended before its first fact."""
    detail = "the reply was cut off before its first fact; raise --max-output-tokens"
    return Answer("failed", reply=reply.id, detail=detail)
