"""Matching for a small model: one pair at a time, and only a confident yes counts."""

import math
from collections.abc import Sequence

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Ask, Reply
from lmkb.core.mentions import Doubt, Match, Mention
from lmkb.core.tasks import gather
from lmkb.methods.fewshot import FewShot, one_line

LEAST_CHANCE = 0.8
"""The probability that a yes needs to join two mentions, and a no to tell them apart for good."""
_CANDIDATES_ASKED = 3
_LONGEST_NAME = 200
_GRAMMAR = 'root ::= " yes" | " no"'


class PairMatcher:
    """Asks whether a mention is its likeliest candidate, and then the next."""

    def __init__(self, shots: FewShot) -> None:
        self._shots = shots

    async def match(self, doubts: Sequence[Doubt], ask: Ask) -> list[Match]:
        return await gather(self._match(doubt, ask) for doubt in doubts)

    async def _match(self, doubt: Doubt, ask: Ask) -> Match:
        is_sure, reply = len(doubt.candidates) <= _CANDIDATES_ASKED, None
        for candidate in doubt.candidates[:_CANDIDATES_ASKED]:
            pair = {"first": _shown(candidate), "second": _shown(doubt.mention)}
            request = self._shots.request("match", "same", pair, tokens=1, grammar=_GRAMMAR)
            try:
                reply = await ask(request)
            except RequestFailed:
                is_sure = False
                continue
            if chance_of("yes", reply) >= LEAST_CHANCE:
                return Match(candidate.name, reply=reply.id)
            is_sure = is_sure and chance_of("no", reply) >= LEAST_CHANCE
        return Match(None, is_sure, reply.id if reply else None)


def chance_of(word: str, reply: Reply) -> float:
    """How sure the model was of a word, or 0 if it said another. Without tokens, it is sure."""
    if reply.text.lower().replace(".", " ").split()[:1] != [word]:
        return 0
    return math.exp(reply.tokens[0].logprob) if reply.tokens else 1


def _shown(mention: Mention) -> str:
    name = one_line(mention.name[:_LONGEST_NAME])
    return f"{name}, {mention.description}" if mention.description else name
