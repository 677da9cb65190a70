"""Asking a model which known entity each of many mentions means."""

import json
from collections.abc import Sequence

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Ask, Message, Request
from lmkb.core.mentions import Doubt, Match, Mention
from lmkb.methods.fewshot import FewShot
from lmkb.methods.instructions import instructions
from lmkb.methods.method import Matcher
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading.matches import read_matches
from lmkb.methods.resolve.pairs import PairMatcher
from lmkb.methods.settings import CrawlSettings
from lmkb.methods.wording import as_json, table_schema

_SCHEMA = table_schema("matches", {"id": "integer", "candidate": "integer"})
_SHAPE = json.dumps({"matches": [{"id": 1, "candidate": 0}]})
_LONGEST_NAME = 200
_TRIES = 4
"""More than for facts: giving up may split every mention of the request, at a request each."""


def matcher_for(settings: CrawlSettings, prompts: Prompts) -> Matcher:
    """The way of matching that suits the model."""
    shots = FewShot(settings, prompts)
    return PairMatcher(shots) if shots.completion else ListMatcher(prompts)


class ListMatcher:
    """Puts all doubts into one request, each with all its candidates."""

    def __init__(self, prompts: Prompts) -> None:
        self._instructions = instructions(prompts, "match", shape=_SHAPE)

    async def match(self, doubts: Sequence[Doubt], ask: Ask) -> list[Match]:
        """Ask again for what a reply leaves out, until several replies in a row add nothing."""
        matches: dict[Doubt, Match] = {}
        fruitless, last_reply = 0, None
        while (rest := [x for x in doubts if x not in matches]) and fruitless < _TRIES:
            try:
                reply = await ask(self._request(rest, fruitless))
            except RequestFailed:
                reply = None
            last_reply = reply.id if reply else last_reply
            if not reply or reply.finish == "refused":
                matches |= await self._match_halves(rest, ask)
                break
            places = read_matches(reply.text, [len(doubt.candidates) for doubt in rest])
            for at, place in places.items():
                entity = rest[at].candidates[place - 1].name if place else None
                matches[rest[at]] = Match(entity, reply=reply.id)
            fruitless = 0 if places else fruitless + 1
        return [matches.get(x, Match(None, is_sure=False, reply=last_reply)) for x in doubts]

    async def _match_halves(self, doubts: Sequence[Doubt], ask: Ask) -> dict[Doubt, Match]:
        """A mention that trips a filter, or a request that is too long, must not split the rest."""
        if not (middle := len(doubts) // 2):
            return {}
        matches = await self.match(doubts[:middle], ask) + await self.match(doubts[middle:], ask)
        return dict(zip(doubts, matches, strict=True))

    def _request(self, doubts: Sequence[Doubt], sample: int) -> Request:
        lines = (
            as_json({"id": number, **_shown(mention), "candidates": list(map(_shown, candidates))})
            for number, (mention, candidates) in enumerate(doubts, 1)
        )
        messages = self._instructions, Message("user", "\n".join(lines))
        return Request("match", messages, _SCHEMA, sample=sample)


def _shown(mention: Mention) -> dict[str, str]:
    """Without the line breaks that JSON leaves as they are, such as U+2028."""
    name = " ".join(mention.name[:_LONGEST_NAME].splitlines())
    return {"name": name, "description": mention.description}
