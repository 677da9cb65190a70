"""The steps of LMCrawl, in order."""

from collections.abc import Sequence
from dataclasses import replace

from lmkb.core.exchange import Ask, Reply
from lmkb.core.records import Answer, Claim
from lmkb.core.tasks import gather
from lmkb.methods.fewshot import one_line
from lmkb.methods.labelling import ON_TOPIC
from lmkb.methods.lmcrawl.duplicates import without_duplicates
from lmkb.methods.lmcrawl.questions import Questions, phrases_in
from lmkb.methods.lmcrawl.variants import Variant
from lmkb.methods.lmcrawl.votes import Ballot
from lmkb.methods.method import cut_off, refused
from lmkb.methods.outline import Outline, hint_for, with_hint
from lmkb.methods.prompts import Prompts
from lmkb.methods.reading import without_reasoning
from lmkb.methods.settings import CrawlSettings
from lmkb.text import is_value, predicate_words

MOST_RELATIONS = 60
"""Of those that a model lists for one subject. Each costs up to 51 requests."""
OUTVOTED = "only one wording of the relation gave it"
_LEAST_WORDINGS = 2


class LMCrawl:
    """Finds a subject's relations, and then asks for the objects of each in several wordings."""

    def __init__(
        self, settings: CrawlSettings, prompts: Prompts, outline: Outline | None = None
    ) -> None:
        self._variant = Variant.of(settings)
        self._questions = Questions(settings, prompts, self._variant)
        self._settings, self._outline = settings, outline
        self._hints: dict[str, str | None] = {}
        if outline:
            self._hints = {each.name: hint_for(each) for each in outline.predicates}
            self._hints[outline.class_predicate] = " or ".join(outline.classes)

    async def expand(self, subject: str, ask: Ask) -> Answer:
        names = await self._questions.names(subject, ask)
        if self._outline:
            return await self._ask_by_schema(names, self._outline, ask)
        if not (relations := list(self._settings.predicate)):
            requests = self._questions.relations(names)
            replies = await gather(map(ask, requests))
            if not (relations := phrases_in(replies, requests)[:MOST_RELATIONS]):
                nothing = Answer("empty", aliases=tuple(names[1:]), reply=replies[0].id)
                return _unanswered(replies) or nothing
        return await self._ask_for_objects(names, self._with_class_predicate(relations), ask)

    async def look_up(self, subject: str, relation: str, ask: Ask) -> Answer:
        """All steps but the finding of relations."""
        return await self._ask_for_objects(
            await self._questions.names(subject, ask), [relation], ask
        )

    async def classify(self, phrases: Sequence[str], ask: Ask) -> dict[str, bool]:
        labels = {phrase: not is_value(phrase) for phrase in phrases}
        if not (topic := self._settings.topic):
            return labels
        names = [phrase for phrase in phrases if labels[phrase]]
        on_topic = await ON_TOPIC.run(names, self._questions.shots, ask, topic=one_line(topic))
        return {phrase: False for phrase in phrases if not labels[phrase]} | on_topic

    def _with_class_predicate(self, relations: Sequence[str]) -> list[str]:
        """File "instance of" under the run's class predicate, and add it if the scope needs it."""
        if not (wanted := self._settings.class_predicate):
            return list(relations)
        words = predicate_words(wanted)
        if not self._settings.predicate:
            relations = [wanted if predicate_words(each) == words else each for each in relations]
        if self._settings.expand_class:
            relations = [*relations, wanted]
        return list(dict.fromkeys(relations))

    async def _ask_by_schema(self, names: list[str], outline: Outline, ask: Ask) -> Answer:
        """The class comes first, so that no relation of another class is paid for."""
        if not outline.needs_class:
            return await self._ask_for_objects(names, [x.name for x in outline.predicates], ask)
        first = await self._ask_for_objects(names, [outline.class_predicate], ask)
        suiting = outline.suiting(claim.object for claim in first.claims)
        if not suiting or first.outcome in ("refused", "failed"):
            return first
        rest = await self._ask_for_objects(names, [each.name for each in suiting], ask)
        if rest.outcome in ("refused", "failed"):
            return rest
        return replace(
            first,
            outcome="answered" if first.claims or rest.claims else "empty",
            claims=first.claims + rest.claims,
            rejected=first.rejected + rest.rejected,
            abstentions=first.abstentions + rest.abstentions,
        )

    async def _ask_for_objects(self, names: list[str], relations: list[str], ask: Ask) -> Answer:
        subject = names[0]
        ballots = [Ballot(subject, relation, self._variant) for relation in relations]
        wordings = await self._questions.wordings(relations, ask)
        # Name by name, so that each request shares the longest prefix with the one before.
        questions = [
            (ballot, name, wording, request)
            for name in names
            for ballot, its_wordings in zip(ballots, wordings, strict=True)
            for wording in its_wordings
            for request in self._questions.objects(
                name, with_hint(wording, self._hints.get(ballot.predicate))
            )
        ]
        replies = await gather(ask(request) for *_, request in questions)
        for (ballot, name, wording, request), reply in zip(questions, replies, strict=True):
            ballot.count(name, wording, request, reply)
        answer = replace(self._decide(ballots), aliases=tuple(names[1:]), reply=replies[0].id)
        return _unanswered(replies) or answer

    def _decide(self, ballots: list[Ballot]) -> Answer:
        given = [self._labelled(claim) for ballot in ballots for claim in ballot.claims()]
        least = _LEAST_WORDINGS if self._variant.relation_paraphrases else 0
        agreed = [claim for claim in given if (claim.support or 0) >= least]
        outvoted = [(claim, OUTVOTED) for claim in given if (claim.support or 0) < least]
        kept, repeats = without_duplicates(agreed)
        known = {claim.predicate for claim in agreed}
        return Answer(
            "answered" if kept else "empty",
            tuple(kept),
            rejected=(*outvoted, *repeats),
            abstentions=tuple(
                each.predicate for each in ballots if each.abstained and each.predicate not in known
            ),
        )

    def _labelled(self, claim: Claim) -> Claim:
        """With a topic, `classify` has the last word on names."""
        if is_value(claim.object):
            return replace(claim, is_entity=False)
        return claim if self._settings.topic else replace(claim, is_entity=True)


def _unanswered(replies: list[Reply]) -> Answer | None:
    """Where every reply was refused or cut off before its first word, the model may well know."""
    refusals = [reply for reply in replies if reply.finish == "refused"]
    silent = [x for x in replies if x.finish == "length" and not without_reasoning(x.text).strip()]
    if len(refusals) + len(silent) < len(replies):
        return None
    return cut_off(silent[0]) if silent else refused(refusals[0])
