"""What is closely related to a seed, so that a crawl has enough near it to go on with.

A small model is sure of few of a seed's links under a given predicate, but it can list neighbours.
"""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from lmkb.core.exchange import Ask
from lmkb.core.names import bare_name
from lmkb.core.records import Claim
from lmkb.core.tasks import gather
from lmkb.methods.confidence import LEAD_IN, confidences, in_any_of
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.lmcrawl.questions import COMMA_OR_SEMICOLON, SEMICOLON, items
from lmkb.methods.wording import abstains
from lmkb.text import is_value, relate, words

_PREDICATE = "relatedTo"
_ANY_KIND = "people, places, organizations, works and events"
_OF_ANY_KIND, _OF_ONE_KIND = 12, 6
"""How many names a list is to have."""
_TOKENS_FOR_A_NAME = 6
_ENOUGH = 18
"""Neighbours of a seed. The further a list goes, the more loosely its names are related."""
_FURTHER_KINDS = ("places", "organizations", "events")
"""For a seed that does not have enough neighbours yet."""
_SURE, _WORTH_CONFIRMING = 0.7, 0.15
"""Not the run's floor, so that a lower floor finds all its replies in the journal."""
_STARTS_WITH_LEAD_IN = re.compile(f"^{LEAD_IN}")

AskObject = Callable[[str, str], Awaitable[list[Claim]]]
"""Asks for the objects of a subject and a relation."""


class Related:
    """Asks for lists of a seed's neighbours, one for each kind of thing."""

    def __init__(
        self, shots: FewShot, seed: str, its_class: str, ask: Ask, ask_object: AskObject
    ) -> None:
        self._shots, self._seed, self._class = shots, seed, its_class
        self._ask, self._ask_object = ask, ask_object

    async def claims(self, kinds: Sequence[str], known: Sequence[Claim]) -> list[Claim]:
        """A claim for each neighbour that no known claim surely leads to."""
        links = [claim for claim in known if claim.is_entity is not False]
        linked = {claim.object for claim in links if _is_sure(claim)}
        lists = await gather([self._list(_ANY_KIND, _OF_ANY_KIND), *map(self._list, kinds)])
        found = [claim for each in lists for claim in each]

        def missing() -> int:
            return max(0, _ENOUGH - len(linked) - sum(map(_is_sure, self._new(found, linked))))

        doubtful = [x.object for x in self._new([*links, *found], linked) if _is_doubtful(x)]
        for confirmed in await gather(map(self._confirm, doubtful[: missing()])):
            found += confirmed
        for kind in _FURTHER_KINDS:
            if kind not in kinds and missing():
                found += await self._list(kind)
        new = self._new(found, linked)
        sure, unsure = filter(_is_sure, new), filterfalse(_is_sure, new)
        return [*islice(sure, max(0, _ENOUGH - len(linked))), *unsure]

    async def _confirm(self, name: str) -> list[Claim]:
        """A claim, if the model names the seed when it is asked the other way round."""
        return [
            replace(answer, subject=self._seed, predicate=_PREDICATE, object=name)
            for answer in await self._ask_object(name, f"related {self._class}")
            if relate(answer.object, self._seed) == "same"
        ]

    async def _list(self, kind: str, length: int = _OF_ONE_KIND) -> list[Claim]:
        asked = {"subject": one_line(self._seed), "relation": kind, "count": str(length)}
        # A small model that continues a list soon repeats itself, which it does less in a chat.
        request = self._shots.request(
            "elicit",
            "related",
            asked,
            tokens=length * _TOKENS_FOR_A_NAME,
            chat=True,
            subject_class=self._class,
        )
        reply = await self._ask(request)
        names = items(reply, request, SEMICOLON)[:length]
        if len(names) <= 1:  # The model has put commas between them.
            names = items(reply, request, COMMA_OR_SEMICOLON)[:length]
        names = [_STARTS_WITH_LEAD_IN.sub("", name) for name in names]
        # A model that repeats itself is sure of the repetition, and may add a remark in brackets.
        first_mentions: dict[str, tuple[str, float | None]] = {}
        for name, probability in zip(names, confidences(reply, names), strict=True):
            first_mentions.setdefault(bare_name(name), (name, probability))
        return [
            Claim(self._seed, _PREDICATE, name, reply=reply.id, confidence=in_any_of(length, p))
            for name, p in first_mentions.values()
            if not abstains(name) and not is_value(name)
        ]

    def _new(self, claims: Iterable[Claim], linked: Iterable[str]) -> list[Claim]:
        """The surest claim for each name that is neither linked nor the seed, in any spelling."""
        taken, new = list(linked), []
        for claim in sorted(claims, key=lambda claim: -(claim.confidence or 0)):
            is_seed = relate(claim.object, self._seed) in ("same", "narrower")
            if not is_seed and not any(_may_be_one(claim.object, name) for name in taken):
                taken.append(claim.object)
                new.append(claim)
        return new


def _may_be_one(name: str, other: str) -> bool:
    """Also true for a surname and a full name, but not for "Paris" and "Treaty of Paris"."""
    shorter, longer = sorted((words(name), words(other)), key=len)
    is_surname = list(shorter) == list(longer[-1:]) and "of" not in longer
    return is_surname or relate(name, other) in ("same", "narrower")


def _is_sure(claim: Claim) -> bool:
    return claim.confidence is None or claim.confidence >= _SURE


def _is_doubtful(claim: Claim) -> bool:
    return _WORTH_CONFIRMING <= (claim.confidence or 0) < _SURE
