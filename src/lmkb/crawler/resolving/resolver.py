"""Turning mentions into entities: at once where there is no doubt, or else by a model's word.

Only this one thread makes entities, and it looks for candidates again just before it does. So a
mention that was with the model while its entity came into being goes back for another round.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lmkb.core.mentions import Doubt, Match, Mention
from lmkb.core.names import bare_name, qualifier_of
from lmkb.core.records import Answer, Claim
from lmkb.core.wording import listed
from lmkb.crawler.resolving.candidates import Candidates
from lmkb.store import merges, resolutions, unmatched
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.descriptions import description_of
from lmkb.store.notes import names_with_alias
from lmkb.store.resolutions import Resolution
from lmkb.store.run import Run
from lmkb.store.unmatched import Unmatched
from lmkb.store.writer import Writer
from lmkb.text import is_value
from lmkb.text.titles import titles_for

_CLASSES_IN_DESCRIPTION = 3

LateAnswers = list[tuple[str, Answer]]
"""Subjects, each with those of its claims that had waited for a match."""


class Resolver:
    """Decides which entity each mention in a run's replies stands for."""

    def __init__(self, writer: Writer, language: str) -> None:
        self._writer, self._run = writer, writer.run
        self._candidates = Candidates(writer, language)
        for name in self._names_from_user():
            self._candidates.add_name(name, name)
        for seed in self._run.meta.seeds:
            if qualifier := qualifier_of(seed):
                title = Resolution(bare_name(seed), qualifier, seed, "a seed has this title")
                resolutions.add_resolution(writer, title)

    def settled(self, subject: str, answer: Answer) -> Answer:
        """The answer with entities in place of mentions, less the claims that must wait."""
        self._describe_subject(subject, answer)
        claims = []
        for claim in answer.claims:
            if (mention := _mention_in(claim)) is None:
                claims.append(claim)
            elif entity := self._entity_for(mention):
                claims.append(_linked_to(entity, claim))
            else:
                unmatched.keep_claim(self._run, mention, subject, claim)
        return replace(answer, claims=tuple(claims))

    def decide(self, group: Sequence[Unmatched], matches: Sequence[Match]) -> LateAnswers:
        """Take in what the model said, and give the claims that need wait no longer."""
        for waiting, match in zip(group, matches, strict=True):
            unmatched.dequeue(self._run, waiting)
            mention, shown = waiting.doubt
            if resolutions.look_up(self._run, mention)[1]:
                continue  # A seed has since been given, or described, in these very words.
            if match.entity:
                self._record(mention, match.entity, "the model matched it", match.reply)
            else:
                ruled_out = waiting.ruled_out | {each.name: match.is_sure for each in shown}
                self._ask_or_create(mention, waiting.round + 1, ruled_out, match.reply)
        return self.late_answers([waiting.doubt.mention for waiting in group])

    def late_answers(self, mentions: Sequence[Mention] | None = None) -> LateAnswers:
        """The claims that waited for these mentions, or for any, as far as they are decided."""
        claims: dict[str, list[Claim]] = {}
        for asked, claim, entity in unmatched.take_claims(self._run, mentions):
            claims.setdefault(asked, []).append(_linked_to(entity, claim))
        return [
            (asked, Answer("answered", tuple(late), reply=subject.reply))
            for asked, late in claims.items()
            if (subject := self._run.entity(asked))
        ]

    def _entity_for(self, mention: Mention) -> str | None:
        has_come_before, entity = resolutions.look_up(self._run, mention)
        return entity if has_come_before else self._ask_or_create(mention, 0, {}, None)

    def _ask_or_create(
        self, mention: Mention, round: int, ruled_out: Mapping[str, bool], reply: int | None
    ) -> str | None:
        """Make a new entity and give its name, unless there are candidates left to ask about."""
        is_free = not resolutions.is_in_use(self._run, mention.name)
        # A free name can be a candidate only through a correction, and goes to its first bearer.
        skipped = {*ruled_out, mention.name} if is_free else ruled_out
        if candidates := self._candidates.find(mention, skipped):
            unmatched.enqueue(self._run, Doubt(mention, candidates), round, ruled_out)
            return None
        entity = mention.name if is_free else self._free_title(mention)
        self._candidates.add_name(entity, mention.name)
        self._record(mention, entity, _why_new(ruled_out), reply)
        others = [name for name, is_sure in ruled_out.items() if is_sure]
        apart = [merges.Apart(False, *sorted((entity, other))) for other in others]
        merges.add_decisions(self._run, [], apart)
        return entity

    def _free_title(self, mention: Mention) -> str:
        return next(x for x in titles_for(mention) if not resolutions.is_in_use(self._run, x))

    def _record(self, mention: Mention, entity: str, reason: str, reply: int | None) -> None:
        resolutions.add_resolution(self._writer, Resolution(*mention, entity, reason, reply))
        if entity != mention.name and not entity.startswith(f"{mention.name} ("):
            self._writer.add_alias(entity, mention.name)
            self._candidates.add_name(entity, mention.name)
        if mention.description and not description_of(self._run, entity):
            self._writer.add_description(entity, mention.description)
            self._candidates.add_description(entity, mention.description)

    def _describe_subject(self, subject: str, answer: Answer) -> None:
        """A seed comes without a description, and takes one from the reply about it."""
        if not answer.claims or description_of(self._run, subject):
            return
        classes = [x.object for x in answer.claims if x.predicate == self._run.class_predicate]
        by_class = ", ".join(classes[:_CLASSES_IN_DESCRIPTION])
        if description := answer.description or qualifier_of(subject) or by_class:
            reason = "the reply about it described it so"
            self._record(Mention(subject, description), subject, reason, answer.reply)

    def _names_from_user(self) -> Iterator[str]:
        """They are candidates from the start, so that a ban holds under a second name too."""
        yield from self._run.meta.seeds
        for correction in all_corrections(self._run):
            yield correction.subject
            name = correction.object
            if name and correction.predicate != self._run.class_predicate and not is_value(name):
                yield name


def entity_of_seed(run: Run, seed: str) -> str:
    """The entity that a run already has for a further seed, by its alias or its description."""
    if run.entity(seed):
        return seed
    if len(owners := names_with_alias(run, seed)) == 1:
        return owners[0]
    return resolutions.look_up(run, Mention(bare_name(seed), qualifier_of(seed)))[1] or seed


def _is_turned(claim: Claim) -> bool:
    """Whether a schema turned a link round. Rows state no subject, so only then has a claim one."""
    return claim.stated_subject is not None


def _mention_in(claim: Claim) -> Mention | None:
    if _is_turned(claim):
        return Mention(claim.subject, claim.description or "")
    return Mention(claim.object, claim.description or "") if claim.is_entity else None


def _linked_to(entity: str, claim: Claim) -> Claim:
    if _is_turned(claim):
        return replace(claim, subject=entity)
    return claim if claim.object == entity else replace(claim, object=entity)


def _why_new(ruled_out: Mapping[str, bool]) -> str:
    if not ruled_out:
        return "no known entity was like it"
    if unsure := [repr(name) for name, is_sure in ruled_out.items() if not is_sure]:
        return f"it was kept apart from {listed(unsure)} for want of a clear answer"
    return f"the model told it apart from {listed(list(map(repr, ruled_out)))}"
