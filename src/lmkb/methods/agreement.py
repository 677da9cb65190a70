"""Ensembling inside a crawl: ask several times, and keep what enough samples give."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Ask, Reply, Request
from lmkb.core.records import ANNOTATIONS, Answer, Claim, Triple
from lmkb.core.tasks import gather
from lmkb.methods.method import Method

# Leaves each sample room for the method's own sample numbers.
_STRIDE = 1000


class Agreeing:
    """A method that asks another several times, and keeps what enough samples give."""

    def __init__(self, method: Method, samples: int, agree: int) -> None:
        self._method, self._samples, self._agree = method, samples, agree

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        return await self._method.classify(phrases, ask)

    async def expand(self, subject: str, ask: Ask) -> Answer:
        answers = await gather(self._sample(subject, ask, index) for index in range(self._samples))
        usable = [answer for answer in answers if answer.outcome in ("answered", "empty")]
        if len(usable) < self._agree:
            return next(answer for answer in answers if answer not in usable)
        votes: defaultdict[tuple[Triple, int], list[Claim]] = defaultdict(list)
        for answer in usable:
            for ballot, claim in _ballots(answer):
                votes[ballot].append(claim)
        kept = tuple(_pooled(claims) for claims in votes.values() if len(claims) >= self._agree)
        outvoted = [
            (_pooled(claims), f"{len(claims)} of {self._samples} samples gave it")
            for claims in votes.values()
            if len(claims) < self._agree
        ]
        others = [x for each in usable for x in each.rejected if (x[0].triple, 0) not in votes]
        stated = {claim.predicate for claim in kept}
        return Answer(
            "answered" if kept else "empty",
            kept,
            rejected=(*outvoted, *others),
            aliases=tuple(alias for answer in usable for alias in answer.aliases),
            abstentions=tuple(p for each in usable for p in each.abstentions if p not in stated),
            reply=usable[0].reply,
            repaired=tuple(reply for answer in usable for reply in answer.repaired),
            description=next((each.description for each in usable if each.description), None),
        )

    async def _sample(self, subject: str, ask: Ask, index: int) -> Answer:
        async def afresh(request: Request) -> Reply:
            # Wordings are no opinion on the subject, so the samples share them.
            shift = 0 if request.purpose == "paraphrase" else index * _STRIDE
            return await ask(replace(request, sample=request.sample + shift))

        try:
            return await self._method.expand(subject, afresh)
        except RequestFailed as failure:
            return Answer("failed", detail=str(failure))


def _ballots(answer: Answer) -> Iterator[tuple[tuple[Triple, int], Claim]]:
    """Samples word descriptions anew, so namesakes under one predicate are told by their order."""
    earlier: Counter[Triple] = Counter()
    for claim in {(claim.triple, claim.description): claim for claim in answer.claims}.values():
        yield (claim.triple, earlier[claim.triple]), claim
        earlier[claim.triple] += 1


def _pooled(claims: list[Claim]) -> Claim:
    labels = [claim.is_entity for claim in claims if claim.is_entity is not None]
    annotations = {
        name: annotation.of_votes([getattr(claim, name) for claim in claims])
        for name, annotation in ANNOTATIONS.items()
        if hasattr(Claim, name)
    }
    return replace(
        claims[0],
        is_entity=any(labels) if labels else None,
        description=next((claim.description for claim in claims if claim.description), None),
        **annotations,
    )
