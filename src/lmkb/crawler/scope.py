"""The user's scope: which predicates are kept, and where a crawl goes on from."""

import fnmatch
import re
from dataclasses import replace

from lmkb.core.names import bare_name, folded
from lmkb.core.records import Answer, Entity
from lmkb.crawler.links import Links
from lmkb.methods.choice import resolves_names
from lmkb.methods.settings import CrawlSettings
from lmkb.schemas.schema import schema_of
from lmkb.store.run import Run
from lmkb.text.tokenising import joined, split_camel_case, words

NEVER_EXPAND = "never-expand"
OTHER_CLASS = "other-class"
OUTSIDE_SCHEMA = "outside-schema"
BY_CALLBACK = "callback"
OTHER_PREDICATE = "its predicate is not in --predicate"
REASONS = {
    NEVER_EXPAND: "It matches --never-expand.",
    OTHER_CLASS: "Only entities outside --expand-class lead to it.",
    OUTSIDE_SCHEMA: "No predicate leads to it whose type in the schema is a class.",
    BY_CALLBACK: "The function hold_back of a Python program held it back.",
}


class Scope:
    """What --schema, --predicate, --expand-class and --never-expand allow."""

    def __init__(self, run: Run, settings: CrawlSettings) -> None:
        self._run, self._gives_titles = run, resolves_names(settings)
        schema = schema_of(run)
        self.links = Links(run, schema) if schema else None
        wanted = (run.class_predicate, *settings.predicate) if settings.predicate else ()
        self._predicates = {_key(name): name for name in wanted}
        self._classes = [_spaced(name) for name in settings.expand_class]
        # Brackets are common in names, so only * and ? are special.
        patterns = [fnmatch.translate(folded(p).replace("[", "[[]")) for p in settings.never_expand]
        self._never = re.compile("|".join(patterns)) if patterns else None

    @property
    def limits_classes(self) -> bool:
        """Whether only some classes are expanded."""
        return bool(self._classes)

    def narrowed(self, answer: Answer) -> Answer:
        """Keep the wanted predicates, in the user's spelling, and reject the others."""
        if not self._predicates or not answer.claims:
            return answer
        kept, rejected = [], list(answer.rejected)
        for claim in answer.claims:
            if predicate := self._predicates.get(_key(claim.predicate)):
                kept.append(replace(claim, predicate=predicate))
            else:
                rejected.append((claim, OTHER_PREDICATE))
        return replace(answer, claims=tuple(kept), rejected=tuple(rejected))

    def reason_to_hold(self, entity: Entity) -> str | None:
        """A key of `REASONS` if the entity lies outside, or else None."""
        if self._never and any(map(self._never.match, self._spellings(entity.name))):
            return NEVER_EXPAND
        if self.links and entity.depth != 0 and not self.links.lead_to(entity.name):
            return OUTSIDE_SCHEMA
        if self._classes:
            parents = (fact.asked_subject for fact in self._run.facts(object=entity.name))
            if not any(map(self.leads_on, parents)):
                return OTHER_CLASS
        return None

    def _spellings(self, name: str) -> set[str]:
        """A pattern for a name also holds for the titles that the crawl gives its namesakes."""
        return {folded(name), folded(bare_name(name) if self._gives_titles else name)}

    def leads_on(self, subject: str) -> bool:
        """Whether it is a seed or of a wanted class. "Port city" is of the class "city"."""
        if (entity := self._run.entity(subject)) and entity.depth == 0:
            return True
        facts = self._run.facts(subject=subject, predicate=self._run.class_predicate)
        classes = [_spaced(fact.object) for fact in facts]
        return any(wanted in stated for wanted in self._classes for stated in classes)


def _spaced(name: str) -> str:
    return f" {' '.join(words(split_camel_case(name)))} "


def _key(name: str) -> str:
    return joined(words(name)) or name
