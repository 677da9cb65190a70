"""Counting how many wordings, or samples, gave each object of one relation."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from statistics import fmean

from lmkb.core.exchange import Reply, Request
from lmkb.core.records import Claim
from lmkb.methods.confidence import confidences
from lmkb.methods.lmcrawl.questions import items, sameness
from lmkb.methods.lmcrawl.variants import Variant
from lmkb.methods.wording import abstains


@dataclass
class _Candidate:
    """An object, with the spelling, subject and reply that first gave it."""

    name: str
    asked_as: str
    reply: int | None
    voters: set[str | int] = field(default_factory=set)
    confidences: dict[int, float] = field(default_factory=dict)


class Ballot:
    """The votes for the objects of one subject and relation."""

    def __init__(self, subject: str, predicate: str, variant: Variant) -> None:
        self.predicate = predicate
        self.abstained = False
        self._subject, self._variant = subject, variant
        self._candidates: dict[Hashable, _Candidate] = {}
        self._replies = 0

    def count(self, name: str, wording: str, request: Request, reply: Reply) -> None:
        """Take in a reply. The subject's `name` is no voter, so an alias adds no votes."""
        self._replies += 1
        objects = items(reply, request)
        for each, confidence in zip(objects, confidences(reply, objects), strict=True):
            if abstains(each):
                self.abstained = True
                continue
            candidate = self._candidates.setdefault(
                sameness(each), _Candidate(each, name, reply.id)
            )
            candidate.voters.add(wording if self._variant.relation_paraphrases else request.sample)
            if confidence is not None:
                candidate.confidences.setdefault(self._replies, confidence)

    def claims(self) -> list[Claim]:
        """A claim for each object that was given, with its support."""
        voted = self._variant.relation_paraphrases or self._variant.sampling
        return [
            Claim(
                self._subject,
                self.predicate,
                each.name,
                stated_subject=None if each.asked_as == self._subject else each.asked_as,
                reply=each.reply,
                support=len(each.voters) if voted else None,
                confidence=fmean(each.confidences.values()) if each.confidences else None,
            )
            for each in self._candidates.values()
        ]
